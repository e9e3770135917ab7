#include "core/analysis/finding_text.h"
#include "core/model/recordable.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_registry.h"

using namespace stallview;

class RecordableTest : public QObject {
    Q_OBJECT

private slots:
    void eachTracerIsAdvisedInItsOwnWords()
    {
        const Recordables wanted{Recordable::Switches, Recordable::Syscalls, Recordable::Wakers};
        QCOMPARE(howToRecord(Tracer::Lttng, wanted), "lttng enable-event --kernel --syscall --all\n"
                                                     "lttng enable-event --kernel sched_switch,sched_waking");
        QCOMPARE(howToRecord(Tracer::Perf, wanted),
                 "perf record -a -e 'sched:sched_switch,raw_syscalls:*,sched:sched_waking'");
        QCOMPARE(howToRecord(Tracer::TraceCmd, wanted),
                 "trace-cmd record -e sched:sched_switch -e 'raw_syscalls:*' -e sched:sched_waking");
        QCOMPARE(howToRecord(Tracer::Tracefs, wanted),
                 "echo sched:sched_switch 'raw_syscalls:*' sched:sched_waking >> /sys/kernel/tracing/set_event");
        QCOMPARE(howToRecord(Tracer::Atrace, wanted),
                 "atrace sched\necho 'raw_syscalls:*' >> /sys/kernel/tracing/set_event");
    }

    void noOtherTracerIsToldToRunLttngOnTheKernel()
    {
        for (const Tracer tracer : {Tracer::Perf, Tracer::TraceCmd, Tracer::Tracefs, Tracer::Atrace}) {
            for (std::size_t i = 0; i < indexOf(Recordable::LargerUserBuffers); ++i) {
                const auto what = static_cast<Recordable>(i);
                const QString advice = howToRecord(tracer, {what});
                QVERIFY2(!advice.contains("lttng") && (!advice.isEmpty() || what == Recordable::Processes),
                         qPrintable(tracerName(tracer) + ' ' + QString::number(i)));
            }
        }
    }

    void findingsSpeakInTheWordsOfTheTracesTracer()
    {
        Trace trace = *test::traceOfScript("0 0 run 5; 3ms 0 sleep; 9ms 0 end");
        QVERIFY(analysis::blindSpotsOf(trace, true).join(' ').contains("Record sched_waking."));
        trace.tracer = Tracer::Perf;
        QVERIFY(analysis::blindSpotsOf(trace, true).join(' ').contains("Record sched:sched_waking."));
    }
};

STALLVIEW_TEST(RecordableTest)
#include "recordable_test.moc"
