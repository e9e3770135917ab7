#include "tests/support/kernel_script.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

using namespace stallview;

/// A few events in, a thread's states out.
class StateRulesTest : public QObject {
    Q_OBJECT

    static TracePtr traceOf(const QString& script) { return test::traceOfScript("0 0 begin;" + script + ";100 0 end"); }

private slots:
    void statesOfThreadFive_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("states");
        const QString ranThenSlept = "10 0 switch 0>5/0; 20 0 switch 5>0/1;";
        QTest::newRow("a system call stays open off the CPU")
            << "10 0 switch 0>5/0; 20 0 syscall_entry_read; 30 0 switch 5>0/2; 40 1 waking 5@0; 45 1 wakeup 5@0;"
               "50 0 switch 0>5/0; 60 0 syscall_exit_read"
            << "0 unknown; 10 running; 20 syscall read; 30 blocked uninterruptible in read; 40 wait-cpu woken in read; "
               "50 syscall read; 60 running";
        QTest::newRow("old names")
            << "10 0 switch 0>5/0; 20 0 compat_sys_open; 30 0 exit_syscall; 40 0 softirq_entry vec=3"
            << "0 unknown; 10 running; 20 syscall open; 30 running; 40 softirq NET_RX";
        QTest::newRow("interrupts nest")
            << "10 0 switch 0>5/0; 20 0 irq_softirq_entry vec=9; 30 0 x86_irq_vectors_reschedule_entry;"
               "40 0 x86_irq_vectors_reschedule_exit; 50 0 irq_softirq_exit"
            << "0 unknown; 10 running; 20 softirq RCU; 30 irq reschedule; 40 softirq RCU; 50 running";
        QTest::newRow("exits without entries")
            << "10 0 switch 0>5/0; 20 0 irq_handler_exit; 30 0 irq_softirq_exit; 40 0 syscall_exit_read"
            << "0 unknown; 10 running";
        QTest::newRow("a preempted softirq resumes")
            << "10 0 switch 0>5/0; 20 0 irq_softirq_entry vec=1; 30 0 switch 5>6/256; 40 0 switch 6>5/1; 50 0 "
               "irq_softirq_exit"
            << "0 unknown; 10 running; 20 softirq TIMER; 30 wait-cpu preempted; 40 softirq TIMER; 50 running";
        QTest::newRow("waking just before the switch")
            << "10 0 switch 0>5/0; 19 1 waking 5@0; 20 0 switch 5>0/1; 25 0 wakeup 5@0; 30 0 switch 0>5/0"
            << "0 unknown; 10 running; 20 wait-cpu woken; 30 running";
        QTest::newRow("waking in time to stay on the CPU")
            << "10 0 switch 0>5/0; 12 1 waking 5@0; 13 1 wakeup 5@0; 20 0 switch 5>0/1"
            << "0 unknown; 10 running; 20 blocked sleeping";
        QTest::newRow("a stale early waking")
            << "10 0 switch 0>5/0; 12 1 waking 5@0; 20 0 switch 5>0/1; 60 1 waking 5@0"
            << "0 unknown; 10 running; 20 blocked sleeping; 60 wait-cpu woken";
        QTest::newRow("free before the last switch")
            << "10 0 switch 0>5/0; 15 1 sched_process_free tid=5; 20 0 switch 5>0/16"
            << "0 unknown; 10 running; 20 dead";
        QTest::newRow("a reused tid, freed late")
            << "10 0 switch 0>5/0; 20 0 switch 5>0/32; 30 1 sched_process_fork child_tid=5 child_pid=5; 35 1 "
               "wakeup_new 5@0;"
               "40 1 sched_process_free tid=5"
            << "0 unknown; 10 running; 20 dead | 30 blocked new thread; 35 wait-cpu new thread";
        QTest::newRow("exec takes the tid before its event")
            << "1 0 lttng_statedump_process_state tid=6 pid=5 status=0; 10 0 switch 0>5/0; 15 1 switch 0>6/0;"
               "20 0 switch 5>0/32; 30 1 switch 5>0/2; 40 1 switch 0>5/0; 50 1 sched_process_exec tid=5 old_tid=6"
            << "0 unknown; 10 running; 20 dead | 30 blocked uninterruptible; 40 running";
        QTest::newRow("the statedump fills in the unknown")
            << "5 1 switch 0>6/0; 10 0 lttng_statedump_process_state tid=5 pid=5 status=5 cpu=0"
            << "0 unknown; 10 blocked";
        QTest::newRow("the statedump overrules nothing")
            << "5 0 switch 0>5/0; 10 1 lttng_statedump_process_state tid=5 pid=5 status=1 cpu=0"
            << "0 unknown; 5 running";
        QTest::newRow("runnable may mean running")
            << "5 1 switch 0>6/0; 10 1 lttng_statedump_process_state tid=5 pid=5 status=1 cpu=0"
            << "0 unknown";
        QTest::newRow("runnable beside another")
            << "5 0 switch 0>6/0; 10 1 lttng_statedump_process_state tid=5 pid=5 status=1 cpu=0"
            << "0 unknown; 10 wait-cpu";
        QTest::newRow("a missing switch") << "10 0 switch 0>5/0; 20 0 syscall_entry_read; 50 0 switch 6>0/1"
                                          << "0 unknown; 10 running; 20 unknown";
        QTest::newRow("rt_sigreturn has no exit")
            << "10 0 switch 0>5/0; 20 0 syscall_entry_rt_sigreturn; 30 0 switch 5>0/256; 40 0 switch 0>5/0"
            << "0 unknown; 10 running; 30 wait-cpu preempted; 40 running";
        for (const char* call : {"syscall_entry_unknown id=15", "syscall_entry_unknown id=139",
                                 "compat_syscall_entry_unknown id=119", "compat_syscall_entry_unknown id=173"})
            QTest::newRow(call) << "10 0 switch 0>5/0; 20 0 " + QString(call) << "0 unknown; 10 running";
        QTest::newRow("its number is another call's elsewhere")
            << "10 0 switch 0>5/0; 20 0 syscall_entry_unknown id=173; 30 0 syscall_exit_unknown id=173"
            << "0 unknown; 10 running; 20 syscall syscall 173; 30 running";
        QTest::newRow("a refused call's exit is not rt_sigreturn's")
            << "10 0 switch 0>5/0; 20 0 syscall_entry_rt_sigreturn; 30 0 syscall_exit_clone3"
            << "0 unknown; 10 running";
        const QString forks =
            "1 0 switch 0>6/0; 2 0 syscall_entry_clone; 10 0 sched_process_fork child_tid=5 child_pid=5;"
            "20 0 wakeup_new 5@1; 30 1 switch 0>5/0;";
        QTest::newRow("a child on arm64") << forks << "10 blocked new thread; 20 wait-cpu new thread; 30 running";
        QTest::newRow("a child on x86")
            << forks + "40 1 syscall_exit_clone"
            << "10 blocked new thread; 20 wait-cpu new thread; 30 syscall clone; 40 running";
        QTest::newRow("asleep, then running with no wake-up") << "5 1 waking 6@1;" + ranThenSlept + "60 0 switch 0>5/0"
                                                              << "0 unknown; 10 running; 20 unknown; 60 running";
        QTest::newRow("a coarse clock puts the wake-up after the switch")
            << ranThenSlept + "60 0 switch 0>5/0; 60 1 waking 5@0"
            << "0 unknown; 10 running; 20 blocked sleeping; 60 running";
        QTest::newRow("on two CPUs for a moment")
            << "10 0 switch 0>5/0; 49 1 switch 0>5/0; 50 0 switch 5>0/0; 70 1 switch 5>0/1"
            << "0 unknown; 10 running; 50 running; 70 blocked sleeping";
        QTest::newRow("on two CPUs, and never leaving the first") << "10 0 switch 0>5/0; 50 1 switch 0>5/0"
                                                                  << "0 unknown; 10 unknown; 50 running";
        QTest::newRow("a loss while it runs") << "10 0 switch 0>5/0; 30 0 loss 60; 70 0 switch 5>0/1"
                                              << "0 unknown; 10 running; 30 unknown; 70 blocked sleeping";
        QTest::newRow("a loss on its CPU while it sleeps")
            << ranThenSlept + "30 0 loss 60; 70 1 waking 5@0"
            << "0 unknown; 10 running; 20 blocked sleeping; 30 unknown; 70 wait-cpu woken";
        QTest::newRow("a loss elsewhere, found as it was left")
            << ranThenSlept + "30 1 loss 60; 70 1 waking 5@0"
            << "0 unknown; 10 running; 20 blocked sleeping; 70 wait-cpu woken";
        QTest::newRow("a loss elsewhere, found moved")
            << ranThenSlept + "30 1 loss 60; 70 1 waking 5@1"
            << "0 unknown; 10 running; 20 blocked sleeping; 30 unknown; 70 wait-cpu woken";
        QTest::newRow("a loss elsewhere, never seen again") << ranThenSlept + "30 1 loss 60;"
                                                            << "0 unknown; 10 running; 20 blocked sleeping; 30 unknown";
    }

    void statesOfThreadFive()
    {
        QFETCH(QString, script);
        const TracePtr trace = traceOf(script);
        QTEST(test::toldOfTid(*trace, 5), "states");
        QCOMPARE(test::firstInconsistency(*trace), QString());
    }

    void wakerOfThreadFive_data()
    {
        QTest::addColumn<QString>("context");
        QTest::addColumn<QString>("waker");
        QTest::newRow("thread") << ""
                                << "t6 (6)";
        QTest::newRow("hrtimer") << "30 1 timer_hrtimer_expire_entry;"
                                 << "timer";
        QTest::newRow("timer softirq") << "30 1 irq_softirq_entry vec=1;"
                                       << "timer";
        QTest::newRow("network") << "30 1 irq_softirq_entry vec=3;"
                                 << "network";
        QTest::newRow("irq") << "30 1 irq_handler_entry irq=4 name=ttyS0;"
                             << "ttyS0";
        QTest::newRow("disk") << "30 1 irq_handler_entry irq=9 name=virtio1; 31 1 block_rq_complete;"
                              << "disk";
        QTest::newRow("after the irq") << "30 1 irq_handler_entry irq=4 name=ttyS0; 31 1 irq_handler_exit;"
                                       << "t6 (6)";
    }

    void wakerOfThreadFive()
    {
        QFETCH(QString, context);
        const TracePtr trace =
            traceOf("5 1 switch 0>6/0; 10 0 switch 0>5/0; 20 0 switch 5>0/1;" + context + "40 1 waking 5@0");
        QTEST(trace->wakerName(trace->thread(trace->threadsWithTid(Tid{5}).at(0)).marks.back()), "waker");
    }

    void namesTheFileOnlyWhileItIsOpen()
    {
        const QString blockInWrite =
            "%1 0 syscall_entry_write fd=3; %1 0 switch 5>0/2; %1 0 switch 0>5/0; %1 0 syscall_exit_write;";
        const TracePtr trace = traceOf(
            "1 0 lttng_statedump_process_state tid=5 pid=5 status=5; 2 0 lttng_statedump_file_descriptor pid=5 fd=3 "
            "filename=/a;"
            "10 0 switch 0>5/0;" +
            blockInWrite.arg(20) + "30 0 syscall_entry_close fd=3; 31 0 syscall_exit_close;" + blockInWrite.arg(40) +
            "50 0 syscall_entry_openat filename=/b; 51 0 syscall_exit_openat ret=3;" + blockInWrite.arg(60));
        QStringList files;
        const Column<SchedMark>& marks = trace->threads.at(0).marks;
        for (std::size_t i = 0; i < marks.size(); ++i) {
            if (marks[i].kind == SchedMark::Kind::Block)
                files << trace->name(marks[i].name());
        }
        QCOMPARE(files, QStringList({"/a", "/b"}));
    }

    void countsWhatWaitsForEachCpu()
    {
        const TracePtr trace =
            traceOf("10 0 waking 5@0; 20 0 waking 6@0; 30 0 sched_migrate_task tid=6 orig_cpu=0 dest_cpu=1;"
                    "40 0 switch 0>5/0; 50 0 irq_softirq_raise vec=3; 60 0 irq_softirq_entry vec=3");
        const auto queue = [&](int cpu, int ns) {
            return *trace->cpus[cpu].queue.latestAt(trace->extent.begin + Duration(ns));
        };
        QCOMPARE(queue(0, 25).waitingThreads, 2U);
        QCOMPARE(queue(0, 35).waitingThreads, 1U);
        QCOMPARE(queue(1, 35).waitingThreads, 1U);
        QCOMPARE(queue(0, 45).waitingThreads, 0U);
        QCOMPARE(queue(0, 55).raisedSoftirqs, 8U);
        QCOMPARE(queue(0, 65).raisedSoftirqs, 0U);
        QCOMPARE(test::told(*trace, trace->cpus[0].states), "0 unknown; 40 running; 60 softirq NET_RX");
    }
};

STALLVIEW_TEST(StateRulesTest)
#include "state_rules_test.moc"
