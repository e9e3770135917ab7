#include "core/analysis/critical_path.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_registry.h"

using namespace stallview;

/// Whom a wake-up belongs to where a thread and an interrupt share the work, and the path that follows from that.
class WakersTest : public QObject {
    Q_OBJECT

    /// Thread 5 sleeps from 10 on, beside thread 6 on CPU 1. The threads that serve interrupts sleep too.
    static TracePtr traceOf(const QString& script)
    {
        return test::traceOfScript("0 0 switch 0>5/0; 0 1 switch 0>7/0; 1 1 switch 7>8/1; 2 1 switch 8>6/1;"
                                   "10 0 switch 5>0/2;" +
                                       script + ";100 0 end",
                                   {}, {{7, "irq/40-nvme0q1"}, {8, "ksoftirqd/1"}});
    }

    static QString pathOfFive(const Trace& trace, TimeRange range)
    {
        QStringList parts;
        analysis::walkCriticalPath(
            trace, trace.threadsWithTid(Tid{5}).at(0), range, [&](const analysis::PathSegment& segment) {
                parts << QStringLiteral("%1 t%2 %3 %4")
                             .arg((segment.range.begin - trace.extent.begin).count())
                             .arg(valueOf(trace.thread(segment.thread).tid))
                             .arg(stateName(segment.state()), segment.wake ? trace.wakerName(*segment.wake) : "")
                             .trimmed();
            });
        return parts.join("; ");
    }

    const QString m_irq = "30 1 irq_handler_entry irq=40 name=nvme0q1; 31 1 irq_handler_exit irq=40 ret=%1;";

private slots:
    void waker_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<int>("tid");
        QTest::addColumn<QString>("waker");
        const QString netRx = "35 1 irq_softirq_entry vec=3; 36 1 net_if_receive_skb; 40 1 waking 5@0";
        const QString raise = "30 1 irq_softirq_raise vec=3;";
        QTest::newRow("an IRQ's thread") << m_irq.arg(2) + "32 1 waking 7@1" << 7 << "nvme0q1";
        QTest::newRow("an IRQ that wants no thread") << m_irq.arg(1) + "32 1 waking 7@1" << 7 << "t6 (6)";
        QTest::newRow("another thread after that IRQ") << m_irq.arg(2) + "32 1 waking 5@1" << 5 << "t6 (6)";
        QTest::newRow("ksoftirqd after an IRQ") << m_irq.arg(1) + "32 1 waking 8@1" << 8 << "nvme0q1";
        QTest::newRow("ksoftirqd after a softirq")
            << "30 1 irq_softirq_entry vec=3; 31 1 irq_softirq_exit vec=3; 32 1 waking 8@1" << 8 << "network";
        QTest::newRow("ksoftirqd after a thread's own raise")
            << m_irq.arg(1) + "32 1 irq_softirq_raise vec=6; 33 1 waking 8@1" << 8 << "t6 (6)";
        QTest::newRow("loopback") << "20 1 syscall_entry_write;" + raise + netRx << 5 << "t6 (6)";
        QTest::newRow("loopback's second round") << "20 1 syscall_entry_connect;" + raise +
                                                        "31 1 irq_softirq_entry vec=3; 32 1 irq_softirq_raise vec=3;"
                                                        "33 1 irq_softirq_exit vec=3;" +
                                                        netRx
                                                 << 5 << "t6 (6)";
        QTest::newRow("a card's IRQ lands on a writer")
            << "20 1 syscall_entry_write; 25 1 irq_handler_entry irq=9 name=eth0;" + raise +
                   "31 1 irq_handler_exit irq=9 ret=1;" + netRx
            << 5 << "network";
        QTest::newRow("an unrecorded IRQ lands on a reader")
            << "20 1 syscall_entry_read;" + raise + netRx << 5 << "network";
    }

    void waker()
    {
        QFETCH(QString, script);
        QFETCH(int, tid);
        const TracePtr trace = traceOf(script);
        QTEST(trace->wakerName(trace->thread(trace->threadsWithTid(static_cast<Tid>(tid)).at(0)).marks.back()),
              "waker");
    }

    void path_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("path");
        const QString heldOff = m_irq.arg(2) + "32 1 waking 7@1; 70 1 switch 6>7/256;";
        QTest::newRow("a disk's thread") << heldOff + "71 1 block_rq_complete; 80 1 waking 5@0"
                                         << "10 t5 blocked disk; 32 t7 wait-cpu; 70 t7 running";
        QTest::newRow("a card's thread") << heldOff + "71 1 net_if_receive_skb; 80 1 waking 5@0"
                                         << "10 t5 blocked network; 32 t7 wait-cpu; 70 t7 running";
        QTest::newRow("a softirq in that thread") << heldOff + "75 1 irq_softirq_entry vec=4; 80 1 waking 5@0"
                                                  << "10 t5 blocked disk; 32 t7 wait-cpu; 70 t7 running; 75 t7 softirq";
        QTest::newRow("an unknown device's thread") << heldOff + "80 1 waking 5@0"
                                                    << "10 t7 blocked nvme0q1; 32 t7 wait-cpu; 70 t7 running";
        QTest::newRow("ksoftirqd runs all along")
            << "10 1 switch 6>8/256; 75 1 irq_softirq_entry vec=3; 80 1 waking 5@0"
            << "10 t5 blocked network";
        QTest::newRow("loopback left to ksoftirqd")
            << "20 1 syscall_entry_sendto; 30 1 irq_softirq_raise vec=3; 31 1 waking 8@1; 70 1 switch 6>8/256;"
               "70 1 irq_softirq_entry vec=3; 80 1 waking 5@0"
            << "10 t6 running; 20 t6 syscall; 31 t8 wait-cpu; 70 t8 softirq";
    }

    void path()
    {
        QFETCH(QString, script);
        const TracePtr trace = traceOf(script);
        const Time begin = trace->extent.begin;
        QTEST(pathOfFive(*trace, {begin + 10ns, begin + 80ns}), "path");
    }

    void aPartOfAPathIsThatPartOfTheWhole()
    {
        const TracePtr trace =
            traceOf(m_irq.arg(2) + "32 1 waking 7@1; 70 1 switch 6>7/256; 71 1 block_rq_complete; 80 1 waking 5@0");
        const Time begin = trace->extent.begin;
        QCOMPARE(pathOfFive(*trace, {begin + 15ns, begin + 25ns}), "15 t5 blocked disk");
        QCOMPARE(pathOfFive(*trace, {begin + 40ns, begin + 50ns}), "40 t7 wait-cpu");
    }
};

STALLVIEW_TEST(WakersTest)
#include "wakers_test.moc"
