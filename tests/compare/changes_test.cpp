#include "core/report/comparison_tables.h"
#include "tests/compare/compare_helpers.h"
#include "tests/jvm/planted_secrets.h"
#include "tests/support/kernel_script.h"
#include "tests/support/stack_traces.h"
#include "tests/support/test_registry.h"

#include <QBuffer>

using namespace stallview;
using analysis::Verdict;
using test::changeNamed;
using test::compared;

class ComparedChangesTest : public QObject {
    Q_OBJECT

    static TracePtr recorded(const QString& name)
    {
        const QString folder = test::recording(name);
        return folder.isEmpty() ? nullptr : test::load({folder});
    }

    static QString settingsOf(const analysis::Comparison& comparison)
    {
        QStringList sentences;
        for (const analysis::SettingChange& setting : comparison.settings)
            sentences << setting.sentence;
        return sentences.join(' ');
    }

    /// Thread 10 is woken every 20 ms for a system call of 2 ms, and waits behind thread 20 for so long first.
    static TracePtr contended(int waitMillis, const QString& call = "read", int callMillis = 2)
    {
        QString script = "1 0 run 20;";
        for (int at = 10; at < 980; at += 20) {
            const int runs = at + waitMillis;
            script += QString("%1 0 waking 10@0; %2 0 run 10; %3 0 syscall_entry_%6; %4 0 syscall_exit_%6 ret=0; "
                              "%5 0 sleep 20;")
                          .arg(at)
                          .arg(runs)
                          .arg(runs + 1)
                          .arg(runs + 1 + callMillis)
                          .arg(runs + 2 + callMillis)
                          .arg(call);
        }
        return test::scriptedTrace(1, {10, 20}, script);
    }

    static TracePtr flightOfWaits(const QString& threshold, int shortMillis)
    {
        test::ScriptedFlight flight(100s);
        flight.addThread(7, "worker");
        flight.set("jdk.JavaMonitorEnter", "enabled", "true");
        flight.set("jdk.JavaMonitorEnter", "threshold", threshold);
        for (int i = 0; i < 90; ++i) {
            flight.add("jdk.JavaMonitorEnter", i * 1s, (i % 3 == 0 ? 50 : shortMillis) * 1ms, {{"eventThread", 7}});
        }
        QTemporaryDir folder;
        test::writeFile(folder.filePath("app.jfr"), flight.bytes());
        return test::load({folder.filePath("app.jfr")});
    }

private slots:
    void aRegressionLeadsWithItsCause()
    {
        const TracePtr before = recorded("before");
        if (!before)
            QSKIP("The reference data is not here");
        const TracePtr after = recorded("after");
        const analysis::Comparison comparison = compared(before, after);
        const analysis::Change& first = comparison.changes.front();
        QCOMPARE(first.name, "shop:request kind=checkout");
        QCOMPARE(first.verdict, Verdict::Worse);
        QCOMPARE(first.cause, analysis::Cause::Disk);
        QVERIFY2(first.sentence.contains("longer, nearly all of it in fsync"), qPrintable(first.sentence));
        // As the program itself counted and timed them.
        QCOMPARE(first.sides.before.count, 61);
        QCOMPARE(first.sides.after.count, 53);
        QVERIFY(std::abs(first.sides.after.value.value_or(0) - 66.8e6) < 0.2e6);
        QCOMPARE(test::sentencesWith(comparison, Verdict::Worse), first.sentence);
        QCOMPARE(compared(after, before).changes.front().verdict, Verdict::Better);

        const TracePtr again = recorded("before-again");
        for (const analysis::Comparison& baselines : {compared(before, again), compared(again, before)}) {
            QVERIFY(std::ranges::none_of(baselines.changes, &analysis::Change::isChange));
            QCOMPARE(baselines.doubts, QStringList());
        }
    }

    void aLargerHeapShowsInTheSettingsAndPausesButNotInTheLock()
    {
        const TracePtr before = recorded("service");
        if (!before)
            QSKIP("The reference data is not here");
        const analysis::Comparison comparison = compared(before, recorded("service-tuned"));
        QCOMPARE(comparison.settings.at(0).sentence, "-XX:MaxHeapSize went from 128.0 MiB to 512.0 MiB.");
        QVERIFY(comparison.settings.front().isChosen);
        QVERIFY(!settingsOf(comparison).contains("Address") && !settingsOf(comparison).contains('/'));
        const analysis::Change* const pauses = changeNamed(comparison, "GC pauses");
        QCOMPARE(pauses->sides.before.count, 18);
        QCOMPARE(pauses->sides.after.count, 8);
        QVERIFY2(pauses->sentence.contains("longer (median 4.31 ms to 10.2 ms, longest 34.6 ms to 21.7 ms)"),
                 qPrintable(pauses->sentence));
        QVERIFY(changeNamed(comparison, "Time between collections")->sentence.contains("further apart"));
        const QString text = report::comparisonText(comparison, false);
        QVERIFY(text.contains(pauses->sentence) && text.contains("A wait for the lock on Object is unchanged"));
    }

    void anotherMixOfRequestsIsNoRegression()
    {
        const auto mixed = [](int slowOfTen, const QString& field) {
            const auto request = [&](int i) {
                const bool isSlow = i % 10 < slowOfTen;
                return test::ScriptedRequest{(isSlow ? 50 : 2) * (1 + i % 7 / 100.0), isSlow ? "slow" : "quick"};
            };
            return test::requestTrace(300, request, field);
        };
        const analysis::Comparison comparison = compared(mixed(2, "kind"), mixed(8, "kind"));
        QCOMPARE(test::sentencesWith(comparison, Verdict::Worse), "");
        QCOMPARE(changeNamed(comparison, "request kind=slow")->verdict, Verdict::Same);
        QCOMPARE(changeNamed(comparison, "request kind=slow: rate")->verdict, Verdict::Different);
        // But more of a bad outcome is one.
        QCOMPARE(compared(mixed(2, "status"), mixed(8, "status")).changes.front().verdict, Verdict::Worse);
    }

    void aFieldThatNamesTheRunSplitsNothing()
    {
        const auto run = [](double millis, const QString& version) {
            return test::requestTrace(
                50,
                [&](int) {
                    return test::ScriptedRequest{millis, version};
                },
                "version");
        };
        QCOMPARE(compared(run(10, "1.0"), run(30, "1.1")).changes.front().sentence,
                 "request takes 20.0 ms longer (median 10.0 ms to 30.0 ms).");
    }

    void aBetterMedianDoesNotHideAWorseTail()
    {
        const TracePtr before = test::requestTrace(400, [](int) { return test::ScriptedRequest{10}; });
        const TracePtr after =
            test::requestTrace(400, [](int i) { return test::ScriptedRequest{i % 15 ? 5.0 : 90.0}; });
        const analysis::Change change = compared(before, after).changes.front();
        QCOMPARE(change.sentence, "request takes 80.0 ms longer in its slowest 5 % (p95 10.0 ms to 90.0 ms).");
        QCOMPARE(change.sides.after.typical->range.length(), 5ms);
        QCOMPARE(change.sides.after.worst->range.length(), 90ms);
        analysis::BeforeAndAfter<std::int64_t> counts;
        for (std::size_t i = 0; i < change.distribution.size(); ++i) {
            const analysis::SharedBin& bin = change.distribution[i];
            QVERIFY(i == 0 || bin.from == change.distribution[i - 1].to);
            QCOMPARE(bin.count.before, bin.from <= 10ms && bin.to > 10ms ? 400 : 0);
            counts.after += bin.count.after;
        }
        QCOMPARE(counts.after, 400);
    }

    void fewCasesAreNeitherAChangeNorTheSame()
    {
        const auto run = [](int count, double millis, double firstMillis) {
            return test::requestTrace(count, [&](int i) { return test::ScriptedRequest{i ? millis : firstMillis}; });
        };
        for (const analysis::Comparison& comparison :
             {compared(run(3, 1, 1), run(3, 100, 100)), compared(run(3, 1, 1), run(3, 1, 1)),
              compared(run(100, 1, 1), run(100, 1, 900))}) {
            QCOMPARE(changeNamed(comparison, "request")->verdict, Verdict::TooFew);
            QVERIFY(!comparison.doubts.isEmpty());
        }
    }

    void twoRangesOfOneRecordingAreComparedByRate()
    {
        const TracePtr trace =
            test::requestTrace(200, [](int i) { return test::ScriptedRequest{i < 50 ? 10.0 : 20.0}; });
        const Time cut = trace->extent.begin + 50s;
        const analysis::Comparison comparison =
            analysis::compare({{trace, {trace->extent.begin, cut}}, {trace, {cut, trace->extent.end}}});
        QCOMPARE(comparison.changes.front().sides.before.count, 50);
        QCOMPARE(comparison.changes.front().verdict, Verdict::Worse);
        QCOMPARE(changeNamed(comparison, "request: rate")->sentence,
                 "The rate of request is unchanged (1/s before, 1/s after).");
    }

    void waitingForACpuAndSystemCallsAreComparedByProcess()
    {
        const analysis::Comparison waits = compared(contended(1), contended(10));
        QCOMPARE(waits.changes.front().name, "t10: waiting for a CPU");
        QCOMPARE(waits.changes.front().verdict, Verdict::Worse);
        QVERIFY(std::abs(waits.changes.front().sides.after.value.value_or(0) - 490e6) < 1e6);
        QCOMPARE(changeNamed(waits, "read in t10")->verdict, Verdict::Same);

        const analysis::Comparison calls = compared(contended(1), contended(1, "read", 8));
        QCOMPARE(
            calls.changes.front().sentence,
            "read in t10 takes 6.00 ms longer, nearly all of it in its own computing (median 2.00 ms to 8.00 ms).");
        QCOMPARE(changeNamed(calls, "t10: on a CPU")->verdict, Verdict::Different);
        const TracePtr unrelated =
            test::scriptedTrace(1, {10, 30}, "1 0 run 30; 5 0 waking 10@0; 6 0 run 10; 7 0 sleep 30");
        QVERIFY(compared(contended(1), unrelated).doubts.join(' ').contains("t20, the busiest process before"));
        // The other side may not have recorded that call.
        QVERIFY(!changeNamed(compared(contended(1), contended(1, "write")), "write in t10: rate"));
    }

    void whatASideDidNotRecordIsNotCompared()
    {
        const analysis::Comparison apart = compared(contended(1), test::jvmTrace({test::logOfPauses({5, 5})}));
        QVERIFY(apart.changes.empty());
        QVERIFY(apart.notCompared.contains("Only the side before has the kernel's scheduling events."));

        const std::vector<int> pauses(20, 5);
        const analysis::Comparison logs =
            compared(test::jvmTrace({test::logOfPauses(pauses, false)}), test::jvmTrace({test::logOfPauses(pauses)}));
        QVERIFY(changeNamed(logs, "GC pauses") && !changeNamed(logs, "Other stopped time"));
        QVERIFY(logs.notCompared.contains("Only the side after has every safepoint."));
    }

    void flightRecordingsAreCutToOneThreshold()
    {
        const analysis::Comparison comparison = compared(flightOfWaits("1 ms", 2), flightOfWaits("20 ms", 0));
        const analysis::Change* const waits = changeNamed(comparison, "jdk.JavaMonitorEnter");
        QCOMPARE(waits->sides.before.count, 30);
        QCOMPARE(waits->verdict, Verdict::Same);
    }

    void twoLogsShowTheirPausesAndSettings()
    {
        const analysis::Comparison comparison =
            compared(test::jvmTrace({test::logOfPauses(std::vector(20, 5))}),
                     test::jvmTrace({test::logOfPauses(std::vector(60, 40), true, "2G")}));
        QCOMPARE(changeNamed(comparison, "GC pauses")->verdict, Verdict::Worse);
        QCOMPARE(changeNamed(comparison, "GC pause time")->verdict, Verdict::Worse);
        QCOMPARE(changeNamed(comparison, "Time between collections")->verdict, Verdict::Same);
        QCOMPARE(settingsOf(comparison), "-XX:MaxHeapSize went from 64.0 MiB to 2.0 GiB.");
    }

    void settingsWithTextAreNeverKept()
    {
        const auto jdk8 = [](const QByteArray& flags) {
            return test::jvmTrace(
                {"CommandLine flags: " + flags +
                 " -XX:+PrintGC\n1.000: [GC (Allocation Failure)  900K->100K(2000K), 0.0100000 secs]\n"});
        };
        QCOMPARE(settingsOf(compared(jdk8("-XX:NewRatio=2"),
                                     jdk8("-XX:+AlwaysPreTouch -XX:HeapDumpPath=2024 -XX:NewRatio=3 "
                                          "-XX:OnError=run -XX:Key=1234 /secret -XX:ParallelGCThreads=8"))),
                 "-XX:AlwaysPreTouch went from its default to true. -XX:NewRatio went from 2 to 3. "
                 "-XX:ParallelGCThreads went from its default to 8.");

        const auto flight = [](qint64 threads, const QString& text) {
            test::ScriptedFlight script(1s);
            script.add("jdk.IntFlag", {}, {}, {{"name", QString("ConcGCThreads")}, {"value", threads}});
            script.add("jdk.StringFlag", {}, {}, {{"name", QString("OnError")}, {"value", text}});
            script.add("jdk.LongFlag", {}, {}, {{"name", QString("Disguised")}, {"value", text}});
            return test::jvmTrace({script.bytes()});
        };
        const TracePtr after = flight(4, test::plantedSecret);
        QCOMPARE(after->jvms.at(0)->settings.byName.size(), 1U);
        QCOMPARE(settingsOf(compared(flight(2, "none"), after)), "-XX:ConcGCThreads went from 2 to 4.");
    }

    void stacksAreMatchedByNameAndScaledToRates()
    {
        const auto sampled = [](Duration length, const QList<QStringList>& stacks) {
            test::StackTraceBuilder builder(Trace{.extent = {Time(), Time() + length}, .names = {QString()}});
            for (const QStringList& frames : stacks) {
                builder.sample(SampleSet::Kind::Cpu, SampleSet::Unit::Samples,
                               {builder.at(1ms), 10, ThreadId::Unknown, builder.stack(frames)});
            }
            const TracePtr trace = builder.finish();
            return analysis::ComparedSide{trace, trace->extent};
        };
        const analysis::ComparedSides sides{
            sampled(1s, {{"main", "gone"}, {"main", "A$$Lambda$92+0x00007fddc000b000.1014166943.run"}}),
            sampled(
                2s,
                {{"main", "a;new"}, {"main", "A$$Lambda/0x00007ff30800b000.run"}, {"main", "A$$Lambda$7/4711.run"}})};
        const analysis::StackDifference difference =
            analysis::stackDifference(sides, analysis::sharedMeasures(sides).at(0));
        QCOMPARE(difference.rates.front().total.before, 20);
        QCOMPARE(difference.rates.front().total.after, 15);
        QBuffer folded;
        folded.open(QIODevice::WriteOnly);
        report::writeFoldedDifference(folded, difference, 2s);
        QCOMPARE(folded.data(), "main;gone 20 0\nmain;a\\x3bnew 0 10\nmain;A$$Lambda.run 20 20\n");
    }
};

STALLVIEW_TEST(ComparedChangesTest)
#include "changes_test.moc"
