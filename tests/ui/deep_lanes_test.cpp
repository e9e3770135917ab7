#include "core/model/memory_store.h"
#include "core/model/span_lane_builder.h"
#include "tests/support/test_registry.h"
#include "ui/timeline/lane_pixels.h"

#include <QRandomGenerator>
#include <QTest>

using namespace stallview;

class DeepLanesTest : public QObject {
    Q_OBJECT

private slots:
    void aBriefRequestShowsBetweenLongSleeps()
    {
        MemoryStore store;
        SpanLaneBuilder builder(store);
        builder.add({.range = {Time(0ms), Time(150ms)}, .category = Category::Sleep});
        builder.add({.range = {Time(150ms), Time(151ms)}});
        builder.add({.range = {Time(151ms), Time(300ms)}, .category = Category::Sleep});
        const SpanLane lane = builder.take(Taking::Final);
        const auto totals = ui::shownSpanTotals(lane.levels, {{Time(0ms), Time(100ms), Time(200ms)}, {0, 1, 2}});
        QCOMPARE(totals[0].longest->category, Category::Sleep);
        QCOMPARE(totals[1].longest->category, Category::General);
        QCOMPARE(totals[1].covered, Duration(1ms));
    }

    void manyLevelsAddUpAsEachDoesAlone()
    {
        QRandomGenerator random(5);
        for (int round = 0; round < 30; ++round) {
            MemoryStore store;
            SpanLaneBuilder builder(store);
            Time time;
            for (int i = 0; i < 600; ++i) {
                time += Duration(random.bounded(4));
                builder.add({{time, time + Duration(random.bounded(1 << random.bounded(11)))}});
            }
            const SpanLane lane = builder.take(Taking::Final);
            QVERIFY(lane.levels.size() > 20);
            ui::Buckets buckets;
            time = Time(Duration(random.bounded(500)));
            for (int i = 0, count = 1 + random.bounded(200); i <= count; ++i) {
                buckets.times.push_back(time += Duration(random.bounded(9)));
                buckets.columns.push_back(i);
            }

            const std::vector<SpanTotals> totals = ui::spanTotals(lane.levels, buckets);
            const auto lengthOf = [](const Span* span) { return span ? span->range.length() : -1ns; };
            for (std::size_t i = 0; i < buckets.size(); ++i) {
                std::size_t count = 0;
                Duration covered{};
                Duration longest = -1ns;
                for (const SpanLevel& level : lane.levels) {
                    const SpanTotals own = level.totals(buckets.range(i));
                    count += own.count;
                    covered = std::max(covered, own.covered);
                    longest = std::max(longest, lengthOf(own.longest));
                }
                QCOMPARE(totals[i].count, count);
                QCOMPARE(totals[i].covered.count(), covered.count());
                QCOMPARE(lengthOf(totals[i].longest).count(), longest.count());
            }
        }
    }
};

STALLVIEW_TEST(DeepLanesTest)
#include "deep_lanes_test.moc"
