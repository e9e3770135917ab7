#include "core/jvm/lanes/jvm_lanes.h"
#include "core/model/lane_set_builder.h"
#include "core/model/memory_store.h"
#include "tests/support/synthetic_trace.h"
#include "tests/support/test_registry.h"
#include "tests/ui/row_helpers.h"
#include "ui/row_items.h"
#include "ui/timeline/inspection.h"
#include "ui/timeline/lane_pixels.h"
#include "ui/timeline/navigation.h"
#include "ui/timeline/picture.h"
#include "ui/timeline/row_shape.h"

#include <QTextDocument>

namespace stallview::ui {
namespace {

/// A small synthetic trace with the lanes that `write` adds.
TracePtr traceWithLanes(const std::function<void(Trace&, LaneSetBuilder&)>& write)
{
    Trace trace = test::syntheticTrace({.cpus = 1, .threads = 2, .threadsPerProcess = 1});
    const auto store = std::make_shared<MemoryStore>();
    trace.storage.push_back(store);
    LaneSetBuilder lanes(*store);
    write(trace, lanes);
    lanes.appendTo(trace, Taking::Final);
    return std::make_shared<const Trace>(std::move(trace));
}

float topOf(const PixelRun& run)
{
    float top = 0;
    for (const PixelRun::Layer& layer : std::span(run.layers).first(run.layerCount))
        top += layer.height;
    return top;
}

} // namespace

class LaneRowsTest : public QObject {
    Q_OBJECT

private slots:
    void aCounterShowsEverySpike()
    {
        MemoryStore store;
        CounterLaneBuilder builder({.shape = CounterStyle::Shape::Lines}, store);
        for (int i = 0; i < 300'000; ++i)
            builder.set(Time(i * 1ms), i % 100'000 == 50'123 ? 3800 : 100 + i % 2 * 200);
        const Buckets buckets = TimeScale({Time(), Time(300s)}, Time(), 0, 600, 1).buckets();
        std::vector<int> spikes;
        for (const PixelRun& run : counterRuns(builder.take(Taking::Final), buckets, Theme::light(), 0)) {
            QVERIFY(std::abs(run.layers[0].height - 100.0 / 3800) < 1e-6);
            if (topOf(run) > 0.999)
                spikes.push_back(run.firstColumn);
            else
                QVERIFY(std::abs(topOf(run) - 300.0 / 3800) < 1e-6);
        }
        QCOMPARE(spikes, (std::vector{100, 300, 500}));
    }

    void aLongSpanStandsOutAmongAMillionShortOnes()
    {
        MemoryStore store;
        SpanLaneBuilder builder(store);
        Time time;
        for (int i = 0; i < 1'000'000; ++i) {
            const Duration length = i == 500'400 ? 6s : 40ms;
            builder.add({{time, time + length}, NameId::None, Category::GcPause});
            time += length + 40ms;
        }
        const SpanLane lane = builder.take(Taking::Final);
        const Buckets buckets = TimeScale({Time(), time}, Time(), 0, 1000, 1).buckets();
        std::vector<int> tall;
        for (const PixelRun& run : spanRuns(spanTotals(lane.levels, buckets), buckets, Theme::light())) {
            // The short ones cover half of the time.
            if (topOf(run) > 0.51)
                tall.push_back(run.firstColumn);
        }
        QCOMPARE(tall, std::vector{500});
    }

    void lanesStandUnderTheirOwnersAndFold()
    {
        ViewState view;
        view.setTrace(traceWithLanes([](Trace& trace, LaneSetBuilder& lanes) {
            const Time begin = trace.extent.begin;
            SpanLaneBuilder& calls =
                lanes.addSpans({.key = "a", .title = "Calls", .thread = ThreadId{0}, .levelsShown = 2});
            for (int depth = 0; depth < 5; ++depth)
                calls.add({{begin + depth * 1us, begin + 1ms - depth * 1us}, NameId{1}});
            const LaneGroupId disks = lanes.addGroup({.key = "disks", .title = "Disks", .host = HostId{0}});
            lanes.addCounter({.key = "b", .title = "Queue", .group = disks}, {}).set(begin, 3);
            trace.threads.push_back({.tid = Tid{7}, .name = "virtual"});
            lanes.addSpans({"c", "Waits", ThreadId{2}}).add({{begin, begin + 1ns}});
        }));
        RowModel model(view);
        QCOMPARE(test::rowNames(model), (QStringList{"CPUs", "CPU 0", "Disks", "Queue", "Threads", "worker-0", "Calls",
                                                     "and 3 deeper levels", "virtual", "Not seen running"}));
        model.setFolded(RowId::ofSpans(LaneId{0}), false);
        QCOMPARE(model.find(RowId::ofSpans(LaneId{0}, 4))->id.level, 4U);
        view.setFilter("virtual");
        QCOMPARE(test::rowNames(model).mid(4), (QStringList{"Threads", "virtual"}));
    }

    void steppingVisitsEachSpanAndInstantOnce()
    {
        ViewState view;
        view.setTrace(traceWithLanes([](Trace& trace, LaneSetBuilder& lanes) {
            SpanLaneBuilder& lane = lanes.addSpans({"a", "Marks", ThreadId{0}});
            for (int i = 1; i <= 4; ++i)
                lane.add({{trace.extent.begin + i * 10us, trace.extent.begin + i * 10us + i % 2 * 10us}, NameId{1}},
                         std::array{Field::integer(NameId{1}, i)});
        }));
        const RowId row = RowId::ofSpans(LaneId{0});
        view.selectStateAt(row, view.origin());
        const auto step = [&](Direction direction) {
            stepState(view, direction, false);
            return report::cellText(inspect(view, row, view.timeCursor().value_or(Time())).back().value, {});
        };
        for (const char* expected : {"1", "2", "3", "4", "4"})
            QCOMPARE(step(Direction::Next), expected);
        for (const char* expected : {"3", "2", "1", "1"})
            QCOMPARE(step(Direction::Previous), expected);
    }

    void aCountersNameStaysTextInItsToolTip()
    {
        const QString name = "<b>depth</b> &amp;";
        ViewState view;
        view.setTrace(traceWithLanes([&](Trace& trace, LaneSetBuilder& lanes) {
            lanes.addCounter({"a", name, ThreadId{0}}, {}).set(trace.extent.begin, 3);
        }));
        QTextDocument toolTip;
        toolTip.setHtml(barToolTip(view, RowId::ofCounter(LaneId{0}), view.visibleRange(), view.origin()));
        QVERIFY2(toolTip.toPlainText().contains(name), qPrintable(toolTip.toPlainText()));
    }

    void aPinnedLaneIsFollowedThroughAReload()
    {
        const auto withKeys = [](const QStringList& keys) {
            return traceWithLanes([&](Trace&, LaneSetBuilder& lanes) {
                for (const QString& key : keys)
                    lanes.addCounter({key, key, ThreadId{0}}, {});
            });
        };
        ViewState view;
        view.setTrace(withKeys({"gone", "kept"}));
        view.togglePinned(RowId::ofCounter(LaneId{0}));
        view.togglePinned(RowId::ofCounter(LaneId{1}));
        view.updateTrace(withKeys({"new", "newer", "kept"}));
        QCOMPARE(test::rowNames(RowModel(view)).mid(0, 3), (QStringList{"Pinned", "kept", "CPUs"}));
    }

    void allocationStallsLieOnTheirThreads()
    {
        Trace trace = test::syntheticTrace({});
        Jvm jvm = test::syntheticJvm(trace, 1, 0);
        const TimeRange stall{trace.extent.begin + 10us, trace.extent.begin + 50us};
        jvm.allocationStalls = {{stall, JvmThreadId{2}}};
        trace.jvms = {std::make_shared<Jvm>(jvm)};
        jvm::addJvmLanes(trace);
        QCOMPARE(trace.threads[2].lanes.size(), 1U);
        const LaneId lane = trace.threads[2].lanes.front();
        QCOMPARE(trace.lane(lane).info.title, "Allocation stalls");
        QCOMPARE(itemAt(trace, RowId::ofSpans(lane), stall.begin), stall);
        QVERIFY(trace.threads[0].lanes.empty() && trace.threads[1].lanes.empty());
    }

    void aFindingWithoutThreadsStillShowsItsSentence()
    {
        ViewState view;
        view.setTrace(std::make_shared<const Trace>(test::syntheticTrace({})));
        const RowModel model(view);
        view.setRaisedRows({.title = "Finding", .finding = "It stood still.", .range = view.visibleRange()});
        QCOMPARE(captionOf(model.rows().front(), model).note, "It stood still.");
        view.clearSelection();
        QVERIFY(!model.find(RowId::of(Heading::Raised)));
    }

    void aLargeMachinesCpusLeaveRoomForThreads()
    {
        ViewState view;
        view.setTrace(std::make_shared<const Trace>(test::syntheticTrace({.cpus = 600, .threads = 9, .turns = 600})));
        view.setFilter("worker-3");
        const RowModel model(view);
        const TimelinePicture picture(view, model, Theme::light(), 800, {model.rows()});
        QCOMPARE(picture.rowsLeftOut(), model.rows().size() - TimelinePicture::mostRows);
        QVERIFY(picture.shows(RowId::of(ThreadId{3})) && picture.shows(RowId::of(CpuId{0})));
        QVERIFY(!picture.shows(RowId::of(CpuId{599})));
    }
};

STALLVIEW_TEST(LaneRowsTest)

} // namespace stallview::ui

#include "lane_rows_test.moc"
