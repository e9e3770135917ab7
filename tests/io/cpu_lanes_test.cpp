#include "tests/io/told_lanes.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

using namespace stallview;

class CpuLanesTest : public QObject {
    Q_OBJECT

private slots:
    void eachInterruptHasARow()
    {
        const TracePtr trace = test::scriptedTrace(
            2, {10},
            "5 0 irq_softirq_entry vec=1; 10 0 irq_handler_entry irq=24 name=eth0; 11 1 irq_handler_entry irq=24 "
            "name=eth0;"
            "12 1 irq_handler_exit irq=24 ret=1; 15 0 irq_handler_exit irq=24 ret=1; 18 0 irq_softirq_exit vec=1;"
            "20 0 irq_handler_entry irq=9 name=acpi; 30 0 run 10; 31 0 irq_handler_exit irq=9 ret=1;"
            "40 1 irq_handler_entry irq=9 name=acpi; 45 1 loss 50; 55 1 irq_handler_exit irq=9 ret=1;"
            "60 0 power_cpu_frequency state=800000 cpu_id=0");
        QCOMPARE(test::toldLane(*trace, "IRQ 24 eth0"), "CPU 0 10-15; CPU 1 11-12");
        QCOMPARE(test::toldLane(*trace, "Softirq TIMER"), "CPU 0 5-18");
        QCOMPARE(test::toldLane(*trace, "IRQ 9 acpi"), "CPU 0 20-20?; CPU 1 40-40?");
        QStringList titles;
        for (const LaneId id : trace->laneGroups.at(0).lanes)
            titles << trace->lane(id).info.title;
        QCOMPARE(titles.join(", "), "CPU 0 MHz, IRQ 9 acpi, IRQ 24 eth0, Softirq TIMER");
    }

    void frequencyIsUnknownAfterALoss()
    {
        const TracePtr trace = test::scriptedTrace(2, {},
                                                   "10 0 power_cpu_frequency state=800000 cpu_id=1; 20 0 loss 30; 40 1 "
                                                   "power_cpu_frequency state=2400000 cpu_id=1");
        QCOMPARE(test::toldLane(*trace, "CPU 1 MHz"), "10=800; 20=?; 40=2400; 1000=2400");
    }

    void idleStatesEndWithTheirExit()
    {
        QString script = "5 0 state=4294967295; 10 0 state=2; 20 0 state=4294967295; 30 0 state=1; 40 0 state=3;"
                         "50 0 loss 60; 70 0 state=4294967295";
        const TracePtr trace = test::scriptedTrace(1, {}, script.replace("state=", "power_cpu_idle cpu_id=0 state="));
        QCOMPARE(test::toldLane(*trace, "CPU 0 idle state"), "state 2 10-20; state 1 30-30?; state 3 40-50?");
    }

    void everyRecordedInterruptIsInARow()
    {
        const TracePtr trace = test::load({test::recording("chain")});
        std::uint64_t entries = 0;
        for (const EventCount& each : trace->eventCounts)
            entries += each.name.contains("irq_") && each.name.endsWith("_entry") ? each.count : 0;
        std::uint64_t spans = 0;
        for (const Lane& lane : trace->lanes) {
            for (std::size_t i = 0; lane.info.key.startsWith("irq/") && i < lane.spans()->levels.size(); ++i)
                spans += lane.spans()->levels[i].spans.size();
        }
        QVERIFY(entries > 0);
        QCOMPARE(spans, entries);
    }
};

STALLVIEW_TEST(CpuLanesTest)
#include "cpu_lanes_test.moc"
