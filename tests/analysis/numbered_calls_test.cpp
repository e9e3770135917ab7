#include "core/analysis/latency.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_registry.h"

using namespace stallview;

class NumberedCallsTest : public QObject {
    Q_OBJECT

private slots:
    void lttngsAreTotalledAsOneAndKeepTheirNumbers()
    {
        const TracePtr trace =
            test::scriptedTrace(1, {10},
                                "10 0 run 10;"
                                "20 0 syscall_entry_unknown id=451; 25 0 syscall_exit_unknown id=451;"
                                "30 0 syscall_entry_unknown id=452; 33 0 syscall_exit_unknown id=452;"
                                "40 0 syscall_entry_read; 41 0 syscall_exit_read");
        const analysis::Latencies found = analysis::latencies(*trace, analysis::LatencyKind::Syscall, trace->extent, 1);
        QCOMPARE(found.bySubject.size(), 2U);
        QCOMPARE(found.bySubject[0].total, 8ms);
        QCOMPARE(trace->name(NameId{found.worst.at(0).subject}), "syscall 451");
    }
};

STALLVIEW_TEST(NumberedCallsTest)
#include "numbered_calls_test.moc"
