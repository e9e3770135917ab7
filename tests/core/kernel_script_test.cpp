#include "tests/core/babeltrace_comparison.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QSet>
#include <QTemporaryDir>

using namespace stallview;

/// The language in which other tests tell their traces.
class KernelScriptTest : public QObject {
    Q_OBJECT

private slots:
    void shorthandsMixInAnyOrderAndUnit()
    {
        const TracePtr trace = test::traceOfScript(
            "1ms 0 end; 3us 0 run 5\n 0 0 switch 0>5/0; 20 0 io 6; 2us 0 tick 5@0; 4us 0 run 6", {}, {{6, "a b"}});
        QCOMPARE(test::toldOfTid(*trace, 5),
                 "0 running; 20 blocked uninterruptible; 2000 wait-cpu woken; 3000 running; 4000 wait-cpu preempted");
        QCOMPARE(trace->thread(test::threadWithTid(*trace, 6)).name, "a b");
        QCOMPARE(trace->extent.length(), 1ms);
    }

    void valuesHaveTheTypeThatTheyLookLike()
    {
        const QTemporaryDir folder;
        test::writeScript(folder.path(),
                          R"(0 0 [vtid=5] app:a n=-5 real=0.5 at=0xFFFFFFFF81000000 stack={0x10,0x20} text="7; [x]"
                             1 0 [vtid=6] app:a n=word)");
        const QByteArray printed = test::runProgram("babeltrace2", {folder.path()}).out;
        QVERIFY2(printed.contains(R"({ vtid = 5 }, { n = -5, real = 0.5, at = 0xFFFFFFFF81000000, _stack_length = 2, )"
                                  R"(stack = [ [0] = 0x10, [1] = 0x20 ], text = "7; [x]" })"),
                 printed);
        QVERIFY2(printed.contains(R"({ vtid = 6 }, { n = "word" })"), printed);
        test::compareWithBabeltrace(folder.path());
    }

    void headingsBeginOtherTraces()
    {
        const TracePtr trace = test::traceOfScript("kernel web; 0 0 run 5; 99 0 end;"
                                                   "user web; 50 0 [vpid=5 vtid=5] app:mark;"
                                                   "kernel db; 0 0 run 6; 99 0 end");
        QCOMPARE(QSet(trace->hosts.begin(), trace->hosts.end()), (QSet<QString>{"db", "web"}));
        QCOMPARE(trace->events, 5U);
        QCOMPARE(trace->lanes.size(), 1U);
        QCOMPARE(trace->lanes[0].info.thread, test::threadWithTid(*trace, 5));
    }
};

STALLVIEW_TEST(KernelScriptTest)
#include "kernel_script_test.moc"
