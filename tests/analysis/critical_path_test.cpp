#include "core/model/memory_store.h"
#include "core/report/path_tables.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QRegularExpression>

#include <random>

using namespace stallview;

class CriticalPathTest : public QObject {
    Q_OBJECT

    static std::vector<analysis::PathSegment> pathOf(const Trace& trace, ThreadId thread, TimeRange range)
    {
        std::vector<analysis::PathSegment> path;
        analysis::walkCriticalPath(trace, thread, range,
                                   [&](const analysis::PathSegment& segment) { path.push_back(segment); });
        return path;
    }

    static QString told(const QString& script, int tid, Duration from, Duration to)
    {
        const TracePtr trace = test::scriptedTrace(2, {10, 11, 12}, script);
        const Time origin = trace->extent.begin;
        QStringList parts;
        for (const analysis::PathSegment& each :
             pathOf(*trace, test::threadWithTid(*trace, tid), {origin + from, origin + to}))
            parts << QStringList{QString::number((each.range.begin - origin) / 1ms), trace->thread(each.thread).name,
                                 stateName(each.state()), report::awaitedName(*trace, each)}
                         .join(' ')
                         .trimmed();
        return parts.join("; ");
    }

    static const analysis::PathSegment& segmentAt(const std::vector<analysis::PathSegment>& path, Time time)
    {
        return *std::ranges::upper_bound(path, time, {},
                                         [](const analysis::PathSegment& each) { return each.range.end; });
    }

    /// The definition, for one moment. Unknown where it leads to a thread that does not live yet.
    static ThreadId awaitedAt(const Trace& trace, ThreadId thread, Time time)
    {
        for (std::size_t hops = 0; hops < trace.threads.size(); ++hops) {
            const std::optional<Interval> interval = trace.thread(thread).states.at(time);
            if (!interval)
                break;
            const SchedMark* wake = analysis::segmentOf(trace, thread, *interval, interval->range).wake;
            if (!wake || wake->waker != Waker::Thread)
                return thread;
            thread = wake->wakerThread();
        }
        return ThreadId::Unknown;
    }

private slots:
    void followsWakersToATimer()
    {
        const QString script =
            "10 0 tick 10@0; 10 0 run 10; 20 0 sleep; 40 1 tick 12@1; 41 1 run 12; 50 1 wake 11@1; 52 1 sleep 11;"
            "60 1 wake 10@0; 61 0 run 10";
        QCOMPARE(told(script, 10, 10ms, 70ms), "10 t10 running; 20 t12 blocked timer; 40 t12 wait-cpu; 41 t12 running; "
                                               "50 t11 wait-cpu; 52 t11 running; 60 t10 wait-cpu; 61 t10 running");
        QCOMPARE(told(script, 10, 25ms, 30ms), "25 t12 blocked timer");
    }

    void anInterruptsWakeUpIsNotOfTheThreadUnderIt()
    {
        QCOMPARE(told("5 1 tick 11@1; 5 1 run 11; 40 1 irq_softirq_entry vec=3; 41 1 wake 10@0; 42 1 irq_softirq_exit",
                      10, 10ms, 45ms),
                 "10 t10 blocked network; 41 t10 wait-cpu");
    }

    void goesToTheParentBeforeAWakersBirth()
    {
        QCOMPARE(told("5 1 tick 11@1; 5 1 run 11; 20 1 sched_process_fork child_comm=t13 child_tid=13 child_pid=13;"
                      "21 1 sched_wakeup_new comm=t13 tid=13 target_cpu=1; 22 1 sleep 13; 30 1 wake 10@0",
                      10, 10ms, 31ms),
                 "10 t11 running; 21 t13 wait-cpu; 22 t13 running; 30 t10 wait-cpu");
    }

    void endsWhereThreadsSeemToWakeEachOther()
    {
        Trace trace = *test::scriptedTrace(1, {10, 11}, "50 0 tick 10@0; 50 0 run 10; 50 0 wake 11@0");
        const ThreadId first = test::threadWithTid(trace, 10);
        const ThreadId second = test::threadWithTid(trace, 11);
        ColumnBuilder<SchedMark> marks;
        MemoryStore store;
        marks.append({trace.extent.begin + 50ms, valueOf(second), CpuId{0}, SchedMark::Kind::Wake, Waker::Thread},
                     store);
        trace.threads[indexOf(first)].marks = marks.snapshot();
        const std::vector<analysis::PathSegment> path =
            pathOf(trace, first, {trace.extent.begin, trace.extent.begin + 50ms});
        QCOMPARE(path.size(), std::size_t{1});
        QCOMPARE(path[0].range.length(), 50ms);
    }

    void followsAVeryLongChainAndStopsOnRequest()
    {
        constexpr int length = 30'000;
        std::vector<int> threads(length);
        std::iota(threads.begin(), threads.end(), 1);
        QString script = "1 0 tick 1@0; 1 0 run 1;";
        for (int tid = 2; tid <= length; ++tid)
            script += QStringLiteral("%1 0 wake %1@0; %1 0 sleep %1;").arg(tid);
        const TracePtr trace = test::scriptedTrace(1, threads, script);
        const ThreadId last = test::threadWithTid(*trace, length);
        const analysis::PathSummary path =
            analysis::summarisePath(*trace, last, trace->extent, {.segments = 5, .stays = 7});
        QCOMPARE(path.segmentCount, length);
        QCOMPARE(std::ssize(path.threads), length - 1);
        QCOMPARE(path.segments.size(), std::size_t{5});
        QCOMPARE(path.stays.size(), std::size_t{7});

        std::stop_source stop;
        int visited = 0;
        const auto stopAtOnce = [&](const analysis::PathSegment&) { visited += stop.request_stop() ? 1 : 2; };
        analysis::walkCriticalPath(*trace, last, trace->extent, stopAtOnce, stop.get_token());
        QVERIFY(visited <= 5);
    }

    void isGaplessAndAsDefined_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"chain", "lossy", "snapshot", "tid-reuse", "perf-sched", "sched-only", "jvm-g1"})
            QTest::newRow(name) << name;
    }

    void isGaplessAndAsDefined()
    {
        QFETCH(QString, name);
        const TracePtr trace = test::load({test::recording(name)});
        QVERIFY(!trace->threads.empty());
        std::mt19937_64 random(1);
        for (std::size_t i = 0; i < trace->threads.size(); ++i) {
            const auto thread = static_cast<ThreadId>(i);
            const TimeRange life = trace->thread(thread).states.extent();
            const std::vector<analysis::PathSegment> path = pathOf(*trace, thread, trace->extent);
            Time reached = life.begin;
            for (const analysis::PathSegment& segment : path)
                QVERIFY(std::exchange(reached, segment.range.end) == segment.range.begin && !segment.range.empty());
            QCOMPARE(reached, life.end);
            Duration total{};
            for (const analysis::PathTotal& each : analysis::summarisePath(*trace, thread, trace->extent).totals)
                total += each.time;
            QCOMPARE(total, life.length());
            for (int probe = 0; probe < 20 && !life.empty(); ++probe) {
                const Time time = life.begin + Duration(random() % life.length().count());
                const ThreadId found = segmentAt(path, time).thread;
                const ThreadId defined = awaitedAt(*trace, thread, time);
                QVERIFY(!isThread(defined) || found == defined);
                QCOMPARE(pathOf(*trace, thread, {time, time + 1ns}).at(0).thread, found);
            }
        }
    }

    void eachRoundOfTheChainEndsAsTheWorkloadSays()
    {
        const QString folder = test::recording("chain");
        const TracePtr trace = test::load({folder});
        const QRegularExpression round(
            R"(real=(\d+) .* round (\d+) send[\s\S]*? round \2 begin (\w+)[\s\S]*?real=(\d+) .* round \2 done)");
        int rounds = 0;
        for (auto matches = round.globalMatch(test::readFile(folder + "/truth.txt")); matches.hasNext(); ++rounds) {
            const QRegularExpressionMatch match = matches.next();
            const TimeRange range{timeFromNs(match.captured(1).toLongLong()),
                                  timeFromNs(match.captured(4).toLongLong())};
            const analysis::PathSummary path =
                analysis::summarisePath(*trace, test::threadWithTid(*trace, 230), range, {.stays = 100});
            QList<int> tids;
            for (const analysis::PathStay& stay : path.stays)
                tids << valueOf(trace->thread(stay.thread).tid);
            QCOMPARE(tids, (QList{230, 229, 231, 229, 230}));
            QCOMPARE(trace->thread(path.totals.at(0).longest.thread).tid, Tid{231});
            QCOMPARE(report::awaitedName(*trace, path.totals.at(0).longest), match.captured(3));
        }
        QCOMPARE(rounds, 6);
    }

    void agreesWithTraceCompass_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("tid");
        QTest::newRow("wget") << "wget" << 12243;
        QTest::newRow("arm32") << "arm32" << 338;
    }

    void agreesWithTraceCompass()
    {
        QFETCH(QString, name);
        QFETCH(int, tid);
        const QString expected =
            test::referencePath(QStringLiteral("kernel/expected/%1.critpath-%2.tracecompass.tsv").arg(name).arg(tid));
        SKIP_WITHOUT(expected);
        const TracePtr trace = test::load({test::recording(name)});
        const ThreadId thread = test::threadWithTid(*trace, tid);
        const QList<test::TsvRow> rows = test::readTsv(expected);
        QVERIFY(rows.size() > 40);
        QStringList differences;
        for (const test::TsvRow& row : rows) {
            const TimeRange range{timeFromNs(row["begin_ns"].toLongLong()), timeFromNs(row["end_ns"].toLongLong())};
            for (const analysis::PathSegment& ours : pathOf(*trace, thread, range)) {
                // It calls a wait over loopback a network wait, where we follow the sender: wget's name lookups.
                if (row["begin_ns"] == "1533225044205375630" || row["begin_ns"] == "1533225044206413560") {
                    QCOMPARE(trace->thread(ours.thread).name, "systemd-resolve");
                    continue;
                }
                // It has no name for a wait that an IRQ ends: BLOCKED on the thread's own row, UNKNOWN on another's.
                static const QHash<QString, QString> waits{
                    {"timer", "TIMER"}, {"disk", "BLOCK_DEVICE"}, {"network", "NETWORK"}};
                const QString state =
                    isOnCpu(ours.state()) ? "RUNNING"
                    : ours.state() == State::WaitCpu
                        ? "PREEMPTED"
                        : waits.value(report::awaitedName(*trace, ours), ours.thread == thread ? "BLOCKED" : "UNKNOWN");
                if (valueOf(trace->thread(ours.thread).tid) != row["tid"].toInt() || state != row["state"])
                    differences << row["begin_ns"] + ' ' + row["state"] + ' ' + state + ' ' +
                                       QString::number(ours.range.length().count());
            }
        }
        QVERIFY2(differences.isEmpty(), qPrintable(differences.join('\n')));
    }
};

STALLVIEW_TEST(CriticalPathTest)
#include "critical_path_test.moc"
