#include "core/report/pause_text.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QRegularExpression>
#include <QTemporaryDir>

using namespace stallview;

class PauseCausesTest : public QObject {
    Q_OBJECT

    struct Setting {
        int cpus = 4;
        int reachingMs = 0;
        bool hasVmThread = true;
        ClockFit clock{.method = ClockFit::Method::Threads};
        int endMs = 200;
    };

    /// Thread 10 is the VM thread, 11 to 14 are GC workers and 15 to 17 the application; 20, 21 and 30 are of other
    /// processes. The stop begins at 100 ms.
    static Trace stopIn(const QString& script, const Setting& setting)
    {
        Trace trace = *test::scriptedTrace(setting.cpus, {10, 11, 12, 13, 14, 15, 16, 17, 20, 21, 30}, script);
        Jvm jvm;
        jvm.clock = setting.clock;
        jvm.extent = trace.extent;
        for (int tid = 10; tid <= 17; ++tid) {
            const JvmRole role = tid == 10 && setting.hasVmThread ? JvmRole::VmThread
                                 : tid >= 11 && tid <= 14         ? JvmRole::GcWorker
                                                                  : JvmRole::Application;
            jvm.threads.push_back({.role = role, .kernelThread = test::threadWithTid(trace, tid)});
        }
        const TimeRange range{trace.extent.begin + 100ms, trace.extent.begin + setting.endMs * 1ms};
        jvm.pauses = {{range, 1, "Pause"}};
        jvm.stops = {{.range = range, .timeToSafepoint = setting.reachingMs * 1ms, .pauseCount = 1}};
        trace.jvms = {std::make_shared<Jvm>(std::move(jvm))};
        return trace;
    }

    /// "cpu-contention 70 t20": the cause, its share in per cent, and the culprit.
    static QString verdictIn(const Trace& trace)
    {
        const analysis::StopCause stop = analysis::stopCauses(trace, trace.extent).at(0);
        if (std::abs(std::accumulate(stop.shares.begin(), stop.shares.end(), -1.0)) > 1e-9)
            return "the shares do not add up";
        return QStringList{report::causeName(stop.cause), QString::number(qRound(stop.share(stop.cause) * 100)),
                           report::culpritName(trace, stop)}
            .join(' ')
            .trimmed();
    }

    static QString sentenceIn(const Trace& trace)
    {
        return report::explanationOf(trace, analysis::stopCauses(trace, trace.extent).at(0));
    }

    static QString verdict(const QString& script) { return verdictIn(stopIn(script, {})); }
    static QString verdict(const QString& script, const Setting& setting) { return verdictIn(stopIn(script, setting)); }

    const QString m_leaderRuns = "90 0 tick 10@0; 90 0 run 10;";

private slots:
    void aSerialCollectorWorksAlone()
    {
        QCOMPARE(verdict(m_leaderRuns + "50 1 tick 20@1; 50 1 run 20"), "gc-work 100");
    }

    void unusedWorkersDoNotCount()
    {
        QCOMPARE(verdict(m_leaderRuns + "100 0 wake 11@1; 100 1 run 11; 100 0 sleep; 200 1 wake 10@0; 200 0 run 10"),
                 "gc-work 100");
    }

    void aLittleWaitingIsNormal()
    {
        QCOMPARE(verdict(m_leaderRuns + "120 0 tick 20@0; 120 0 run 20; 130 0 sleep 10"), "gc-work 90");
    }

    void anotherProcessHoldsTheCpu()
    {
        const Trace trace = stopIn(m_leaderRuns + "110 0 tick 20@0; 110 0 tick 21@0; 110 0 tick 30@0; 110 0 run 20;"
                                                  "135 0 sleep 21; 155 0 sleep 30; 185 0 sleep 10",
                                   {});
        QCOMPARE(verdictIn(trace), "cpu-contention 75 t20");
        const analysis::StopCause stop = analysis::stopCauses(trace, trace.extent).at(0);
        QCOMPARE(report::explanationOf(trace, stop),
                 "t10 waited for a CPU for 75 % of this 100 ms pause; t20 (pid 20) held it for 60 % of that time.");
        QCOMPARE(stop.outsiders, (std::vector{test::threadWithTid(trace, 20), test::threadWithTid(trace, 21)}));
        const analysis::StopThread leader = analysis::stopThreads(trace, stop).at(0);
        QCOMPARE(leader.time[State::WaitCpu], 75ms);
        QCOMPARE(report::holdUpsOf(trace, *stop.stop, leader).value(0), "t30 (pid 30) held the CPU for 30.0 ms");
    }

    void processesOfOneNameCountTogether()
    {
        Trace trace = stopIn(m_leaderRuns + "110 0 tick 20@0; 110 0 tick 21@0; 110 0 tick 30@0; 110 0 run 20;"
                                            "135 0 sleep 21; 155 0 sleep 30; 185 0 sleep 10",
                             {});
        for (const int tid : {20, 21}) {
            Thread& thread = trace.threads[indexOf(test::threadWithTid(trace, tid))];
            thread.pid = thread.tid;
        }
        QCOMPARE(verdictIn(trace), "cpu-contention 75 t30");
        for (const int tid : {20, 21})
            trace.threads[indexOf(test::threadWithTid(trace, tid))].name = "cc1";
        QCOMPARE(report::explanationOf(trace, analysis::stopCauses(trace, trace.extent).at(0)),
                 "t10 waited for a CPU for 75 % of this 100 ms pause; cc1 (pid 20) and 1 more of that name held it for "
                 "60 % of that time.");
    }

    void oneLateWorkerHoldsUpAll()
    {
        QCOMPARE(verdict(m_leaderRuns +
                         "50 2 tick 20@2; 50 2 run 20; 100 0 wake 11@1; 100 0 wake 12@2; 100 1 run 11; 100 0 sleep;"
                         "120 1 sleep; 190 2 run 12; 200 2 wake 10@0; 200 0 run 10"),
                 "cpu-contention 80 t20");
    }

    void aWorkerThatNobodyAwaitsDoesNotCount()
    {
        QCOMPARE(verdict(m_leaderRuns + "50 2 tick 20@2; 50 2 run 20; 100 0 wake 12@2"), "gc-work 100");
    }

    void workersShareACpu()
    {
        const QString stacked =
            m_leaderRuns + "100 0 wake 11@0; 100 0 wake 12@0; 100 0 wake 13@0; 100 0 wake 14@0;"
                           "100 0 sleep 11; 130 0 run 12; 155 0 run 13; 180 0 run 14; 200 0 wake 10@0; 200 0 sleep 10;";
        QCOMPARE(verdict(stacked), "stacked-workers 75 t11");
        QCOMPARE(verdict(stacked, {.cpus = 2}), "stacked-workers 50 t11");
        QCOMPARE(verdict(stacked, {.cpus = 1}), "gc-work 100");
        QCOMPARE(verdict(stacked + "50 1 tick 20@1; 50 1 run 20", {.cpus = 2}), "cpu-contention 50 t20");
    }

    void aRunnableThreadGivesWayToIdle()
    {
        QCOMPARE(verdict(m_leaderRuns + "110 0 run 0; 130 0 tick 20@0; 130 0 run 20; 180 0 sleep; 190 0 run 10"),
                 "throttled 80");
        QCOMPARE(verdict(m_leaderRuns + "110 0 wake 11@1; 110 0 sleep; 190 1 run 11; 200 1 wake 10@0"), "throttled 80");
    }

    void wakingAnIdleCpuIsNoThrottling()
    {
        QCOMPARE(verdict(m_leaderRuns + "101 0 wake 11@1; 101 0 sleep; 109 1 run 11; 110 1 wake 10@0", {.endMs = 110}),
                 "gc-work 20");
    }

    void theLeaderBlocks()
    {
        const QString writes = m_leaderRuns + "110 0 syscall_entry_write fd=4;";
        QCOMPARE(verdict(writes + "110 0 io; 180 0 tick 10@0; 180 0 run 10"), "blocked 70 write");
        const Trace onPipe =
            stopIn(writes + "50 1 tick 20@1; 50 1 run 20; 110 0 sleep; 180 1 wake 10@0; 181 0 run 10", {});
        QCOMPARE(report::explanationOf(onPipe, analysis::stopCauses(onPipe, onPipe.extent).at(0)),
                 "t10 (tid 10) was blocked in write for 70 % of this 100 ms pause, mostly woken by t20 (tid 20).");
    }

    void aWorkerBlocksOnAPageFault()
    {
        QCOMPARE(
            verdict(
                m_leaderRuns +
                "100 0 wake 11@1; 100 1 run 11; 100 0 sleep; 110 1 io; 190 1 tick 11@1; 190 1 run 11; 200 1 wake 10@0"),
            "blocked 80 t11");
    }

    void theLeaderWaitsForAnotherOfTheJvmsThreads()
    {
        const QString waits = m_leaderRuns + "50 1 tick 15@1; 50 1 run 15; 110 0 sleep; 190 1 wake 10@0; 191 0 run 10;";
        QCOMPARE(verdict(waits), "gc-work 99");
        QCOMPARE(verdict(waits + "120 1 tick 20@1; 120 1 run 20; 180 1 sleep 15"), "cpu-contention 60 t20");
    }

    void interruptsTakeTheCpu()
    {
        QCOMPARE(verdict(m_leaderRuns + "110 0 irq_handler_entry irq=9 name=eth0; 120 0 irq_handler_exit;"
                                        "120 0 irq_softirq_entry vec=3; 180 0 irq_softirq_exit"),
                 "interrupts 70 NET_RX");
        QCOMPARE(
            verdict(
                m_leaderRuns +
                "110 0 tick 30@0; 110 0 run 30; 110 0 irq_softirq_entry vec=3; 180 0 irq_softirq_exit; 180 0 sleep 10"),
            "interrupts 70 NET_RX");
    }

    void aThreadIsLateForTheSafepoint()
    {
        // 16 stops at once, and 17 runs on in native code.
        const QString polls = m_leaderRuns +
                              "50 1 tick 15@1; 50 1 run 15; 50 2 tick 16@2; 50 2 run 16; 50 3 tick 17@3; 50 3 run 17;"
                              "101 0 sleep; 102 2 sleep; 179 1 sleep; 180 0 tick 10@0; 180 0 run 10;";
        QCOMPARE(verdict(polls, {.reachingMs = 80}), "slow-safepoint 80 t15");
        QCOMPARE(verdict(polls + "103 1 sleep", {.reachingMs = 80}), "slow-safepoint 80");
        QCOMPARE(verdict(polls + "105 1 tick 20@1; 105 1 run 20; 175 1 sleep 15", {.reachingMs = 80}),
                 "cpu-contention 70 t20");
    }

    void withoutAVmThreadTheRequesterLeads()
    {
        const QString script = "50 3 tick 15@3; 50 3 run 15; 90 0 tick 16@0; 90 0 run 16; 50 1 tick 20@1; 50 1 run 20; "
                               "100 0 wake 11@1; 150 0 sleep;"
                               "190 1 run 11; 195 1 wake 16@0; 195 0 run 16; 195 1 sleep 20";
        const Trace trace = stopIn(script, {.hasVmThread = false});
        QCOMPARE(verdictIn(trace), "cpu-contention 65 t20");
        QCOMPARE(analysis::stopThreads(trace, analysis::stopCauses(trace, trace.extent).at(0)).at(0).thread,
                 test::threadWithTid(trace, 16));
    }

    void anUnseenMoveIsNoThrottling()
    {
        const QString moves =
            m_leaderRuns + "50 1 tick 20@1; 50 1 run 20; 110 0 tick 30@0; 110 0 run 30; 112 0 sleep; 190 1 run 10;";
        QCOMPARE(verdict(moves + "111 1 sched_migrate_task comm=t10 tid=10 orig_cpu=0 dest_cpu=1"),
                 "cpu-contention 80 t20");
        QCOMPARE(verdict(moves), "unknown 78");
        QVERIFY(sentenceIn(stopIn(moves, {})).contains("record sched_migrate_task"));
        // Woken behind another process, and pulled late by a CPU that was idle all along.
        QCOMPARE(verdict(m_leaderRuns +
                         "50 1 tick 20@1; 50 1 run 20; 110 0 wake 11@1; 110 0 sleep; 190 2 run 11; 200 2 wake 10@0"),
                 "unknown 80");
        QCOMPARE(verdict(m_leaderRuns + "110 0 run 0; 190 1 run 10"), "throttled 80");
    }

    void theJvmAloneTellsOfASlowSafepoint()
    {
        Trace trace = stopIn(m_leaderRuns, {.reachingMs = 96});
        trace.cpus.clear();
        QCOMPARE(verdictIn(trace), "slow-safepoint 96");
        QVERIFY(sentenceIn(trace).startsWith("Reaching the safepoint took 96 % of this 100 ms pause, says the JVM"));
        QCOMPARE(verdict(m_leaderRuns, {.reachingMs = 40, .clock{.method = ClockFit::Method::Unplaced}}),
                 "unknown 100");
        QCOMPARE(verdict(m_leaderRuns + "101 0 loss 300", {.reachingMs = 80}), "slow-safepoint 80");
    }

    void theJvmsCpuTimesAreTold()
    {
        const auto told = [&](GcCpuTimes times, bool hasKernel) {
            Trace trace = stopIn(m_leaderRuns, {.endMs = 900});
            Jvm jvm = *trace.jvms[0];
            jvm.pauses[0].cpuTimes = times;
            trace.jvms = {std::make_shared<Jvm>(std::move(jvm))};
            if (!hasKernel)
                trace.cpus.clear();
            return sentenceIn(trace);
        };
        QVERIFY(told({700ms, 1900ms, 800ms}, true).contains("Sys=1.90 s against User=700 ms"));
        QVERIFY(told({100ms, 0ms, 800ms}, false).contains("User=100 ms and Sys=0 in Real=800 ms"));
        QVERIFY(!told({100ms, 350ms, 800ms}, true).contains("reports"));
        QVERIFY(!told({2s, 200ms, 800ms}, false).contains("reports"));
        QVERIFY(!told({0ms, 200ms, 100ms}, false).contains("reports"));
    }

    void whatIsNoListedStopIsNamed()
    {
        const auto noteOn = [](Jvm jvm) {
            jvm.name = "app";
            Trace trace;
            trace.jvms = {std::make_shared<Jvm>(std::move(jvm))};
            return report::unlistedPausesNote(trace);
        };
        Jvm jvm;
        QCOMPARE(noteOn(jvm), "The pauses of app were not recorded.");
        jvm.recorded.pauses = true;
        QCOMPARE(noteOn(jvm), "");
        jvm.recorded.isIncomplete = true;
        jvm.allocationStalls.emplace_back();
        QVERIFY(noteOn(jvm).contains("may be missing") && noteOn(jvm).contains("stalled threads"));
    }

    void aSentenceAccountsForItsLegend()
    {
        const Trace late =
            stopIn(m_leaderRuns + "50 1 tick 15@1; 50 1 run 15; 101 0 sleep; 120 1 irq_handler_entry irq=9 name=eth0; "
                                  "125 1 irq_handler_exit; 179 1 sleep; 180 0 tick 10@0; 180 0 run 10",
                   {.reachingMs = 80});
        QCOMPARE(verdictIn(late), "slow-safepoint 75 t15");
        QVERIFY(sentenceIn(late).contains("80 % of this 100 ms pause (75 % without"));
        const Trace twice = stopIn(m_leaderRuns + "105 0 io; 115 0 tick 10@0; 115 0 run 10; 120 0 syscall_entry_write "
                                                  "fd=4; 120 0 io; 180 0 tick 10@0; 180 0 run 10",
                                   {});
        QVERIFY(sentenceIn(twice).contains("60 % of this 100 ms pause (70 % with other"));
    }

    void theThreadsPartsAddUpToTheCause()
    {
        const TracePtr trace = test::load({test::recording("jvm-g1")});
        const auto stops = analysis::stopCauses(*trace, trace->extent);
        QVERIFY(!stops.empty());
        for (const analysis::StopCause& stop : stops) {
            double sum = 0;
            for (const analysis::StopThread& thread : analysis::stopThreads(*trace, stop))
                sum += thread.causeShare.value_or(0);
            QVERIFY(std::abs(sum - (stop.unknownReason == analysis::UnknownReason::None ? stop.share(stop.cause) : 0)) <
                    0.01);
        }
    }

    void withoutEvidenceTheCauseIsUnknown()
    {
        QCOMPARE(verdict(m_leaderRuns + "150 0 loss 300"), "unknown 50");
        QCOMPARE(verdict(m_leaderRuns +
                         "100 0 wake 11@1; 100 0 wake 12@2; 100 1 run 11; 100 2 run 12; 100 0 sleep; 170 2 loss 190;"
                         "200 1 wake 10@0; 200 0 run 10"),
                 "unknown 30");
        QCOMPARE(verdict("90 0 run 10; 110 0 sleep; 190 0 run 10"), "unknown 80");
        QCOMPARE(verdict(m_leaderRuns, {.endMs = 1900}), "unknown 50");
        QCOMPARE(verdict(m_leaderRuns, {.clock{.method = ClockFit::Method::Unplaced}}), "unknown 100");
        QCOMPARE(verdict(m_leaderRuns, {.clock{.method = ClockFit::Method::WallClock, .uncertainty = 60ms}}),
                 "unknown 100");
        QCOMPARE(verdict(m_leaderRuns, {.endMs = 100}), "unknown 100");
    }

    void findsWhatWasPlanted_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QStringList>("files");
        QTest::addColumn<QString>("expected");
        for (const auto& [name, expected] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"cause-none", "^gc-work  "},
                 {"cause-io", "^blocked write VM Thread .* /mnt/log/gc.log .* jbd2/vde-8"},
                 {"cause-quota", "^throttled  .* inferred"},
                 {"cause-safepoint", R"(^slow-safepoint stock-audit .*\(tid 323\))"},
                 {"cause-stacked", "^stacked-workers GC Thread#"},
                 {"jvm-g1", R"(^cpu-contention noisy-neighbor .*\(pid 264\))"}}) {
            for (const QStringList& files :
                 {QStringList{"app.jfr"}, QStringList{"gc.log"}, QStringList{"app.jfr", "gc.log"}})
                QTest::addRow("%s, %s", name, qPrintable(files.join('+'))) << name << files << expected;
        }
    }

    void findsWhatWasPlanted()
    {
        QFETCH(QString, name);
        QFETCH(QStringList, files);
        QFETCH(QString, expected);
        const QString source = test::recording(name);
        SKIP_WITHOUT(source);
        const QTemporaryDir folder;
        test::copyFolder(source + "/kernel", folder.filePath("kernel"));
        for (const QString& file : files)
            QVERIFY(QFile::copy(source + '/' + file, folder.filePath(file)));
        const TracePtr trace = test::load({folder.path()});
        QCOMPARE(trace->jvms.at(0)->files.size(), files.size());
        const analysis::StopCause longest = analysis::stopCauses(*trace, trace->extent).at(0);
        const QString told = report::causeName(longest.cause) + ' ' + report::culpritName(*trace, longest) + ' ' +
                             report::explanationOf(*trace, longest);
        QVERIFY2(told.contains(QRegularExpression(expected)), qPrintable(told));
    }

    void blamesTheNeighborOnlyWhileItBurns()
    {
        const TracePtr trace = test::load({test::recording("jvm-g1")});
        // From the recording's truth.txt.
        const TimeRange burning{timeFromNs(1'798'896'298'146'574'670), timeFromNs(1'798'896'302'178'565'672)};
        int blamed = 0;
        for (const analysis::StopCause& stop : analysis::stopCauses(*trace, trace->extent)) {
            const bool isBlamed = report::culpritName(*trace, stop) == "noisy-neighbor";
            // In one short stop meanwhile, the VM thread queues behind a compiler thread instead.
            const bool isHeldByCompiler =
                report::culpritName(*trace, stop) == "C1 CompilerThread0" && stop.stop->pauseCount == 0;
            QCOMPARE(isBlamed, stop.stop->range.overlaps(burning) && !isHeldByCompiler);
            blamed += isBlamed ? 1 : 0;
        }
        QCOMPARE(blamed, 4);
    }
};

STALLVIEW_TEST(PauseCausesTest)
#include "pause_causes_test.moc"
