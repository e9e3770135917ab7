#include "core/analysis/heap_streams.h"
#include "core/analysis/jvm_series.h"
#include "tests/jvm/jvm_helpers.h"
#include "tests/support/test_registry.h"

#include <QRandomGenerator>

#include <set>

using namespace stallview;
using namespace stallview::test;

class JvmAnalysesTest : public QObject {
    Q_OBJECT

    const Trace m_sample = withJvmFiles({recording("jvm-g1") + "/app.jfr"});

private slots:
    void rangesAgreeWithBruteForce()
    {
        const Jvm& jvm = *m_sample.jvms.front();
        QVERIFY(!jvm.pauses.empty() && !jvm.compilations.empty());
        QRandomGenerator random(5);
        const auto anyTime = [&] {
            return jvm.extent.begin + Duration(random.bounded(static_cast<qint64>(jvm.extent.length().count())));
        };
        for (int round = 0; round < 200; ++round) {
            const Time one = anyTime();
            const Time other = anyTime();
            const analysis::JvmScope scope{&jvm, {std::min(one, other), std::max(one, other)}};
            std::size_t pauses = 0;
            Duration paused{};
            for (const GcPause& pause : jvm.pauses) {
                pauses += pause.range.overlaps(scope.range) ? 1 : 0;
                paused += pause.range.clippedTo(scope.range).length();
            }
            Duration compiling{};
            for (const Compilation& compilation : jvm.compilations)
                compiling += compilation.range.clippedTo(scope.range).length();

            const analysis::GcSummary gc = analysis::summariseGc({&scope, 1});
            QCOMPARE(gc.pauseLengths.size(), pauses);
            QCOMPARE(nsOf(gc.pauseTotal), paused.count());
            QCOMPARE(gc.throughput, 1 - toSeconds(paused) / toSeconds(scope.range.length()));
            std::int64_t stops =
                std::ranges::count_if(jvm.stops, [&](const JvmStop& stop) { return stop.range.overlaps(scope.range); });
            for (const analysis::StopBin& bin : analysis::stopHistogram(scope))
                stops -= bin.stops;
            QCOMPARE(stops, 0);
            for (const analysis::CompileBin& bin : analysis::compileActivity(scope, {}, 7))
                compiling -= bin.timeByTier[0] + bin.timeByTier[1];
            QCOMPARE(compiling, 0ns);
        }
    }

    void thinnedChartKeepsTheLongestStop()
    {
        const analysis::JvmScope scope{m_sample.jvms.front().get(), m_sample.extent};
        const std::vector<const JvmStop*> kept = analysis::longestGcStops(scope, 4);
        QVERIFY(kept.size() <= 4);
        QVERIFY(std::any_of(kept.begin(), kept.end(),
                            [&](const JvmStop* stop) { return stop->range.length() == gcOf(m_sample).longestStop; }));
    }

    void ratesAndPercentiles()
    {
        const analysis::GcSummary gc =
            gcOf(withJvmContents({"[1.010s] GC(0) Pause Young (Normal) (x) 30M->10M(64M) 10.000ms\n"
                                  "[3.030s] GC(1) Pause Young (Normal) (x) 50M->20M(64M) 20.000ms\n"
                                  "[4.070s] GC(2) Pause Full (x) 40M->5M(64M) 40.000ms\n"}));
        QCOMPARE(gc.allocationRate, 20.0 * (1 << 20));
        QCOMPARE(nsOf(gc.pausePercentile(0.5)), 20'000'000);
        QCOMPARE(nsOf(gc.pausePercentile(0.99)), 40'000'000);
        QCOMPARE(gc.globalCollections, 1);
        QVERIFY(!gc.statistics.value(GcStatistic::DerivedIdleTime));
    }

    void derivedIdleTimeIsWhatTheWorkersDidNotWork()
    {
        const Jvm& jvm = *m_sample.jvms.front();
        const Collection& young = jvm.collections.front();
        std::set<JvmThreadId> workers;
        std::vector<WorkerPhase> phases;
        TimeRange parallel;
        for (const WorkerPhase& phase : jvm.workerPhases) {
            if (phase.gcId == young.gcId && jvm.thread(phase.thread)->name.startsWith("GC Thread#")) {
                workers.insert(phase.thread);
                parallel = parallel.united(phase.range);
                phases.push_back(phase);
            }
        }
        constexpr Duration step = 5us;
        Duration idle{};
        for (Time time = parallel.begin; time < parallel.end; time += step) {
            std::set<JvmThreadId> working;
            for (const WorkerPhase& phase : phases) {
                if (phase.range.contains(time) && jvm.text(phase.name) != "Termination")
                    working.insert(phase.thread);
            }
            idle += step * static_cast<int>(workers.size() - working.size());
        }
        const Duration derived(young.statistics.value(GcStatistic::DerivedIdleTime).value_or(0));
        QVERIFY(derived > 1ms && std::chrono::abs(derived - idle) < derived / 100);
    }

    void replayedRegionsMatchTheNextSnapshot_data()
    {
        QTest::addColumn<QString>("path");
        QTest::newRow("jvm-g1") << recording("jvm-g1") + "/app.jfr";
        for (const QString name : {"jdk11-g1-regions", "jdk17-shenandoah-regions", "jdk25-g1-regions-multichunk"})
            QTest::addRow("%s", qPrintable(name)) << jvmReference("recorded/jfr/" + name + ".jfr");
    }
    void replayedRegionsMatchTheNextSnapshot()
    {
        QFETCH(QString, path);
        SKIP_WITHOUT(path);
        const Trace trace = withJvmFiles({path});
        const Jvm& jvm = *trace.jvms.front();
        const analysis::HeapRegions regions(jvm);
        int compared = 0;
        for (const RegionEvent& event : jvm.regionEvents) {
            const analysis::HeapTile::Value before = regions.tileAt(event.region, event.time - 1ns).type;
            if (event.isSnapshot && before) {
                QCOMPARE(regions.types().value(*before), jvm.text(event.type.name));
                ++compared;
            }
        }
        QVERIFY(compared >= 64);
    }

    void logRegionsAddUpToTheHeapAfterEachPause_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("JDK 11") << "jdk11-g1-regions";
        QTest::newRow("JDK 25") << "jdk25-g1-region-trace";
    }
    void logRegionsAddUpToTheHeapAfterEachPause()
    {
        QFETCH(QString, name);
        SKIP_WITHOUT(jvmReference("recorded"));
        const Trace trace = withJvmFiles({jvmReference("recorded/gc-logs/" + name + ".gc.log")});
        const Jvm& jvm = *trace.jvms.front();
        const analysis::HeapRegions regions(jvm);
        int compared = 0;
        for (const analysis::HeapStep& step : analysis::heapSteps(jvm, jvm.extent)) {
            if (!step.isAfter || step.collection->kind.startsWith("Concurrent"))
                continue;
            ++compared;
            std::int64_t used = 0;
            std::int64_t unknown = 0;
            for (const analysis::HeapTile& tile : regions.tilesAt(step.time)) {
                // Regions that are taken within the same millisecond count as taken during the pause.
                if (regions.types().value(tile.type.value_or(-1)) != "Eden")
                    (tile.used ? used : unknown) += tile.used.value_or(regions.regionBytes());
            }
            // The log rounds down to megabytes.
            const std::int64_t logged = step.collection->usedAfter.value_or(0);
            QVERIFY2(used <= logged + (2 << 20) && used + unknown >= logged - (1 << 20),
                     qPrintable(QString("GC %1: %2").arg(step.collection->gcId.value_or(-1)).arg(used >> 20)));
        }
        QVERIFY(compared > 0);
    }

    void everyPresentationHasAStream()
    {
        using Kind = analysis::TileLook::Kind;
        const std::vector<analysis::HeapStream> streams =
            analysis::heapStreams(analysis::HeapRegions(*m_sample.jvms.front()));
        const analysis::HeapTile half{0, 512 << 10, 1 << 20, 4, 16};
        const analysis::HeapTile fresh{0, 0, 0, 8, 0};
        QStringList texts;
        std::vector<Kind> kinds;
        std::set<analysis::HeapStream::Presentation> presentations;
        for (const analysis::HeapStream& stream : streams) {
            const analysis::StreamReading reading(stream, {half, fresh, {}});
            texts << reading.text(half) + '|' + reading.text(fresh);
            kinds.push_back(reading.look(fresh).kind);
            presentations.insert(stream.presentation);
            QVERIFY(reading.look({}).kind == Kind::Unknown);
        }
        QCOMPARE(presentations.size(), 6U);
        QCOMPARE(texts, QStringList({"ClosedArchive|ClosedArchive", "512.0 KiB (50.0 %)|0 bytes (0.0 %)", "15+|0",
                                     "4|8", "1.0 MiB|0 bytes", "512.0 KiB (50.0 %)|0 bytes (N/A)"}));
        QVERIFY(kinds ==
                std::vector({Kind::Named, Kind::Outline, Kind::Shaded, Kind::Shaded, Kind::Shaded, Kind::Outline}));
        QCOMPARE(analysis::StreamReading(streams[3], {half, fresh}).look(half).shade, 0.5F);
    }
};

STALLVIEW_TEST(JvmAnalysesTest)
#include "analyses_test.moc"
