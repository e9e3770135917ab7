#include "core/analysis/thread_load.h"

#include "core/analysis/in_parallel.h"
#include "core/analysis/track_scan.h"

#include <bitset>

namespace stallview::analysis {
namespace {

constexpr std::size_t loadLayers = ThreadLoad::inSpans + 1;
constexpr std::size_t pageCount = 256;

template <class Visit>
void forEachOutermostLevel(const Trace& trace, const Thread& thread, Visit visit)
{
    for (const LaneId id : thread.lanes) {
        if (const SpanLane* lane = trace.lane(id).spans())
            std::ranges::for_each(lane->outermostFrom(0), visit);
    }
}

/// Calls `visit(TimeRange, layer)` for what the thread does in the range, unclipped.
template <class Visit>
void forEachActivity(const Trace& trace, ThreadId id, TimeRange range, Visit visit)
{
    static constexpr auto layers = [] {
        std::array<std::uint8_t, stateCount> byState{};
        byState.fill(loadLayers);
        for (std::size_t i = 0; i < ThreadLoad::states.size(); ++i)
            byState[indexOf(ThreadLoad::states[i])] = std::uint8_t(i);
        return byState;
    }();
    const Thread& thread = trace.thread(id);
    if (thread.hasStates()) {
        const auto isActive = [](State state) { return layers[indexOf(state)] < loadLayers; };
        return scanTrack(thread.states, range, {}, isActive,
                         [&](const Interval& interval) { visit(interval.range, layers[indexOf(interval.state())]); });
    }
    forEachOutermostLevel(trace, thread, [&](const SpanLevel& level) {
        level.forEach(range, [&](const Span& span) {
            if (span.category != Category::Sleep)
                visit(span.range, ThreadLoad::inSpans);
        });
    });
}

/// Adds up time between edges, at a cost that does not grow with a range's length.
class LoadSums {
public:
    explicit LoadSums(std::span<const Time> edges)
        : m_edges(edges), m_all{edges.front(), edges.back()}, m_buckets(edges.size()),
          m_bucketsPerNs(static_cast<double>(edges.size() - 1) /
                         static_cast<double>(std::max(m_all.length(), 1ns).count()))
    {
    }

    void add(TimeRange range, std::size_t layer)
    {
        // Most lie in the bucket of the one before.
        if (range.begin >= m_edges[m_latest] && range.end <= m_edges[m_latest + 1])
            m_buckets[m_latest].parts[layer] += range.length();
        else
            addElsewhere(range.clippedTo(m_all), layer);
    }

    void add(const LoadSums& other)
    {
        for (std::size_t i = 0; i < m_buckets.size(); ++i) {
            for (std::size_t layer = 0; layer < loadLayers; ++layer) {
                m_buckets[i].parts[layer] += other.m_buckets[i].parts[layer];
                m_buckets[i].changes[layer] += other.m_buckets[i].changes[layer];
            }
        }
    }

    std::vector<ThreadLoad> loads() const
    {
        std::vector<ThreadLoad> result(m_edges.size() - 1);
        std::array<std::int32_t, loadLayers> covering{};
        for (std::size_t i = 0; i < result.size(); ++i) {
            const double length = toSeconds(std::max(m_edges[i + 1] - m_edges[i], 1ns));
            for (std::size_t layer = 0; layer < loadLayers; ++layer) {
                covering[layer] += m_buckets[i].changes[layer];
                result[i].means[layer] =
                    static_cast<float>(covering[layer] + toSeconds(m_buckets[i].parts[layer]) / length);
            }
        }
        return result;
    }

private:
    struct Bucket {
        /// Of the ranges that begin or end in it.
        std::array<Duration, loadLayers> parts{};
        /// How many more ranges cover it whole than cover the one before.
        std::array<std::int32_t, loadLayers> changes{};
    };

    void addElsewhere(TimeRange range, std::size_t layer)
    {
        if (range.empty())
            return;
        const std::size_t first = m_latest = bucketAt(range.begin);
        if (range.end <= m_edges[first + 1]) {
            m_buckets[first].parts[layer] += range.length();
            return;
        }
        const std::size_t last = m_latest = bucketAt(range.end - 1ns);
        m_buckets[first].parts[layer] += m_edges[first + 1] - range.begin;
        m_buckets[last].parts[layer] += range.end - m_edges[last];
        ++m_buckets[first + 1].changes[layer];
        --m_buckets[last].changes[layer];
    }

    std::size_t bucketAt(Time time) const
    {
        const double guess = static_cast<double>((time - m_all.begin).count()) * m_bucketsPerNs;
        std::size_t i = std::min(static_cast<std::size_t>(guess), m_edges.size() - 2);
        while (m_edges[i] > time)
            --i;
        while (m_edges[i + 1] <= time)
            ++i;
        return i;
    }

    std::span<const Time> m_edges;
    TimeRange m_all;
    std::vector<Bucket> m_buckets;
    double m_bucketsPerNs;
    std::size_t m_latest = 0;
};

} // namespace

std::vector<ThreadLoad> threadLoads(const Trace& trace, std::span<const ThreadId> threads, std::span<const Time> edges,
                                    const std::stop_token& stop)
{
    LoadSums sums(edges);
    for (std::size_t i = 0; i < threads.size() && !stop.stop_requested(); ++i) {
        forEachActivity(trace, threads[i], {edges.front(), edges.back()},
                        [&](TimeRange range, std::size_t layer) { sums.add(range, layer); });
    }
    return sums.loads();
}

std::size_t itemsOfThreads(const Trace& trace, std::span<const ThreadId> threads)
{
    std::size_t items = 0;
    for (const ThreadId id : threads) {
        const Thread& thread = trace.thread(id);
        const Track::Parts& parts = thread.states.parts();
        items += parts.blocks.size() * TrackBlock::capacity + parts.tailEntries + 1;
        if (!thread.hasStates())
            forEachOutermostLevel(trace, thread, [&](const SpanLevel& level) { items += level.spans.size(); });
    }
    return items;
}

ThreadLoadIndex::ThreadLoadIndex(TracePtr trace, std::vector<ThreadId> threads, int cores, const std::stop_token& stop)
    : m_trace(std::move(trace)), m_page(m_trace->extent.length() / std::int64_t{pageCount} + 1ns), m_pages(pageCount)
{
    constexpr std::size_t itemsPerCell = 64;
    constexpr std::size_t fewestCells = 2048;
    constexpr std::size_t mostCells = 1U << 18U;
    const TimeRange span = m_trace->extent;
    const std::size_t items = itemsOfThreads(*m_trace, threads);
    const std::size_t cells = std::clamp(items / itemsPerCell, fewestCells, mostCells);
    m_cell = span.length() / static_cast<std::int64_t>(cells) + 1ns;
    std::vector<Time> edges{span.begin};
    while (edges.size() <= cells)
        edges.push_back(edges.back() + m_cell);

    // Each part has sums of its own, which take memory.
    constexpr std::size_t leastItemsOfPart = 50'000;
    const std::size_t parts = std::clamp<std::size_t>(items / leastItemsOfPart, 1, std::min(cores, 4));
    std::vector<std::optional<LoadSums>> sums(parts);
    std::vector<std::bitset<pageCount>> activeIn(threads.size());
    std::atomic<std::size_t> next = 0;
    forEachInParallel(parts, [&](std::size_t part) {
        LoadSums own(edges);
        for (std::size_t i = next++; i < threads.size() && !stop.stop_requested(); i = next++) {
            TimeRange marked;
            forEachActivity(*m_trace, threads[i], span, [&](TimeRange range, std::size_t layer) {
                own.add(range, layer);
                if (range.begin >= marked.begin && range.end < marked.end)
                    return;
                for (std::size_t page = pageAt(range.begin), last = pageAt(range.end); page <= last; ++page) {
                    activeIn[i].set(page);
                    marked = {span.begin + m_page * std::int64_t(page), span.begin + m_page * std::int64_t(page + 1)};
                }
            });
        }
        sums[part] = std::move(own);
    });
    for (std::size_t part = 1; part < parts; ++part)
        sums.front()->add(*std::exchange(sums[part], std::nullopt));
    for (std::size_t i = 0; i < threads.size(); ++i) {
        for (std::size_t page = 0; page < pageCount; ++page) {
            if (activeIn[i][page])
                m_pages[page].push_back(threads[i]);
        }
    }
    m_before.reserve(edges.size());
    m_before.emplace_back();
    for (const ThreadLoad& load : sums.front()->loads()) {
        Sums after = m_before.back();
        for (std::size_t layer = 0; layer < loadLayers; ++layer)
            after[layer] += load.means[layer] * static_cast<double>(m_cell.count());
        m_before.push_back(after);
    }
}

std::size_t ThreadLoadIndex::pageAt(Time time) const
{
    const TimeRange span = m_trace->extent;
    return static_cast<std::size_t>((std::clamp(time, span.begin, span.end) - span.begin) / m_page);
}

ThreadLoadIndex::Sums ThreadLoadIndex::sumsUntil(Time time) const
{
    const Duration offset = std::max(time - m_trace->extent.begin, 0ns);
    const auto cell = static_cast<std::size_t>(offset / m_cell);
    if (cell + 1 >= m_before.size())
        return m_before.back();
    const double part = toSeconds(offset % m_cell) / toSeconds(m_cell);
    Sums sums = m_before[cell];
    for (std::size_t layer = 0; layer < loadLayers; ++layer)
        sums[layer] += (m_before[cell + 1][layer] - sums[layer]) * part;
    return sums;
}

std::vector<ThreadLoad> ThreadLoadIndex::loads(std::span<const Time> edges) const
{
    if ((edges.back() - edges.front()) / (std::ssize(edges) - 1) < m_cell) {
        std::vector<bool> isListed(m_trace->threads.size());
        std::vector<ThreadId> active;
        for (std::size_t page = pageAt(edges.front()); page <= pageAt(edges.back()); ++page) {
            for (const ThreadId thread : m_pages[page]) {
                if (!isListed[indexOf(thread)])
                    active.push_back(thread);
                isListed[indexOf(thread)] = true;
            }
        }
        return threadLoads(*m_trace, active, edges);
    }
    std::vector<ThreadLoad> result(edges.size() - 1);
    Sums before = sumsUntil(edges.front());
    for (std::size_t i = 0; i < result.size(); ++i) {
        const Sums after = sumsUntil(edges[i + 1]);
        const auto length = static_cast<double>(std::max(edges[i + 1] - edges[i], 1ns).count());
        for (std::size_t layer = 0; layer < loadLayers; ++layer)
            result[i].means[layer] = static_cast<float>((after[layer] - before[layer]) / length);
        before = after;
    }
    return result;
}

} // namespace stallview::analysis
