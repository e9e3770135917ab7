#include "core/analysis/memory_waits.h"
#include "core/report/memory_table.h"
#include "tests/io/io_helpers.h"
#include "tests/io/told_lanes.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QRegularExpression>

#include <random>

using namespace stallview;

class MemoryTest : public QObject {
    Q_OBJECT

    /// Spells out "fault", "alloc FRAME/ORDER" and "free FRAME/ORDER".
    static TracePtr memoryTrace(QString script)
    {
        static const QRegularExpression pages(R"((alloc|free) (-?\d+)/(\d+))");
        script.replace(pages, R"(kmem_mm_page_\1 pfn=\2 order=\3)");
        return test::scriptedTrace(2, {10, 11, 20}, script.replace(" fault", " x86_exceptions_page_fault_user"));
    }

    /// Thread 20 makes enough kinds of call for the recording to count as one of all calls.
    static QString allCalls()
    {
        QString script = "900 1 run 20; 901 1 irq_handler_entry irq=1 name=a; 902 1 irq_handler_exit irq=1 ret=1;";
        int time = 910;
        for (const char* call : {"read", "write", "fsync", "ioctl", "munmap", "unlinkat", "getpid"}) {
            script +=
                QStringLiteral("%1 1 syscall_entry_%3; %2 1 syscall_exit_%3 ret=0;").arg(time).arg(time + 1).arg(call);
            time += 2;
        }
        return script;
    }

    static QString diskWakes(int time, int tid)
    {
        return QStringLiteral("%1 0 irq_handler_entry irq=2 name=b; %1 0 block_rq_complete dev=1 sector=1 nr_sector=1 "
                              "rwbs=R; %1 0 wake %2@0; %1 0 irq_handler_exit irq=2 ret=1; %3 0 run %2;")
            .arg(time)
            .arg(tid)
            .arg(time + 1);
    }

    static QString waitAt(const Trace& trace, int tid, Duration time)
    {
        const ThreadId thread = test::threadWithTid(trace, tid);
        const Time at = trace.extent.begin + time;
        if (!analysis::waitsForMemory(trace, thread, at))
            return "none";
        const std::vector<analysis::MemoryWait> stalls = analysis::memoryStalls(trace, thread, {at, at + 1ns});
        return stalls.empty() ? "major fault?" : stalls.front().name();
    }

    static bool isNear(double value, double truth, double share) { return std::abs(value - truth) <= truth * share; }

private slots:
    void aFaultThatSleepsIsMajor()
    {
        const TracePtr trace = memoryTrace(allCalls() + "9 0 wake 10@0; 10 0 run 10; 11 0 fault; 12 0 fault; 13 0 io;" +
                                           diskWakes(20, 10) + "22 0 io;" + diskWakes(30, 10) +
                                           "40 0 fault; 41 0 syscall_entry_fsync; 42 0 io;" + diskWakes(50, 10));
        QCOMPARE(test::toldCells(report::memoryOfProcesses, *trace,
                                 {"name", "faults", "major_faults", "major_fault_ns", "peak_bytes", "reclaim_ns"}),
                 "t10 3 1 15000000 null null");
        QCOMPARE(waitAt(*trace, 10, 15ms), "major fault");
        QCOMPARE(waitAt(*trace, 10, 45ms), "none");
    }

    void aWaitForAnotherThreadIsNoMajorFault()
    {
        const TracePtr trace = memoryTrace(
            allCalls() + "5 1 run 11; 10 0 run 10; 11 0 fault; 13 0 io; 20 1 wake 10@0; 21 0 run 10; 22 1 sleep");
        QCOMPARE(test::toldCells(report::memoryOfProcesses, *trace, {"faults", "major_faults"}), "1 0");
    }

    void anUnrecordedCallLeavesMajorFaultsUnknown()
    {
        const TracePtr trace =
            memoryTrace("10 0 run 10; 11 0 fault; 13 0 io; 5 1 run 20; 6 1 fault;" + diskWakes(20, 10));
        QCOMPARE(test::toldCells(report::memoryOfProcesses, *trace, {"name", "faults", "major_faults"}),
                 "t10 1 null; t20 1 0");
        QCOMPARE(waitAt(*trace, 10, 15ms), "none");
    }

    void withoutFaultEventsOnlyAProgramsWaitIsInferred()
    {
        const QString sleep = "13 0 io;" + diskWakes(20, 10);
        const QString start = allCalls() + "9 0 wake 10@0; 10 0 run 10;";
        const QString call = "11 0 syscall_entry_getpid; 12 0 syscall_exit_getpid ret=0;";
        QCOMPARE(waitAt(*memoryTrace(start + call + sleep), 10, 15ms), "major fault?");
        QCOMPARE(waitAt(*memoryTrace(start + sleep), 10, 15ms), "none");
    }

    void reclaimAndCompactionStandUnderTheirThread()
    {
        const TracePtr trace = memoryTrace(
            "9 0 wake 10@0; 10 0 run 10; 11 0 mm_vmscan_direct_reclaim_end; 12 0 mm_vmscan_direct_reclaim_begin; 13 0 "
            "io;" +
            diskWakes(20, 10) +
            "25 0 mm_vmscan_direct_reclaim_end; 30 0 compaction_isolate_migratepages;"
            "40 0 compaction_isolate_migratepages; 42 0 compaction_migratepages; 45 0 compaction_isolate_migratepages;"
            "50 0 mm_vmscan_memcg_reclaim_begin; 60 0 loss 70; 80 0 mm_vmscan_memcg_reclaim_end");
        QCOMPARE(test::toldLane(*trace, "Memory stalls"),
                 "direct reclaim 12-25; compaction 40-42; cgroup reclaim 50-60?");
        QCOMPARE(waitAt(*trace, 10, 15ms), "direct reclaim");
    }

    void pagesCountForWhoeverAllocatedThem()
    {
        const TracePtr trace =
            memoryTrace("10 0 run 11; 10 1 run 20; 11 0 alloc 512/9; 12 0 alloc -1/3; 13 1 free 600/1;"
                        "14 1 free 5/0; 15 1 alloc 513/0");
        QCOMPARE(test::toldCells(report::memoryOfProcesses, *trace, {"name", "peak_bytes", "growth_bytes", "faults"}),
                 QStringLiteral("t10 %1 %2 null; t20 4096 4096 null").arg(512 * 4096).arg(509 * 4096));
    }

    void lostEventsNeverLeavePagesDrifting()
    {
        for (unsigned seed = 0; seed < 12; ++seed) {
            std::mt19937 random(seed);
            const int lostFrom = 100 + int(random() % 300);
            const int lostUntil = lostFrom + 5 + int(random() % 100);
            // Thread 10 lives through the loss, and 30 is born after it. The truth is who holds each block of pages.
            QString script = QStringLiteral("1 0 run 10; %1 0 loss %2; 600 0 run 10; 601 0 sched_process_fork "
                                            "child_comm=t30 child_tid=30 child_pid=30; 602 1 run 30;")
                                 .arg(lostFrom)
                                 .arg(lostUntil);
            std::map<int, int> holders;
            std::map<int, std::map<int, double>> truth;
            for (int time = 2; time < 990; ++time) {
                const int cpu = time > 602 ? int(random() % 2) : 0;
                const int block = int(random() % 40);
                const bool allocates = !holders.erase(block) || random() % 8 == 0;
                if (allocates)
                    holders[block] = cpu == 0 ? 10 : 30;
                if (time < lostFrom || time >= lostUntil)
                    script += QStringLiteral("%1 %2 %3 %4/6;")
                                  .arg(time)
                                  .arg(cpu)
                                  .arg(allocates ? "alloc" : "free")
                                  .arg(block * 64);
                for (const int tid : {10, 30})
                    truth[tid][time] =
                        64.0 * pageBytes * double(std::ranges::count(holders, tid, &std::pair<const int, int>::second));
            }
            const TracePtr trace = memoryTrace(script);
            const auto shown = [&](const QString& title, int time) {
                return test::laneTitled(*trace, title)
                    .counter()
                    ->points.latestAt(trace->extent.begin + time * 1ms)
                    ->value;
            };
            for (int time = 2; time < 990; ++time) {
                if (time < lostFrom - 1)
                    QCOMPARE(shown("Pages of t10 (10)", time), truth[10][time]);
                else if (time >= lostFrom)
                    QVERIFY(std::isnan(shown("Pages of t10 (10)", time)));
                if (time > 602)
                    QCOMPARE(shown("Pages of t30 (30)", time), truth[30][time]);
            }
            QCOMPARE(test::toldCells(report::memoryOfProcesses, *trace, {"growth_bytes"}, {}, "t10"), "null");
            QCOMPARE(test::toldCells(report::memoryOfProcesses, *trace, {"growth_bytes"}, {}, "t30").toDouble(),
                     truth[30][989]);
        }
    }

    void faultsAndPeakEqualTheProgramsOwn()
    {
        const QString folder = test::recording("memory");
        SKIP_WITHOUT(folder);
        double faults = 0;
        double peak = 0;
        const QRegularExpression line(R"(minflt=(\d+) majflt=0 anonymous_kb=(\d+))");
        for (const QRegularExpressionMatch& each : line.globalMatch(QString(test::readFile(folder + "/truth.txt")))) {
            faults = each.captured(1).toDouble();
            peak = std::max(peak, each.captured(2).toDouble() * 1024);
        }
        const QStringList told = test::toldCells(report::memoryOfProcesses, *test::load({folder + "/kernel"}),
                                                 {"faults", "peak_bytes", "major_faults"}, {}, "indexer")
                                     .split(' ');
        QVERIFY2(isNear(told.at(0).toDouble(), faults, 0.02), qPrintable(told.at(0)));
        QVERIFY2(isNear(told.at(1).toDouble(), peak, 0.02), qPrintable(told.at(1)));
        QCOMPARE(told.at(2), "0");
    }

    void majorFaultsAreNearTheKernelsCount()
    {
        const QString folder = test::recording("cause-swap");
        SKIP_WITHOUT(folder);
        const QRegularExpressionMatch planted =
            QRegularExpression(R"(real=(\d+) System.gc n=4 .* ns=(\d+) .*majflt=(\d+) .*majflt=(\d+))")
                .match(QString(test::readFile(folder + "/truth.txt")));
        const Time end = timeFromNs(planted.captured(1).toLongLong());
        const TimeRange range{end - Duration(planted.captured(2).toLongLong()) - 20ms, end};
        const TracePtr trace = test::load({folder + "/kernel"});
        const QString told =
            test::toldCells(report::memoryOfProcesses, *trace, {"major_faults"}, range).section(';', 0, 0);
        QVERIFY2(isNear(told.toDouble(), planted.captured(4).toDouble() - planted.captured(3).toDouble(), 0.05),
                 qPrintable(told));
    }
};

STALLVIEW_TEST(MemoryTest)
#include "memory_test.moc"
