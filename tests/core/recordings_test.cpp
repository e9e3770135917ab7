#include "core/ctf/packets/recording.h"
#include "core/ctf/trace_reader.h"
#include "core/load/inputs.h"
#include "core/model/memory_store.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <QRegularExpression>

#include <set>

using namespace stallview;

/// Real recordings against what other tools and the kernel itself say of them.
class RecordingsTest : public QObject {
    Q_OBJECT

    static TracePtr opened(const QString& name)
    {
        static std::map<QString, TracePtr> traces;
        TracePtr& trace = traces[name];
        return trace = trace ? trace : test::load({test::recording(name)});
    }

    static Trace readAgain(const Trace& trace, const ctf::DecodeOptions& options,
                           const source::SourceObserver& observer = {})
    {
        const auto recording = ctf::openRecording(load::findInputs(trace.paths, {})->traces, TraceSelection::Found, {});
        return ctf::readTrace(*recording, std::make_shared<MemoryStore>(), options, observer, {})->trace;
    }

    static void addRecordings()
    {
        QTest::addColumn<QString>("name");
        for (const QString& name : test::recordingNames())
            QTest::newRow(qPrintable(name)) << name;
    }

    static const Thread& threadOf(const Trace& trace, int tid)
    {
        return trace.thread(trace.threadsWithTid(Tid{tid}).at(0));
    }

    static bool isPrefix(const Track& part, const Track& whole)
    {
        const TimeRange span = part.extent();
        const std::vector<Interval> intervals = test::intervalsOf(part);
        return span.begin == whole.extent().begin && part.totals(span) == whole.totals(span) &&
               (intervals.empty() || whole.at(span.end - 1ns).value_or(Interval()).label == intervals.back().label);
    }

private slots:
    void opensWithAllItsEvents_data() { addRecordings(); }
    void opensWithAllItsEvents()
    {
        QFETCH(QString, name);
        // From babeltrace2 2.0 and 2.1. Those of others' traces are in their own list.
        QHash<QString, qulonglong> counts{{"jvm-g1", 107'627},    {"chain", 15'764},     {"chain-new", 21'872},
                                          {"chain-ctf2", 22'720}, {"busy", 8'126'022},   {"many-cpus", 117'112},
                                          {"lossy", 18'024},      {"snapshot", 10'480},  {"rotated", 58'060},
                                          {"sched-only", 633},    {"tid-reuse", 27'587}, {"two-channels", 6'359},
                                          {"callstack", 2'831},   {"with-ust", 34'494},  {"perf-sched", 3'623},
                                          {"jvm-pidns", 213'301}, {"jvm-tsc", 47'786}};
        const QString origins = test::referencePath("kernel/public/ORIGINS.tsv");
        const TracePtr trace =
            name.startsWith("lost-events") ? test::load({test::recording(name) + "/kernel"}) : opened(name);
        for (const test::TsvRow& row : origins.isEmpty() ? QList<test::TsvRow>() : test::readTsv(origins)) {
            if (row["name"] == (name == "lost-events-ctf2" ? "lost-events" : name)) {
                counts[name] = row["events"].toULongLong();
                QCOMPARE(toNs(trace->extent.begin), row["first_event_ns"].toLongLong());
                QCOMPARE(toNs(trace->extent.end), row["last_event_ns"].toLongLong());
            }
        }
        if (counts.contains(name))
            QCOMPARE(trace->events, counts[name]);
        QCOMPARE(test::firstInconsistency(*trace), QString());
    }

    void agreesWithTraceCompassOnCpuTime_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("expected");
        SKIP_WITHOUT(test::referencePath("kernel/expected"));
        for (const QString& name : test::recordingNames()) {
            const QString expected = test::referencePath("kernel/expected/" + name + ".tracecompass.tsv");
            // Trace Compass has nothing sound to say of the others.
            if (!expected.isEmpty() && name != "lossy")
                QTest::newRow(qPrintable(name)) << name << expected;
        }
    }
    void agreesWithTraceCompassOnCpuTime()
    {
        QFETCH(QString, name);
        QFETCH(QString, expected);
        const TracePtr trace = opened(name);
        std::map<int, Duration> surplus;
        for (const Thread& thread : trace->threads)
            surplus[valueOf(thread.tid)] += thread.states.totals(trace->extent).onCpu();
        for (const test::TsvRow& row : test::readTsv(expected))
            surplus[row["tid"].toInt()] -= Duration(row["on_cpu"].toLongLong());

        if (name == "chain") {
            // Trace Compass keeps 237 on the CPU after its exec made it 236, and migration/3 on an unplugged CPU.
            surplus[236] += std::exchange(surplus[237], 0ns);
            surplus[30] +=
                threadOf(*trace, 30).states.totals({trace->extent.begin + 1s, trace->extent.end})[State::Unknown];
            QVERIFY(std::chrono::abs(std::exchange(surplus[30], 0ns)) < 1ms);
        }
        // It also carries a thread on past the end of its CPU's stream.
        for (const Cpu& cpu : trace->cpus) {
            const ThreadId last = cpu.gaps.empty() ? ThreadId::Unknown : cpu.threadAt(cpu.gaps.back().begin - 1ns);
            if (isThread(last))
                surplus[valueOf(trace->thread(last).tid)] += cpu.gaps.back().length();
        }
        for (const auto& [tid, difference] : surplus)
            QVERIFY2(difference == 0ns, qPrintable(QStringLiteral("tid %1: %2 ns").arg(tid).arg(difference.count())));
    }

    void condensedPayloadsAndOtherJobsGiveTheSameStates_data() { addRecordings(); }
    void condensedPayloadsAndOtherJobsGiveTheSameStates()
    {
        QFETCH(QString, name);
        const Trace declared = readAgain(*opened(name), {.jobs = 3, .payloads = ctf::Payloads::AsDeclared});
        QCOMPARE(test::firstDifference(declared, readAgain(*opened(name), {})), QString());
    }

    void everySnapshotAgreesWithTheFinalTrace_data() { addRecordings(); }
    void everySnapshotAgreesWithTheFinalTrace()
    {
        QFETCH(QString, name);
        const TracePtr whole = opened(name);
        QString fault;
        std::uint64_t snapshots = 0;
        const auto check = [&](const Trace& part) {
            ++snapshots;
            for (std::size_t i = 0; i < part.threads.size(); ++i) {
                if (part.threads[i].tid != whole->threads.at(i).tid ||
                    !isPrefix(part.threads[i].states, whole->threads[i].states))
                    fault = part.threadName(static_cast<ThreadId>(i));
            }
            for (std::size_t i = 0; i < part.cpus.size(); ++i) {
                if (!isPrefix(part.cpus[i].states, whole->cpus.at(i).states))
                    fault = part.cpuName(static_cast<CpuId>(i));
            }
        };
        const bool isLarge = whole->events > 1'000'000;
        readAgain(*whole, {}, {.snapshot = check, .snapshotInterval = isLarge ? 100ms : 0ms});
        QCOMPARE(fault, QString());
        QVERIFY(isLarge ? snapshots > 0 : snapshots == whole->events / ctf::eventsPerBatch);
    }

    void agreesWithSchedstat_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"chain", "chain-new", "chain-ctf2"})
            QTest::newRow(name) << name;
    }
    void agreesWithSchedstat()
    {
        QFETCH(QString, name);
        SKIP_WITHOUT(test::recording(name));
        const QRegularExpression pattern(
            R"(mono=(\d+) real=(\d+) .* tid=(\d+) .* schedstat \w+ at=(\d+) run_ns=(\d+) wait_ns=(\d+))");
        auto lines = pattern.globalMatch(QString::fromUtf8(test::readFile(test::recording(name) + "/truth.txt")));
        const std::array readings{lines.next(), lines.next()};
        const auto value = [&](int reading, int part) { return readings[reading].captured(part).toLongLong(); };
        const auto at = [&](int reading) {
            return timeFromNs(value(reading, 2) - value(reading, 1) + value(reading, 4));
        };
        const StateTotals totals = threadOf(*opened(name), int(value(0, 3))).states.totals({at(0), at(1)});
        QVERIFY(std::abs(double(totals.onCpu().count()) / double(value(1, 5) - value(0, 5)) - 1) < 0.01);
        QVERIFY(std::abs(double(totals[State::WaitCpu].count()) / double(value(1, 6) - value(0, 6)) - 1) < 0.01);
    }

    void seesEveryReasonAndName()
    {
        const TracePtr trace = opened("chain");
        std::set<Reason> reasons;
        for (const Activity& activity : trace->activities[indexOf(State::Blocked)])
            reasons.insert(activity.reason);
        for (const Reason reason : {Reason::Sleeping, Reason::Uninterruptible, Reason::Stopped, Reason::Traced,
                                    Reason::Parked, Reason::IdleKernelThread})
            QVERIFY(reasons.contains(reason));
        QCOMPARE(threadOf(*trace, 238).name, "name-after");
        QCOMPARE(threadOf(*trace, 231).pid, Tid{229});
        QCOMPARE(trace->thread(trace->threadsWithTid(Tid{236}).at(1)).name, "after-exec");
        QCOMPARE(test::warningsOf(*trace), QString());
    }

    void lostEventsAreUnknown()
    {
        const TracePtr trace = opened("lossy");
        QCOMPARE(trace->lostEvents, 133'659U);
        for (const Cpu& cpu : trace->cpus) {
            QVERIFY(cpu.gaps.size() >= 10);
            for (const TimeRange gap : cpu.gaps) {
                QCOMPARE(cpu.states.totals(gap)[State::Unknown], gap.length());
                if (const ThreadId ran = cpu.threadAt(gap.begin - 1ns); isThread(ran))
                    QCOMPARE(trace->thread(ran).states.at(gap.begin).value_or(Interval()).state(), State::Unknown);
            }
        }
    }

    void aReusedTidIsANewThread()
    {
        const TracePtr trace = opened("tid-reuse");
        const std::vector<ThreadId> lives = trace->threadsWithTid(Tid{302});
        QVERIFY(lives.size() > 1);
        for (std::size_t i = 1; i < lives.size(); ++i)
            QVERIFY(trace->thread(lives[i - 1]).states.extent().end <= trace->thread(lives[i]).states.extent().begin);
    }

    void knowsTidsInNamespaces()
    {
        SKIP_WITHOUT(test::recording("jvm-pidns"));
        QCOMPARE(threadOf(*opened("jvm-pidns"), 236).namespaceTid, Tid{4});
    }

    void ctf2EqualsItsTwin()
    {
        SKIP_WITHOUT(test::recording("rotation"));
        QCOMPARE(test::firstDifference(*opened("rotation"), *opened("rotation-ctf2")), QString());
    }
};

STALLVIEW_TEST(RecordingsTest)
#include "recordings_test.moc"
