#include "core/report/latency_tables.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_registry.h"

using namespace stallview;

class RealTimeLatencyTest : public QObject {
    Q_OBJECT

    /// "t10 20+3": the subject, the begin and the length, in milliseconds.
    static QString casesIn(const QString& script, analysis::LatencyKind kind,
                           const analysis::LatencyFilter& filter = {})
    {
        const TracePtr trace = test::scriptedTrace(2, {10, 11}, script);
        const auto inMs = [](Duration length) { return std::chrono::round<std::chrono::milliseconds>(length).count(); };
        QStringList parts;
        const auto tell = [&](const analysis::LatencyCase& one) {
            parts << analysis::latencySubjectName(*trace, kind, one.subject) +
                         QStringLiteral(" %1+%2")
                             .arg(inMs(one.range.begin - trace->extent.begin))
                             .arg(inMs(one.range.length()));
        };
        analysis::forEachLatency(*trace, kind, trace->extent, tell, filter);
        return parts.join("; ");
    }

    static QString setting(int time, int timer, Duration due, const QString& prefix = "timer_")
    {
        return QStringLiteral("%1 0 %2hrtimer_start hrtimer=%3 softexpires=%4 expires=%5;")
            .arg(time)
            .arg(prefix)
            .arg(timer)
            .arg(due.count())
            .arg((due + 3ms).count());
    }

    /// The timer wakes thread 10.
    static QString expiry(int time, int timer, Duration now, const QString& prefix = "timer_")
    {
        return QStringLiteral(
                   "%1 0 %2hrtimer_expire_entry hrtimer=%3 now=%4; %1 0 wake 10@0; %1 0 %2hrtimer_expire_exit;")
            .arg(time)
            .arg(prefix)
            .arg(timer)
            .arg(now.count());
    }

    static QString switching(int time, int from, int state, int to, int priority)
    {
        return QStringLiteral(
                   "%1 0 sched_switch prev_comm=t%2 prev_tid=%2 prev_state=%3 next_comm=t%4 next_tid=%4 next_prio=%5;")
            .arg(time)
            .arg(from)
            .arg(state)
            .arg(to)
            .arg(priority);
    }

private slots:
    void aTimerCountsFromItsDueTimeOnAnyClock()
    {
        for (const QString prefix : {"timer_", "timer:", ""}) {
            const Duration monotonic = 50s;
            const Duration real = 1'700'000'000s;
            QCOMPARE(casesIn("4 0 wake 10@0; 5 0 run 10; 11 0 sleep; 27 0 run 10; 31 0 sleep; 49 0 run 10;" +
                                 setting(10, 1, monotonic + 20ms, prefix) + expiry(24, 1, monotonic + 24ms, prefix) +
                                 setting(30, 1, real + 40ms, prefix) + expiry(41, 1, real + 41ms, prefix),
                             analysis::LatencyKind::Timer),
                     "t10 20+7; t10 40+9");
        }
    }

    void anOldReadingOfTheClockHidesNoDelay()
    {
        QCOMPARE(casesIn("4 0 wake 10@0; 5 0 run 10; 11 0 sleep; 21 0 run 10; 31 0 sleep; 49 0 run 10;" +
                             setting(10, 1, 20ms) + expiry(20, 1, 20ms) + setting(30, 1, 40ms) + expiry(48, 1, 41ms),
                         analysis::LatencyKind::Timer),
                 "t10 20+1; t10 40+9");
    }

    void aTimerIsNotDueBeforeItIsSet()
    {
        QCOMPARE(
            casesIn("4 0 wake 10@0; 5 0 run 10; 11 0 sleep; 13 0 run 10;" + setting(10, 1, 1ns) + expiry(12, 1, 900s),
                    analysis::LatencyKind::Timer),
            "t10 10+3");
    }

    void onlyAThreadsTimerWithAKnownDueTimeCounts()
    {
        const QString rest = "11 0 sleep; 27 0 run 10;" + expiry(24, 1, 24ms);
        QCOMPARE(casesIn("4 0 wake 10@0; 5 0 run 10;" + setting(10, 1, 20ms) + rest, analysis::LatencyKind::Timer),
                 "t10 20+7");
        QCOMPARE(casesIn("4 0 wake 10@0; 5 0 run 10;" + setting(10, 2, 20ms) + rest, analysis::LatencyKind::Timer), "");
        QCOMPARE(casesIn("4 0 wake 10@0; 5 0 run 10;" + setting(3, 1, 20ms) + rest, analysis::LatencyKind::Timer), "");
        QCOMPARE(casesIn("4 0 wake 10@0; 5 0 run 10; 12 1 loss 15;" + setting(10, 1, 20ms) + rest,
                         analysis::LatencyKind::Timer),
                 "");
    }

    void theFilterChoosesThreadsAndPriorities()
    {
        const QString script = "10 0 wake 10@0; 20 0 wake 11@0;" + switching(12, 0, 0, 10, 20) +
                               "14 0 irq_handler_entry irq=1 name=a; 15 0 irq_handler_exit;" +
                               switching(23, 10, 0, 11, -81) + "24 0 syscall_entry_read; 26 0 syscall_exit_read;" +
                               switching(30, 11, 1, 10, 20) + "31 0 syscall_entry_poll; 32 0 syscall_exit_poll";
        const analysis::LatencyFilter ten{{.tid = Tid{10}}};
        const analysis::LatencyFilter realTime{.onlyRealTime = true};
        QCOMPARE(casesIn(script, analysis::LatencyKind::CpuWait, ten), "t10 10+2; t10 23+7");
        QCOMPARE(casesIn(script, analysis::LatencyKind::Syscall, {{analysis::ThreadFilter("T10")}}), "poll 31+1");
        QCOMPARE(casesIn(script, analysis::LatencyKind::Irq, ten), "a 14+1");
        QCOMPARE(casesIn(script, analysis::LatencyKind::CpuWait, realTime), "t11 20+3");
        QCOMPARE(casesIn(script, analysis::LatencyKind::Syscall, realTime), "read 24+2");
        QCOMPARE(casesIn(script, analysis::LatencyKind::Irq, realTime), "");
    }

    void aWorstCaseNamesItsHoldersWithPriorityAndCall()
    {
        const TracePtr trace = test::scriptedTrace(
            1, {10, 11, 12},
            switching(5, 0, 0, 11, -91) + "10 0 wake 10@0; 20 0 syscall_entry_read; 80 0 syscall_exit_read;" +
                switching(90, 11, 1, 12, 15) + "95 0 syscall_entry_poll; 96 0 syscall_exit_poll;" +
                switching(110, 12, 1, 10, -2));
        const report::Table table = report::showingOnly(
            report::worstCasesTable(*trace, analysis::LatencyKind::Wakeup,
                                    analysis::latencies(*trace, analysis::LatencyKind::Wakeup, trace->extent, 1).worst),
            {"priority", "holders"});
        QCOMPARE(report::cellText(table.rows.at(0).cells[0], {}), "RT 1");
        QCOMPARE(report::cellText(table.rows.at(0).cells[1], {}),
                 "t11 (11) 80.0 %, RT 90, in read; t12 (12) 20.0 %, nice -5");
    }
};

STALLVIEW_TEST(RealTimeLatencyTest)
#include "real_time_latency_test.moc"
