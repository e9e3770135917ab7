#include "core/analysis/findings.h"
#include "core/analysis/latency.h"
#include "core/analysis/why.h"
#include "tests/formats/format_helpers.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <QJsonObject>
#include <QRegularExpression>

using namespace stallview;
using namespace stallview::test;

/// Real perf.data files, against what perf itself and the traced programs say of them.
class PerfRecordingsTest : public QObject {
    Q_OBJECT

    static QString nativeFolder() { return recording("native-perf"); }
    static TracePtr native()
    {
        static const TracePtr trace = test::load({nativeFolder() + "/perf.data"});
        return trace;
    }
    static QString nativeText(const QString& file) { return QString::fromUtf8(readFile(nativeFolder() + '/' + file)); }
    /// From CLOCK_MONOTONIC, by the reference time that `perf script --header` prints.
    static Time placed(std::int64_t monotonic)
    {
        static const QRegularExpressionMatch clock =
            QRegularExpression(R"(= (\d+)\.(\d{6}) \(TOD\) = (\d+)\.(\d{9}))").match(nativeText("perf-script-ns.txt"));
        return timeFromNs(monotonic + (clock.captured(1) + clock.captured(2)).toLongLong() * 1000 -
                          (clock.captured(3) + clock.captured(4)).toLongLong());
    }
    static QStringList framesOf(const Trace& trace, StackId stack)
    {
        QStringList names;
        for (const NameId frame : trace.stacks.frames(stack))
            names.prepend(trace.name(frame));
        return names;
    }

private slots:
    void runAndWaitTimesMeetSchedstat()
    {
        SKIP_WITHOUT(nativeFolder());
        QCOMPARE(warningsOf(*native()), "");
        QCOMPARE(firstInconsistency(*native()), "");
        std::map<int, std::vector<std::array<qint64, 3>>> readings;
        const QRegularExpression line(R"(tid=(\d+) .* schedstat \w+ at=(\d+) run_ns=(\d+) wait_ns=(\d+))");
        for (const QRegularExpressionMatch& match : line.globalMatch(nativeText("truth.txt")))
            readings[match.captured(1).toInt()].push_back(
                {match.captured(2).toLongLong(), match.captured(3).toLongLong(), match.captured(4).toLongLong()});
        QCOMPARE(readings.size(), 6U);
        for (const auto& [tid, pair] : readings) {
            const TimeRange range{placed(pair.at(0)[0]), placed(pair.at(1)[0])};
            const StateTotals totals = native()->thread(threadWithTid(*native(), tid)).states.totals(range);
            Duration queued{};
            analysis::forEachLatency(*native(), analysis::LatencyKind::RunQueue, range,
                                     [&](const analysis::LatencyCase& one) { queued += one.range.length(); },
                                     {{.tid = Tid{tid}}});
            qInfo("tid %d: ran %.1f ms against %.1f; waited %.1f ms, %.1f of them queued, against %.1f", tid,
                  toSeconds(totals.onCpu()) * 1e3, double(pair[1][1] - pair[0][1]) / 1e6,
                  toSeconds(totals[State::WaitCpu]) * 1e3, toSeconds(queued) * 1e3,
                  double(pair[1][2] - pair[0][2]) / 1e6);
            for (const auto& [ours, part] : {std::pair(totals.onCpu(), 1), std::pair(queued, 2)}) {
                const Duration truth(pair[1][part] - pair[0][part]);
                QVERIFY2(std::chrono::abs(ours - truth) <= std::max<Duration>(6ms, truth * 3 / 100),
                         qPrintable(QString("tid %1: %2 against %3").arg(tid).arg(ours.count()).arg(truth.count())));
            }
        }
    }

    void eventsEqualPerfScripts()
    {
        SKIP_WITHOUT(nativeFolder());
        const std::vector<EventRecord> events = allEventsOf(native(), FieldStyle::Json);
        const QRegularExpression line(R"( -?\d+/(-?\d+) +\[(\d+)\] +(\d+)\.(\d{9}): +(?:\d+ +)?(\S+): (.*))");
        const QRegularExpression field(R"(\b(\w*(?:pid|prio|comm|cpu)|runtime|irq|vec|filename)=(\S+))");
        std::size_t count = 0;
        for (const QRegularExpressionMatch& match : line.globalMatch(nativeText("perf-script-ns.txt"))) {
            const EventRecord& event = events.at(count++);
            QCOMPARE(event.name, match.captured(5));
            QCOMPARE(toNs(event.time), toNs(placed((match.captured(3) + match.captured(4)).toLongLong())));
            QCOMPARE(event.cpuNumber, match.captured(2).toInt());
            if (match.captured(1) != "-1")
                QCOMPARE(valueOf(event.tid), match.captured(1).toInt());
            const QJsonObject ours = QJsonDocument::fromJson(QByteArray::fromStdString(event.fields)).object();
            for (const QRegularExpressionMatch& theirs : field.globalMatch(match.captured(6))) {
                // sched_process_fork prints its parent's fields without the prefix.
                const QJsonValue value =
                    ours.value(ours.contains(theirs.captured(1)) ? theirs.captured(1) : "parent_" + theirs.captured(1));
                if (value.isString())
                    QCOMPARE(value.toString(), theirs.captured(2));
                else
                    QCOMPARE(value.toInteger(-7), theirs.captured(2).toLongLong());
            }
        }
        QCOMPARE(count, events.size());
    }

    void callChainsEqualPerfScripts()
    {
        SKIP_WITHOUT(nativeFolder());
        const Trace& trace = *native();
        std::map<std::pair<Time, SampleSet::Kind>, StackId> stacks;
        for (const SampleSet& set : trace.sampleSets) {
            for (std::size_t i = 0; i < set.samples.size(); ++i)
                stacks[{set.samples[i].time, set.kind}] = set.samples[i].stack;
        }
        const std::vector<EventRecord> events = allEventsOf(native());
        const QStringList printed = nativeText("perf-script.txt").split("\n\n", Qt::SkipEmptyParts);
        QCOMPARE(std::size_t(printed.size()), events.size());
        std::size_t compared = 0;
        for (std::size_t i = 0; i < events.size(); ++i) {
            QStringList lines = printed[qsizetype(i)].split('\n').mid(1);
            const QString context = QString::fromStdString(events[i].context);
            QCOMPARE(context.count("0x"), lines.size());
            // Some stacks end in a null address.
            lines.removeIf([](const QString& line) { return line.simplified().startsWith("0 "); });
            const auto kind = events[i].name.startsWith("cpu-clock") ? SampleSet::Kind::Cpu : SampleSet::Kind::OffCpu;
            const auto stack = stacks.find({events[i].time, kind});
            const QStringList names = stack == stacks.end() ? QStringList() : framesOf(trace, stack->second);
            QVERIFY(names.isEmpty() ? kind != SampleSet::Kind::Cpu || events[i].tid == Tid::Idle
                                    : names.size() == lines.size());
            for (qsizetype depth = 0; depth < lines.size(); ++depth) {
                const QStringList words = lines[depth].simplified().split(' ');
                const bool isKernels = words.at(0).size() == 16 && words.at(0).startsWith("ffff");
                QVERIFY(!isKernels || context.contains("0x" + words.at(0)));
                // The libraries were not kept. perf names a return address that is past its function's end by the next.
                const bool isComparable = isKernels || words.back().contains("/mediad");
                if (names.isEmpty() || !isComparable || words.at(1) == "[unknown]" ||
                    (depth > 0 && words.at(1).endsWith("+0x0")))
                    continue;
                // Of several names for one address, perf may choose another.
                if (const QString theirs = words.at(1).section('+', 0, 0); !theirs.endsWith("_text_start"))
                    QCOMPARE(names[depth], theirs);
                ++compared;
            }
        }
        QVERIFY(compared > 1000);
    }

    void analysesSayWhatWasPlanted()
    {
        SKIP_WITHOUT(nativeFolder());
        const Trace& trace = *native();
        const analysis::Findings findings = analysis::findStalls(trace, trace.extent);
        QVERIFY2(findings.list.at(0).sentence.contains("db-scan") && findings.list[0].sentence.contains("CPU 1"),
                 qPrintable(findings.list[0].sentence));

        // Each piece of work is where the thread says it was, in the function that it names.
        const QRegularExpression line(R"(tid=(\d+) .* doing=(\w+) in=(\w+) begin=(\d+) end=(\d+))");
        int pieces = 0;
        for (const QRegularExpressionMatch& match : line.globalMatch(nativeText("truth.txt"))) {
            const ThreadId thread = threadWithTid(trace, match.captured(1).toInt());
            const TimeRange range{placed(match.captured(4).toLongLong()), placed(match.captured(5).toLongLong())};
            const bool computes = match.captured(2) == "compute";
            const SampleSet& set = *std::ranges::find(
                trace.sampleSets, computes ? SampleSet::Kind::Cpu : SampleSet::Kind::OffCpu, &SampleSet::kind);
            std::int64_t inFunction = 0;
            std::int64_t elsewhere = 0;
            for (std::size_t i = 0; i < set.samples.size(); ++i) {
                if (const Sample& sample = set.samples[i]; sample.thread == thread && range.contains(sample.time))
                    (framesOf(trace, sample.stack).contains(match.captured(3)) ? inFunction : elsewhere) +=
                        sample.weight;
            }
            QVERIFY2(inFunction > 4 * elsewhere, qPrintable(match.captured()));
            const QString sentence = analysis::explain(trace, thread, range).sentence;
            QVERIFY2(sentence.contains(computes                      ? "burn"
                                       : match.captured(2) == "disk" ? "pread64"
                                                                     : "nanosleep"),
                     qPrintable(sentence));
            ++pieces;
        }
        QCOMPARE(pieces, 6);
    }

    void cutFileKeepsItsSchedule()
    {
        SKIP_WITHOUT(nativeFolder());
        const QTemporaryDir folder;
        // Without its closing header, and so without formats, names and clock data.
        writeFile(folder.filePath("perf.data"), readFile(nativeFolder() + "/perf.data").left(834'000));
        const TracePtr cut = test::load({folder.path()});
        QVERIFY2(warningsOf(*cut).contains("cut short"), qPrintable(warningsOf(*cut)));
        for (const char* name :
             {"sched:sched_waking", "sched:sched_wakeup_new", "sched:sched_migrate_task", "sched:sched_switch"})
            QVERIFY2(countOfEvents(*cut, name) <= countOfEvents(*native(), name) &&
                         countOfEvents(*cut, name) + 2 >= countOfEvents(*native(), name),
                     name);
        const auto encoding = [](const Trace& trace) {
            return trace.thread(threadWithTid(trace, 234)).states.totals(trace.extent);
        };
        QCOMPARE(encoding(*cut).onCpu(), encoding(*native()).onCpu());
        QCOMPARE(encoding(*cut)[State::WaitCpu], encoding(*native())[State::WaitCpu]);
    }

    void publicFilesGiveTheirListedValues()
    {
        SKIP_WITHOUT(recording("perf-pipe"));
        QCOMPARE(countOfEvents(*test::load({recording("perf-file")}), "sched:sched_switch"), 285U);
        const TracePtr pipe = test::load({recording("perf-pipe")});
        QCOMPARE(pipe->events, 551U);
        QCOMPARE(pipe->cpus.size(), 24U);
        QCOMPARE(countOfEvents(*pipe, "sched:sched_switch"), 297U);
        for (const auto& [tid, time] : {std::pair(237, 7'271'697), std::pair(2390, 2'427'649)})
            QCOMPARE(pipe->thread(threadWithTid(*pipe, tid)).states.totals(pipe->extent).onCpu().count(), time);
        // perf ran in a pid namespace.
        QCOMPARE(pipe->thread(threadWithTid(*pipe, 2388)).namespaceTid, Tid{2006});
        QCOMPARE(pipe->thread(threadWithTid(*pipe, 2388)).pid, Tid{2388});
        QVERIFY(pipe->threadsWithTid(Tid{2006}).empty());
    }
};

STALLVIEW_TEST(PerfRecordingsTest)
#include "perf_recordings_test.moc"
