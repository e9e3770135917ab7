#include "core/analysis/pause_causes.h"
#include "core/analysis/why.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QDir>

using namespace stallview;

namespace {

/// The NAME=VALUE words of a line of truth.txt.
class TruthLine {
public:
    explicit TruthLine(const QString& line)
    {
        for (const QString& word : line.split(' '))
            m_values[word.section('=', 0, 0)] = word.section('=', 1);
    }

    bool has(const QString& word) const { return m_values.contains(word); }
    QString text(const QString& name) const { return m_values.value(name); }
    std::int64_t number(const QString& name) const { return text(name).toLongLong(); }
    /// For a reading of the monotonic clock.
    Time time(const QString& name) const { return timeFromNs(number(name) + number("real") - number("mono")); }

private:
    QHash<QString, QString> m_values;
};

struct KnownRun {
    TracePtr trace;
    std::vector<TruthLine> truth;

    analysis::Explanation why(std::int64_t tid, TimeRange range) const
    {
        return analysis::explain(*trace, test::threadWithTid(*trace, int(tid)), range);
    }
    QString tidOf(ThreadId thread) const
    {
        return isThread(thread) ? QString::number(valueOf(trace->thread(thread).tid)) : "0";
    }
    /// "lock 266 > sleep 0": each link's cause and the tid of its culprit.
    QString chain(const analysis::Explanation& why) const
    {
        QStringList links;
        for (const analysis::ChainLink& link : why.chain)
            links << analysis::causeName(link.cause) + ' ' + tidOf(link.culprit.thread);
        return links.join(" > ");
    }
};

std::optional<KnownRun> recorded(const QString& name, const QString& word)
{
    const QString folder = test::recording(name);
    if (folder.isEmpty())
        return std::nullopt;
    const QDir top(folder);
    KnownRun result{test::load({top.path()})};
    for (const QString& line : QString::fromUtf8(test::readFile(top.filePath("truth.txt"))).split('\n')) {
        if (const TruthLine truth(line); !line.startsWith('#') && truth.has(word))
            result.truth.push_back(truth);
    }
    return result;
}

} // namespace

#define OPEN_OR_SKIP(variable, name, word)                                                                             \
    const auto variable = recorded(name, word);                                                                        \
    if (!(variable))                                                                                                   \
    QSKIP("The reference data is not here")

class RecordedStallsTest : public QObject {
    Q_OBJECT

private slots:
    void plantedRequests()
    {
        OPEN_OR_SKIP(run, "requests", "request");
        const QHash<QString, QString> chains{{"lock-sleep", "lock # > sleep 0"}, {"lock-fsync", "lock # > disk 0"},
                                             {"hog", "cpu-contention #"},        {"fsync", "disk #"},
                                             {"compute", "own-work #"},          {"sleep", "sleep #"},
                                             {"backend", "peer # > own-work 0"}};
        int planted = 0;
        for (const TruthLine& line : run->truth) {
            if (line.text("planted") == "none")
                continue;
            ++planted;
            const analysis::Explanation why = run->why(line.number("tid"), {line.time("begin"), line.time("end")});
            QCOMPARE(run->chain(why), chains.value(line.text("planted")).replace('#', line.text("culprit")));
            if (line.text("planted").endsWith("fsync"))
                QCOMPARE(why.chain.back().culprit.name, "vde");
            if (line.text("planted").startsWith("lock"))
                QVERIFY(std::abs(double(why.timeByCause[indexOf(analysis::Cause::Lock)].count()) /
                                     double(line.number("lock_ns")) -
                                 1) < 0.05);
        }
        QCOMPARE(planted, 8);
    }

    void stallsOfUnchangedPrograms_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"redis-aof", "nginx-quota", "python-gil", "sqlite-busy", "threadirqs-softirq"})
            QTest::newRow(name) << name;
    }

    /// The first victim is the client, which may have only waited for its server.
    void stallsOfUnchangedPrograms()
    {
        QFETCH(const QString, name);
        OPEN_OR_SKIP(run, name, "stall");
        QVERIFY(!run->truth.empty());
        for (const TruthLine& line : run->truth) {
            const QStringList victims = line.text("victims").split(',');
            const TimeRange range{timeFromNs(line.number("begin")), timeFromNs(line.number("end"))};
            for (const QString& victim : victims) {
                const analysis::Explanation why = run->why(victim.toInt(), range);
                const bool waitsForServer =
                    why.cause() == analysis::Cause::Peer && run->tidOf(why.culprit().thread) == victims.back();
                QVERIFY2(why.chain.size() > (waitsForServer ? 1U : 0U), qPrintable(why.sentence));
                const analysis::ChainLink& link = why.chain[waitsForServer ? 1 : 0];
                QCOMPARE(analysis::causeName(link.cause), line.text("cause"));
                QVERIFY2(line.text("culprits").split(',').contains(run->tidOf(link.culprit.thread)),
                         qPrintable(why.sentence));
                QVERIFY(line.text("culprit_names").split(',').contains(link.culprit.name));
            }
        }
    }

    void commitsBehindAFlood()
    {
        OPEN_OR_SKIP(run, "disk-neighbor", "commit");
        int slow = 0;
        for (const TruthLine& line : run->truth) {
            const analysis::Explanation why = run->why(line.number("tid"), {line.time("begin"), line.time("end")});
            QVERIFY2(!isThread(why.culprit().thread) || why.cause() != analysis::Cause::Disk ||
                         why.culprit().name == "packer",
                     qPrintable(why.sentence));
            if (why.range.length() > 200ms) {
                ++slow;
                QCOMPARE(analysis::causeName(why.cause()) + ' ' + why.culprit().name, "disk packer");
            }
        }
        QVERIFY(slow > 0);
    }

    void inversionOnlyWithoutInheritance()
    {
        OPEN_OR_SKIP(run, "inversion", "contended");
        QStringList verdicts;
        for (const TruthLine& line : run->truth) {
            if (line.number("contended") == 1) {
                const analysis::Explanation why = run->why(line.number("tid"), {line.time("woke"), line.time("end")});
                verdicts << line.text("mutex") + ' ' + analysis::causeName(why.cause()) + ' ' + why.culprit().name;
            }
        }
        QCOMPARE(verdicts, QStringList(3, "plain priority-inversion vision") + QStringList(2, "pi lock telemetry"));
    }

    void answersFromAnotherHost()
    {
        OPEN_OR_SKIP(run, "two-hosts", "request");
        const Trace& trace = *run->trace;
        const auto isClient = [](const Thread& thread) {
            return thread.name == "frontd" && valueOf(thread.tid) == 237;
        };
        const auto client =
            static_cast<ThreadId>(std::ranges::find_if(trace.threads, isClient) - trace.threads.begin());
        const ClockCorrection clock = trace.network.clockOf(trace.thread(client).host).correction;
        int planted = 0;
        for (const TruthLine& line : run->truth) {
            if (line.text("planted") == "none")
                continue;
            ++planted;
            const TimeRange range{timeFromNs(line.number("begin_real")), timeFromNs(line.number("end_real"))};
            QCOMPARE(run->chain(analysis::explain(trace, client, clock.placed(range))),
                     "peer " + line.text("server_tid") +
                         (line.text("planted") == "server-fsync" ? " > disk 0" : " > own-work 0"));
        }
        QCOMPARE(planted, 4);
    }

    void onlyTheSwappedCollectionWaitsForMemory()
    {
        OPEN_OR_SKIP(run, "cause-swap", "System.gc");
        QCOMPARE(run->truth.size(), 6U);
        for (const TruthLine& line : run->truth) {
            const std::vector<analysis::StopCause> stops =
                analysis::stopCauses(*run->trace, {line.time("begin"), line.time("end")});
            const analysis::Explanation why = analysis::explain(*run->trace, stops.at(0));
            const bool wasSwapped = line.text("planted") == "swap";
            QCOMPARE(stops.at(0).cause == analysis::Spent::Memory, wasSwapped);
            QCOMPARE(why.cause() == analysis::Cause::Memory, wasSwapped);
            QCOMPARE(std::accumulate(why.timeByCause.begin(), why.timeByCause.end(), 0ns), why.range.length());
            QVERIFY2(!wasSwapped || why.sentence.contains("Its longest phase was "), qPrintable(why.sentence));
            const analysis::Explanation caller = run->why(321, why.range);
            QCOMPARE(analysis::causeName(caller.cause()) + ' ' + caller.culprit().name, "gc " + why.subject);
        }
    }

    void longestStops_data()
    {
        QTest::addColumn<QString>("cause");
        QTest::newRow("cause-none") << "own-work";
        QTest::newRow("cause-io") << "disk";
        QTest::newRow("cause-quota") << "throttled";
        QTest::newRow("cause-safepoint") << "peer";
        QTest::newRow("jvm-g1") << "cpu-contention";
    }

    void longestStops()
    {
        QFETCH(const QString, cause);
        const QString folder = test::recording(QTest::currentDataTag());
        SKIP_WITHOUT(folder);
        const TracePtr trace = test::load({folder});
        const analysis::Explanation why = analysis::explain(*trace, analysis::stopCauses(*trace, trace->extent).at(0));
        QCOMPARE(analysis::causeName(why.cause()), cause);
        QCOMPARE(std::accumulate(why.timeByCause.begin(), why.timeByCause.end(), 0ns), why.range.length());
    }

    void lateRealTimeWakeUps()
    {
        OPEN_OR_SKIP(run, "cyclictest", "burned");
        QCOMPARE(run->truth.size(), 2U);
        for (const TruthLine& line : run->truth) {
            QStringList verdicts;
            for (std::size_t i = 0; i < run->trace->threads.size(); ++i) {
                const analysis::Explanation why =
                    analysis::explain(*run->trace, ThreadId(i), {line.time("begin"), line.time("end")});
                if (why.subject == "cyclictest" && why.cause() != analysis::Cause::Sleep)
                    verdicts << run->chain(why);
            }
            QCOMPARE(verdicts, {"cpu-contention " + line.text("tid")});
        }
    }
};

STALLVIEW_TEST(RecordedStallsTest)
#include "recorded_stalls_test.moc"
