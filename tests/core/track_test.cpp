#include "core/model/memory_store.h"
#include "core/model/track_builder.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <random>

using namespace stallview;

class TrackTest : public QObject {
    Q_OBJECT

    static StateTotals bruteForce(const std::vector<Interval>& intervals, TimeRange range)
    {
        StateTotals totals;
        for (const Interval& interval : intervals)
            totals[interval.state()] += interval.range.clippedTo(range).length();
        return totals;
    }

private slots:
    void queriesEqualBruteForce_data()
    {
        QTest::addColumn<int>("count");
        for (const int count : {1, 2, 31, 32, 33, 64, 513, 20'000})
            QTest::addRow("%d", count) << count;
    }

    void queriesEqualBruteForce()
    {
        QFETCH(int, count);
        std::mt19937_64 random(count);
        MemoryStore store;
        Time now = timeFromNs(1'700'000'000'000'000'000);
        TrackBuilder builder(now);
        std::vector<Interval> truth;
        for (int i = 0; i < count; ++i) {
            const Label label(static_cast<State>(random() % stateCount), 1 + i % 2);
            const std::uint64_t kind = random() % 20;
            const Duration length(kind == 0   ? 0
                                  : kind == 1 ? 1LL << 31
                                  : kind < 5  ? random() % (1ULL << 36)
                                              : random() % 5000);
            builder.change(now, label, store);
            if (length > 0ns)
                truth.push_back({{now, now + length}, label});
            now += length;
        }
        const Track snapshot = builder.snapshot(now);
        const Track finished = builder.finish(now, store);

        const auto anyTime = [&] {
            const Time edge = truth.empty() ? now : truth[random() % truth.size()].range.begin;
            return edge + Duration(random() % 3 == 0 ? 0 : std::int64_t(random() % (2ULL << random() % 36)) - 1000);
        };
        for (const Track& track : {snapshot, finished}) {
            QVERIFY(test::intervalsOf(track) == truth);
            std::vector<Time> edges(200);
            std::ranges::generate(edges, anyTime);
            std::ranges::sort(edges);
            std::vector<StateTotals> buckets(edges.size() - 1);
            track.bucketTotals(edges, buckets);
            for (std::size_t i = 0; i < buckets.size(); ++i) {
                QVERIFY(buckets[i] == bruteForce(truth, {edges[i], edges[i + 1]}));
                const TimeRange range{anyTime(), anyTime()};
                QVERIFY(track.totals(range) == bruteForce(truth, range));

                const auto holder =
                    std::ranges::find_if(truth, [&](const Interval& each) { return each.range.contains(edges[i]); });
                QVERIFY(track.at(edges[i]) == (holder == truth.end() ? std::nullopt : std::optional(*holder)));
                const auto inside =
                    std::ranges::count_if(truth, [&](const Interval& each) { return each.range.overlaps(range); });
                QVERIFY(range.empty() || track.intervalsAtMost(range) >= std::size_t(inside));
            }
        }
    }
};

STALLVIEW_TEST(TrackTest)
#include "track_test.moc"
