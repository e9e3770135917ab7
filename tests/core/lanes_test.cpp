#include "core/load/cache_directory.h"
#include "core/model/lane_set_builder.h"
#include "core/model/memory_store.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <random>

namespace stallview {
namespace {

using Random = std::mt19937_64;

constexpr Time laneOrigin = timeFromNs(1'700'000'000'000'000'000);

/// Often zero, and now and then far longer than the rest.
Duration someLength(Random& random)
{
    return Duration(random() % 5 == 0 ? 0 : random() % (1U << (random() % 50 == 0 ? 14 : 6)));
}

std::vector<Span> overlappingSpans(Random& random, std::size_t count)
{
    std::vector<Span> spans;
    for (Time time = laneOrigin; spans.size() < count; time += someLength(random))
        spans.push_back({{time, time + someLength(random)}, static_cast<NameId>(spans.size())});
    return spans;
}

std::vector<CounterPoint> somePoints(Random& random, std::size_t count)
{
    std::vector<CounterPoint> points;
    for (Time time = laneOrigin; points.size() < count; time += someLength(random))
        points.push_back(
            {time, random() % 30 == 0 ? CounterPoint::unknown : static_cast<double>(random() % 2000) - 500});
    return points;
}

std::vector<Time> someEdges(Random& random, Time last)
{
    std::vector<Time> edges(2 + random() % 12);
    for (Time& edge : edges)
        edge = laneOrigin - 20ns + Duration(random() % (last - laneOrigin + 40ns).count());
    std::ranges::sort(edges);
    return edges;
}

bool reachesInto(const Span& span, TimeRange range)
{
    return span.range.empty() ? range.contains(span.range.begin) : !span.range.clippedTo(range).empty();
}

/// Walks the range a nanosecond at a time.
CounterTotals counterByBruteForce(const std::vector<CounterPoint>& points, bool slopes, TimeRange range)
{
    CounterTotals totals;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const CounterPoint& from = points[i];
        if (from.isKnown() && range.contains(from.time))
            totals += {from.value, from.value};
        if (i + 1 == points.size() || !from.isKnown() || (slopes && !points[i + 1].isKnown()))
            continue;
        const CounterPoint& to = points[i + 1];
        const double slope = slopes ? (to.value - from.value) / static_cast<double>((to.time - from.time).count()) : 0;
        for (Time time = std::max(from.time, range.begin); time < std::min(to.time, range.end); time += 1ns) {
            const double value = from.value + slope * static_cast<double>((time - from.time).count());
            totals += {std::min(value, value + slope), std::max(value, value + slope), (value + slope / 2) * 1e-9, 1ns};
        }
    }
    return totals;
}

/// Lays its chunks end to end, as the cache file does.
class FlatStore final : public ChunkStore {
public:
    const std::byte* keep(std::span<const std::byte> bytes) override
    {
        std::byte* copy = &m_bytes.at(m_used + bytes.size()) - bytes.size();
        std::ranges::copy(bytes, copy);
        m_used += (bytes.size() + 7) / 8 * 8;
        return copy;
    }

    std::span<const std::byte> bytes() const { return m_bytes; }

private:
    std::vector<std::byte> m_bytes = std::vector<std::byte>(4 << 20);
    std::size_t m_used = 0;
};

} // namespace

class LanesTest : public QObject {
    Q_OBJECT

private slots:
    void spansGoToTheFirstFreeLevel()
    {
        for (unsigned seed = 0; seed < 20; ++seed) {
            Random random(seed);
            MemoryStore store;
            SpanLaneBuilder builder(store);
            std::vector<std::vector<Span>> levels;
            for (const Span& span : overlappingSpans(random, 600)) {
                builder.add(span);
                const auto free = std::ranges::find_if(
                    levels, [&](const auto& level) { return level.back().range.end <= span.range.begin; });
                (free == levels.end() ? levels.emplace_back() : *free).push_back(span);
            }
            const SpanLane lane = builder.take(Taking::Final);
            QCOMPARE(lane.levels.size(), levels.size());
            for (std::size_t i = 0; i < levels.size(); ++i)
                QVERIFY(lane.levels[i].spans.copyOf(0, 600) == levels[i]);
            QVERIFY(!lane.isNested);
        }
    }

    void spanQueriesEqualBruteForce()
    {
        for (unsigned seed = 0; seed < 40; ++seed) {
            Random random(seed);
            MemoryStore store;
            SpanLaneBuilder builder(store);
            for (const Span& span : overlappingSpans(random, 1 + random() % 4000))
                builder.add(span);
            const SpanLevel level = builder.take(seed % 2 == 0 ? Taking::Final : Taking::Snapshot).levels.front();
            const std::vector<Span> spans = level.spans.copyOf(0, level.spans.size());
            for (int round = 0; round < 10; ++round) {
                const std::vector<Time> edges = someEdges(random, spans.back().range.end);
                std::vector<SpanTotals> buckets(edges.size() - 1);
                level.bucketTotals(edges, buckets);
                for (std::size_t i = 0; i < buckets.size(); ++i) {
                    const TimeRange range{edges[i], edges[i + 1]};
                    SpanTotals expected;
                    for (const Span& span : spans) {
                        if (!reachesInto(span, range))
                            continue;
                        expected.covered += span.range.clippedTo(range).length();
                        if (expected.count++ == 0 || span.range.length() > expected.longest->range.length())
                            expected.longest = &span;
                    }
                    for (const SpanTotals& got : {buckets[i], level.totals(range)}) {
                        QCOMPARE(got.covered.count(), expected.covered.count());
                        QCOMPARE(got.count, expected.count);
                        QVERIFY(expected.longest ? got.longest && *got.longest == *expected.longest : !got.longest);
                    }
                    const auto holder = std::find_if(spans.rbegin(), spans.rend(), [&](const Span& span) {
                        return reachesInto(span, {range.begin, range.begin + 1ns});
                    });
                    const Span* found = level.at(range.begin);
                    QVERIFY(holder == spans.rend() ? !found : found && *found == *holder);
                }
            }
        }
    }

    void beginAndEndNestAndKeepTheirFields()
    {
        MemoryStore store;
        SpanLaneBuilder builder(store);
        const auto field = [](int value) { return Field::integer(NameId{1}, value); };
        builder.end(laneOrigin);
        builder.begin({{laneOrigin}, NameId{1}}, std::array{field(1), Field::integer(NameId{2}, std::nullopt)});
        builder.begin({{laneOrigin + 1ns}, NameId{2}}, std::array{field(2)});
        builder.end(laneOrigin + 5ns, std::array{field(3)});
        QVERIFY(builder.take(Taking::Snapshot).levels.at(0).spans.empty());
        builder.end(laneOrigin + 9ns, std::array{field(4)}, Span::Ends::EndMissing);

        const SpanLane lane = builder.take(Taking::Final);
        const Span& outer = lane.levels.at(0).spans.back();
        const Span& inner = lane.levels.at(1).spans.back();
        QVERIFY(lane.isNested);
        QCOMPARE(outer.range, (TimeRange{laneOrigin, laneOrigin + 9ns}));
        QCOMPARE(outer.ends, Span::Ends::EndMissing);
        QCOMPARE(inner.range, (TimeRange{laneOrigin + 1ns, laneOrigin + 5ns}));
        QVERIFY(lane.fieldsOf(outer) == (std::vector{field(1), field(4)}));
        QVERIFY(lane.fieldsOf(inner) == (std::vector{field(2), field(3)}));
    }

    void counterQueriesEqualBruteForce()
    {
        for (unsigned seed = 0; seed < 30; ++seed) {
            Random random(seed);
            MemoryStore store;
            const bool slopes = seed % 2 == 0;
            CounterLaneBuilder builder({.shape = slopes ? CounterStyle::Shape::Lines : CounterStyle::Shape::Steps},
                                       store);
            const std::vector<CounterPoint> points = somePoints(random, 1 + random() % 1500);
            for (const CounterPoint& point : points)
                builder.set(point.time, point.value);
            const CounterLane lane = builder.take(Taking::Final);
            for (int round = 0; round < 4; ++round) {
                const std::vector<Time> edges = someEdges(random, points.back().time);
                std::vector<CounterTotals> buckets(edges.size() - 1);
                lane.bucketTotals(edges, buckets);
                for (std::size_t i = 0; i < buckets.size(); ++i) {
                    const TimeRange range{edges[i], edges[i + 1]};
                    const CounterTotals expected = counterByBruteForce(points, slopes, range);
                    QVERIFY(buckets[i] == lane.totals(range));
                    QCOMPARE(buckets[i].known.count(), expected.known.count());
                    QCOMPARE(buckets[i].hasValue(), expected.hasValue());
                    QVERIFY(!expected.hasValue() || std::abs(buckets[i].least - expected.least) < 1e-6);
                    QVERIFY(!expected.hasValue() || std::abs(buckets[i].most - expected.most) < 1e-6);
                    QVERIFY(std::abs(buckets[i].integral - expected.integral) < 1e-10);
                }
            }
        }
    }

    void anUnknownCounterStaysUnknownUntilItIsSet()
    {
        MemoryStore store;
        CounterLaneBuilder builder({}, store);
        builder.add(laneOrigin, 2);
        builder.set(laneOrigin + 10ns, CounterPoint::unknown);
        builder.add(laneOrigin + 20ns, 100);
        builder.set(laneOrigin + 30ns, 1);
        builder.add(laneOrigin + 40ns, 4);
        const CounterTotals totals = builder.take(Taking::Final).allTotals();
        QCOMPARE(totals.known.count(), 20);
        QCOMPARE(totals.most, 5.0);
    }

    void everyKindComesBackFromTheCache()
    {
        Random random(1);
        FlatStore store;
        Trace trace;
        trace.threads.push_back({.name = "without states"});
        LaneSetBuilder lanes(store);
        const LaneGroupId group =
            lanes.addGroup({"key", "Title", "note", "why", true, HostId{1}, true, {{ThreadId{0}, "role", "tag"}}});
        SpanLaneBuilder& spans = lanes.addSpans({"spans", "Spans", ThreadId{0}, group, 3, true, true, true});
        for (const Span& span : overlappingSpans(random, 3000))
            spans.add(span, std::array{Field::real(NameId{1}, 0.5), spans.keepText(NameId{2}, "é")});
        CounterLaneBuilder& counter = lanes.addCounter({.key = "counter", .group = group}, {.fieldsPerPoint = 1});
        for (const CounterPoint& point : somePoints(random, 3000))
            counter.set(point.time, point.value, std::array{Field::boolean(NameId{1}, true)});
        lanes.appendTo(trace, Taking::Final);
        CallStacksBuilder stacks(store);
        ColumnBuilder<Sample> samples;
        samples.append({laneOrigin, 7, ThreadId{0}, stacks.call(StackId::None, NameId{1})}, store);
        trace.sampleSets.push_back({SampleSet::Kind::Lock, SampleSet::Unit::Nanoseconds, samples.finish(store)});
        trace.stacks = stacks.take(Taking::Final);

        const QByteArray directory = load::writeCacheDirectory(
            trace, [&](const void* chunk) { return static_cast<const std::byte*>(chunk) - store.bytes().data(); });
        Trace cached = load::readCacheDirectory(directory, store.bytes()).value_or(Trace());
        QCOMPARE(test::firstDifference(trace, cached), "");
        const SpanLane& lane = *cached.lanes.at(0).spans();
        QCOMPARE(lane.textOf(lane.fieldsOf(lane.levels.at(0).spans.back()).at(1)), "é");
        cached.lanes.at(0).info.title = "Other";
        QVERIFY(!test::firstDifference(trace, cached).isEmpty());
    }
};

STALLVIEW_TEST(LanesTest)

} // namespace stallview

#include "lanes_test.moc"
