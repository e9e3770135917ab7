#include "core/analysis/limits.h"
#include "tests/compare/compare_helpers.h"
#include "tests/jvm/scripted_flight.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_registry.h"

using namespace stallview;
using analysis::Limit;

class LimitsTest : public QObject {
    Q_OBJECT

    static QString told(const analysis::LimitResult& result)
    {
        return std::array{"within: ", "cannot tell: ", "past: "}.at(indexOf(result.outcome)) +
               (QStringList(result.sentence) + result.reasons).join(' ');
    }

    static QString checked(const TracePtr& trace, const Limit& limit)
    {
        return told(analysis::checkLimit(test::wholeOf(trace), limit));
    }

    static Limit onSpans(const QString& pattern, Duration length, std::optional<double> quantile = std::nullopt)
    {
        return {Limit::Kind::Span, length, 0, pattern, quantile};
    }

    static Limit onWakeups(const QString& threads, Duration length)
    {
        return {Limit::Kind::Wakeup, length, 0, threads};
    }

    /// With each event switched on at its threshold, a request of 30 ms, and a safepoint of 15 ms.
    static QByteArray flightWith(const std::map<QString, QString>& thresholds, const QString& throttle = "off")
    {
        test::ScriptedFlight flight(10s);
        flight.addThread(7, "worker");
        for (const auto& [event, threshold] : thresholds) {
            flight.set(event, "enabled", "true");
            flight.set(event, "threshold", threshold);
            flight.set(event, "throttle", throttle);
        }
        flight.add("shop.Request", 1s, 30ms, {{"eventThread", 7}});
        if (thresholds.contains("jdk.SafepointBegin"))
            flight.add("jdk.SafepointBegin", 2s, 15ms, {{"safepointId", 1}});
        return flight.bytes();
    }

    static TracePtr opened(const std::map<QString, QByteArray>& files)
    {
        const QTemporaryDir folder;
        for (const auto& [name, content] : files)
            test::writeFile(folder.filePath(name), content);
        return test::load({folder.path()});
    }

#define VERIFY_TOLD(text, outcome, part)                                                                               \
    do {                                                                                                               \
        const QString said = (text);                                                                                   \
        QVERIFY2(said.startsWith(outcome) && said.contains(part), qPrintable(said));                                   \
    } while (false)

private slots:
    void aJvmsLimitsHoldOrAreExplained()
    {
        const TracePtr trace = test::jvmTrace({test::logOfPauses({10, 200, 10, 10})});
        VERIFY_TOLD(checked(trace, {Limit::Kind::Stop, 201ms}), "within", "200 ms");
        VERIFY_TOLD(checked(trace, {Limit::Kind::Stop, 199ms}), "past", "Pause Young (Normal) took 200 ms");
        VERIFY_TOLD(checked(trace, {Limit::Kind::Pause, 199ms}), "past", "G1 Evacuation Pause");
        VERIFY_TOLD(checked(trace, {Limit::Kind::Throughput, {}, 0.94}), "within", "94.3 %");
        VERIFY_TOLD(checked(trace, {Limit::Kind::Throughput, {}, 0.95}), "past", "GC pauses took 230 ms");
        VERIFY_TOLD(checked(trace, {Limit::Kind::AllocationStalls}), "within", "no allocation stall");
        // A range that cuts a stop does not shorten it.
        const Time inStop = trace->jvms[0]->stops[1].range.begin + 1ms;
        VERIFY_TOLD(told(analysis::checkLimit({trace, {trace->extent.begin, inStop}}, {Limit::Kind::Stop, 99ms})),
                    "past", "200 ms");
    }

    void aGoodJvmDoesNotMakeUpForABadOne()
    {
        const TracePtr trace = test::jvmTrace({test::logOfPauses(std::vector(50, 1)), test::logOfPauses({500, 500})});
        QCOMPARE(trace->jvms.size(), 2U);
        VERIFY_TOLD(checked(trace, {Limit::Kind::Throughput, {}, 0.9}), "past", "gc.log.1");
    }

    void allocationStallsAreCountedAndTimed()
    {
        const TracePtr trace = test::jvmTrace({"[0.001s][info][gc] Using The Z Garbage Collector\n"
                                               "[1.000s][info][gc] Allocation Stall (loader) 40.000ms\n"
                                               "[2.000s][info][gc] Allocation Stall (main) 5.000ms\n"});
        VERIFY_TOLD(checked(trace, {Limit::Kind::AllocationStall, 39ms}), "past", "loader waited 40.0 ms");
        VERIFY_TOLD(checked(trace, {Limit::Kind::AllocationStall, 40ms}), "within", "");
        VERIFY_TOLD(checked(trace, {Limit::Kind::AllocationStalls, {}, 1}), "past", "2 allocation stalls");
        VERIFY_TOLD(checked(trace, {Limit::Kind::AllocationStalls, {}, 2}), "within", "");
        const TracePtr unsaid = test::jvmTrace({"[0.001s][info][gc] Using Shenandoah\n"
                                                "[1.000s][info][gc] GC(0) Pause Init Mark 0.100ms\n"});
        VERIFY_TOLD(checked(unsaid, {Limit::Kind::AllocationStalls}), "cannot tell", "do not record");
    }

    void nothingOfAJvmPassesWithoutOne()
    {
        using enum Limit::Kind;
        const TracePtr trace = test::requestTrace(2, [](int) { return test::ScriptedRequest{1}; });
        for (const Limit::Kind kind : {Stop, Pause, Throughput, GcThroughput, AllocationStall, AllocationStalls})
            VERIFY_TOLD(checked(trace, {kind, 1s}), "cannot tell", "no flight recording or GC log");
        VERIFY_TOLD(checked(trace, onWakeups("worker", 1s)), "cannot tell", "no wake-ups");
        VERIFY_TOLD(told(analysis::checkLimit({trace, {}}, onSpans("*", 1s))), "cannot tell", "range");
    }

    void aLogWithoutSafepointsCanFailAStopButNotPassOne()
    {
        const TracePtr trace = test::jvmTrace({test::logOfPauses({10, 20}, false)});
        VERIFY_TOLD(checked(trace, {Limit::Kind::Stop, 1s}), "cannot tell", "lack safepoints");
        VERIFY_TOLD(checked(trace, {Limit::Kind::Throughput, {}, 0.5}), "cannot tell", "lack safepoints");
        VERIFY_TOLD(checked(trace, {Limit::Kind::Stop, 15ms}), "past", "");
        VERIFY_TOLD(checked(trace, {Limit::Kind::Pause, 1s}), "within", "");
        VERIFY_TOLD(checked(trace, {Limit::Kind::GcThroughput, {}, 0.5}), "within", "");
    }

    void cutDamagedOrSkippedFilesDoNotPass()
    {
        const QByteArray log = test::logOfPauses({10, 20, 10, 10, 10});
        const Limit limit{Limit::Kind::Stop, 1s};
        VERIFY_TOLD(checked(opened({{"gc.log", log}}), limit), "within", "");
        VERIFY_TOLD(checked(opened({{"gc.log", log.chopped(30)}}), limit), "cannot tell", "");
        VERIFY_TOLD(checked(opened({{"gc.log", log}, {"app.jfr", "FLR"}}), limit), "cannot tell", "app.jfr");
        QByteArrayList lines = log.split('\n');
        lines.remove(8, 3);
        VERIFY_TOLD(checked(opened({{"gc.log", lines.join('\n')}}), limit), "cannot tell", "missing");

        const QByteArray flight = flightWith({{"shop.Request", "0 ms"}});
        VERIFY_TOLD(checked(opened({{"app.jfr", flight + flight.first(100)}}), onSpans("shop.*", 1s)), "cannot tell",
                    "app.jfr");
    }

    void aLogThatEndsInAPauseDoesNotPass()
    {
        const QByteArray log = test::logOfPauses({10, 20, 10});
        const qsizetype cut = log.indexOf("[3.010s]");
        VERIFY_TOLD(checked(test::jvmTrace({log.first(cut)}), {Limit::Kind::Stop, 1s}), "cannot tell",
                    "inside a pause");
        VERIFY_TOLD(checked(test::jvmTrace({log.first(cut), log.sliced(cut)}), {Limit::Kind::Stop, 1s}), "within", "");
    }

    void aFlightRecordingPassesOnlyAboveItsThresholds()
    {
        const TracePtr trace = opened({{"app.jfr", flightWith({{"shop.Request", "20 ms"},
                                                               {"shop.Job", "500 ms"},
                                                               {"jdk.FileForce", "20 ms"},
                                                               {"jdk.SafepointBegin", "10 ms"},
                                                               {"jdk.ExecuteVMOperation", "10 ms"}})}});
        VERIFY_TOLD(checked(trace, onSpans("shop.Request", 40ms)), "within", "");
        VERIFY_TOLD(checked(trace, onSpans("shop.Request", 10ms)), "past", "");
        VERIFY_TOLD(checked(trace, onSpans("shop.Request", 10ms, 0.5)), "cannot tell", "under 20.0 ms");
        VERIFY_TOLD(checked(trace, onSpans("shop.*", 40ms)), "cannot tell", "shop.Job under 500 ms");
        VERIFY_TOLD(checked(trace, onSpans("shop.Job", 1s)), "cannot tell", "No span matches");
        VERIFY_TOLD(checked(trace, onSpans("jdk.FileForce", 20ms)), "within", "");
        VERIFY_TOLD(checked(trace, onSpans("jdk.FileForce", 10ms)), "cannot tell", "under 20.0 ms");
        VERIFY_TOLD(checked(trace, onSpans("jdk.JavaMonitorEnter", 1s)), "cannot tell", "not switched on");
        VERIFY_TOLD(checked(trace, {Limit::Kind::Stop, 50ms}), "within", "");
        VERIFY_TOLD(checked(trace, {Limit::Kind::Stop, 18ms}), "cannot tell", "thresholds");
        VERIFY_TOLD(
            checked(opened({{"app.jfr", flightWith({{"shop.Request", "0 ms"}}, "10/s")}}), onSpans("shop.*", 1s)),
            "cannot tell", "only a sample");
        VERIFY_TOLD(checked(opened({{"app.jfr", flightWith({})}}), {Limit::Kind::Stop, 1s}), "cannot tell", "no stops");
    }

    void aSpansPercentileIsByNearestRank()
    {
        const TracePtr trace = test::requestTrace(100, [](int i) { return test::ScriptedRequest{i + 1.0}; });
        VERIFY_TOLD(checked(trace, onSpans("req*", 100ms)), "within", "");
        VERIFY_TOLD(checked(trace, onSpans("req*", 99ms)), "past", "request took 100 ms");
        VERIFY_TOLD(checked(trace, onSpans("req*", 99ms, 0.99)), "within", "p99");
        VERIFY_TOLD(checked(trace, onSpans("req*", 89ms, 0.9)), "past", "request took 90.0 ms");
        VERIFY_TOLD(checked(trace, onSpans("req*", 1s, 0.999)), "cannot tell", "at least 1,000 cases");
        VERIFY_TOLD(checked(trace, onSpans("reqest", 1s)), "cannot tell", "No span matches");
    }

    void unfinishedSpansMayBeOfAnyLength()
    {
        for (const Span::Ends ends : {Span::Ends::BeginMissing, Span::Ends::EndMissing}) {
            const TracePtr trace = test::requestTrace(20, [&](int i) {
                return test::ScriptedRequest{i == 19 ? 50.0 : 1.0, {}, i == 19 ? ends : Span::Ends::Whole};
            });
            VERIFY_TOLD(checked(trace, onSpans("*", 60ms)), "cannot tell", "not in the recording");
            VERIFY_TOLD(checked(trace, onSpans("*", 40ms)), "past", "");
            VERIFY_TOLD(checked(trace, onSpans("*", 60ms, 0.9)), "within", "");
            VERIFY_TOLD(told(analysis::checkLimit({trace, {trace->extent.begin, trace->extent.begin + 19s}},
                                                  onSpans("*", 60ms))),
                        "within", "");
        }
    }

    void wakeUpsAreOfTheNamedThreads()
    {
        const QString script = "1 0 run 20; 10 0 waking 10@0; 40 0 run 10; 41 0 sleep 20;";
        const TracePtr trace = test::scriptedTrace(1, {10, 20, 30}, script);
        VERIFY_TOLD(checked(trace, onWakeups("t10", 30ms)), "within", "");
        VERIFY_TOLD(checked(trace, onWakeups("t10", 29ms)), "past", "held by t20");
        VERIFY_TOLD(checked(trace, onWakeups("t10,t30", 1s)), "cannot tell", "t30");
        VERIFY_TOLD(checked(trace, onWakeups("nobody", 1s)), "cannot tell", "nobody");

        const TracePtr starved = test::scriptedTrace(1, {10, 20}, script + "900 0 waking 10@0");
        VERIFY_TOLD(checked(starved, onWakeups("t10", 50ms)), "past", "");
        VERIFY_TOLD(checked(starved, onWakeups("t10", 500ms)), "cannot tell", "not in the recording");
    }

    void lostEventsCountWhereverTheyLieInTheRange()
    {
        QString script = "1 0 run 20; 100 0 loss 150; 700 0 loss 750;";
        for (const int at : {200, 400, 800})
            script += QString("%1 0 waking 10@0; %2 0 run 10; %3 0 sleep 20;").arg(at).arg(at + 1).arg(at + 2);
        const TracePtr trace = test::scriptedTrace(1, {10, 20}, script);
        const auto during = [&](Duration from, Duration to) {
            const TimeRange range{trace->extent.begin + from, trace->extent.begin + to};
            return told(analysis::checkLimit({trace, range}, onWakeups("t10", 1s)));
        };
        VERIFY_TOLD(during(0ms, 500ms), "cannot tell", "discarded");
        VERIFY_TOLD(during(300ms, 900ms), "cannot tell", "discarded");
        VERIFY_TOLD(during(300ms, 500ms), "within", "");
    }

    void aBaselinePassesOnlyWhatWasCompared()
    {
        const auto run = [](int count, double millis, const QString& lastKind = "a") {
            return test::requestTrace(count, [&](int i) {
                return test::ScriptedRequest{millis, i % 2 ? lastKind : "a"};
            });
        };
        const auto against = [](const TracePtr& baseline, const TracePtr& trace) {
            return told(analysis::checkAgainstBaseline(test::compared(baseline, trace)));
        };
        const TracePtr baseline = run(100, 10, "b");
        VERIFY_TOLD(against(baseline, run(100, 10, "b")), "within", "");
        VERIFY_TOLD(against(baseline, run(100, 5, "b")), "within", "got better");
        VERIFY_TOLD(against(baseline, run(100, 20, "b")), "past", "takes 10.0 ms longer");
        VERIFY_TOLD(against(baseline, run(3, 10, "b")), "cannot tell", "too few cases");
        VERIFY_TOLD(against(baseline, run(100, 10)), "cannot tell", "kind=b");
        VERIFY_TOLD(against(baseline, test::jvmTrace({test::logOfPauses({5})})), "cannot tell", "Only the side before");

        auto lossy = std::make_shared<Trace>(*baseline);
        lossy->diagnostics.push_back({Diagnostic::Kind::Lost, "Events were lost."});
        VERIFY_TOLD(against(baseline, lossy), "cannot tell", "Events were lost.");
        VERIFY_TOLD(against(lossy, baseline), "cannot tell", "Events were lost.");

        const TracePtr hung = test::requestTrace(101, [](int i) {
            return i < 100 ? test::ScriptedRequest{10, i % 2 ? "b" : "a"}
                           : test::ScriptedRequest{900, "a", Span::Ends::EndMissing};
        });
        VERIFY_TOLD(against(baseline, hung), "cannot tell", "Unfinished");
    }
};

STALLVIEW_TEST(LimitsTest)
#include "limits_test.moc"
