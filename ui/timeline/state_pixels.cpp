#include "ui/timeline/state_pixels.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace stallview::ui {
namespace {

constexpr std::array stackingOrder{State::Running, State::Syscall, State::Softirq, State::Irq,
                                   State::WaitCpu, State::Unknown, State::Blocked, State::Idle};
// Unknown, Running, Syscall, Irq, Softirq, WaitCpu, Blocked, Idle
constexpr std::array<float, stateCount> stateHeights{6 / 17.F, 1, 1, 1, 1, 12 / 17.F, 3 / 17.F, 1 / 17.F};

/// A track's totals for buckets that are asked for in order, fetched a batch at a time to stay in the cache.
class TotalsReader {
public:
    TotalsReader(const Track& track, const Buckets& buckets) : m_track(track), m_buckets(buckets) {}

    const StateTotals& operator[](std::size_t bucket)
    {
        if (bucket >= m_end) {
            const std::size_t count = std::min(m_totals.size(), m_buckets.size() - bucket);
            m_track.bucketTotals(std::span(m_buckets.times).subspan(bucket, count + 1), m_totals);
            m_begin = bucket;
            m_end = bucket + count;
        }
        return m_totals[bucket - m_begin];
    }

private:
    const Track& m_track;
    const Buckets& m_buckets;
    std::array<StateTotals, 255> m_totals;
    std::size_t m_begin = 0;
    std::size_t m_end = 0;
};

/// The buckets, with each run of those in which the track does not change made one.
Buckets joinedBetweenChanges(const Track& track, const Buckets& buckets)
{
    Buckets joined{{buckets.times.front()}, {buckets.columns.front()}};
    const auto keepEdge = [&](std::size_t edge) {
        if (edge < buckets.times.size() && buckets.columns[edge] > joined.columns.back()) {
            joined.times.push_back(buckets.times[edge]);
            joined.columns.push_back(buckets.columns[edge]);
        }
    };
    const auto keepBucketAt = [&](Time change) {
        const auto next =
            static_cast<std::size_t>(std::ranges::upper_bound(buckets.times, change) - buckets.times.begin());
        if (next > 0) {
            keepEdge(next - 1);
            keepEdge(next);
        }
    };
    keepBucketAt(track.extent().begin);
    track.forEach({buckets.times.front(), buckets.times.back()}, [&](const Interval& interval) {
        keepBucketAt(interval.range.end);
        return true;
    });
    keepEdge(buckets.size());
    return joined;
}

class StateLayers {
public:
    explicit StateLayers(const Theme& colors)
        : m_ranHint(withAlpha(colors.color(State::Running), colors.isDark ? 0.2 : 0.17).rgba())
    {
        std::ranges::transform(colors.states, m_colors.begin(), &QColor::rgb);
    }

    void add(PixelRun& run, State state, const StateTotals& totals, Duration whole) const
    {
        if (totals[state] > 0ns)
            run.add(shareOf(totals[state], whole) * stateHeights[indexOf(state)], m_colors[indexOf(state)]);
    }

    void addAll(PixelRun& run, const StateTotals& totals, Duration whole) const
    {
        for (const State state : stackingOrder)
            add(run, state, totals, whole);
    }

    void hintAtRunning(PixelRun& run, const StateTotals& totals) const
    {
        run.hint = totals[State::Running] + totals[State::Syscall] > 0ns ? m_ranHint : 0;
    }

private:
    std::array<QRgb, stateCount> m_colors{};
    QRgb m_ranHint;
};

/// For each of the ascending times, the index of the first record after it. A batch of searches moves in step, so that
/// their cache misses overlap.
template <class Record>
std::vector<std::size_t> firstAfterEach(const Column<Record>& column, std::span<const Time> times)
{
    constexpr std::size_t batch = 32;
    std::vector<std::size_t> found(times.size());
    std::size_t low = times.empty() ? 0 : column.firstFrom(times.front());
    for (std::size_t first = 0; first < times.size(); first += batch) {
        const std::span<std::size_t> answers = std::span(found).subspan(first, std::min(batch, times.size() - first));
        const std::size_t high = column.firstFrom(times[first + answers.size() - 1] + 1ns);
        std::ranges::fill(answers, low);
        for (std::size_t step = std::bit_floor(high - low); step > 0; step /= 2) {
            for (const std::size_t answer : answers)
                __builtin_prefetch(&column[std::min(answer + step, high) - 1]);
            for (std::size_t i = 0; i < answers.size(); ++i) {
                const std::size_t probe = std::min(answers[i] + step, high);
                answers[i] = column[probe - 1].time <= times[first + i] ? probe : answers[i];
            }
        }
        low = high;
    }
    return found;
}

} // namespace

float heightOf(State state)
{
    return stateHeights[indexOf(state)];
}

QColor threadColor(ThreadId thread, const Theme& colors)
{
    // Not the purple or the pink, which on a CPU's row mean interrupts.
    constexpr std::array<std::size_t, 8> others{0, 1, 2, 3, 5, 7, 8, 9};
    return colors.series(others[indexOf(thread) % others.size()]);
}

PixelRuns stateRuns(const Track& track, const Buckets& buckets, const Theme& colors)
{
    const StateLayers layers(colors);
    const auto runsFor = [&](const Buckets& used) {
        TotalsReader reader(track, used);
        return runsOf(used, [&](std::size_t i, PixelRun& run) {
            const StateTotals& totals = reader[i];
            layers.addAll(run, totals, used.range(i).length());
            layers.hintAtRunning(run, totals);
        });
    };
    const TimeRange all{buckets.times.front(), buckets.times.back()};
    return track.intervalsAtMost(all) < buckets.size() / 8 ? runsFor(joinedBetweenChanges(track, buckets))
                                                           : runsFor(buckets);
}

PixelRuns loadRuns(const Trace& trace, const Buckets& buckets, const Theme& colors)
{
    std::vector<StateTotals> sums(buckets.size());
    for (const Cpu& cpu : trace.cpus) {
        TotalsReader reader(cpu.states, buckets);
        for (std::size_t i = 0; i < sums.size(); ++i)
            sums[i] += reader[i];
    }
    const StateLayers layers(colors);
    return runsOf(buckets, [&](std::size_t i, PixelRun& run) {
        sums[i][State::Idle] = 0ns;
        layers.addAll(run, sums[i], buckets.range(i).length() * std::ssize(trace.cpus));
    });
}

PixelRuns turnRuns(const Cpu& cpu, const Buckets& buckets, const Theme& colors)
{
    const StateLayers layers(colors);
    TotalsReader reader(cpu.states, buckets);
    std::vector<Time> middles(buckets.size());
    for (std::size_t i = 0; i < middles.size(); ++i)
        middles[i] = buckets.times[i] + buckets.range(i).length() / 2;
    const std::vector<std::size_t> nextTurns = firstAfterEach(cpu.turns, middles);
    return runsOf(buckets, [&](std::size_t i, PixelRun& run) {
        const TimeRange range = buckets.range(i);
        const StateTotals& totals = reader[i];
        const std::size_t next = nextTurns[i];
        ThreadId thread = next > 0 ? cpu.turns[next - 1].thread : ThreadId::Unknown;
        if (!isThread(thread) && next > 1 && cpu.turns[next - 1].time > range.begin)
            thread = cpu.turns[next - 2].thread;
        if (!isThread(thread) && next < cpu.turns.size() && cpu.turns[next].time < range.end)
            thread = cpu.turns[next].thread;
        if (!isThread(thread)) {
            layers.addAll(run, totals, range.length());
            return;
        }
        run.add(shareOf(totals[State::Running] + totals[State::Syscall], range.length()),
                threadColor(thread, colors).rgb());
        for (const State state : {State::Softirq, State::Irq, State::Unknown, State::Idle})
            layers.add(run, state, totals, range.length());
    });
}

PixelRuns queueRuns(const Cpu& cpu, const Buckets& buckets, const Theme& colors, const QColor& ground)
{
    constexpr std::size_t changesRead = 16;
    const QRgb color = colors.color(State::WaitCpu).rgb();
    const std::vector<std::size_t> nextChanges = firstAfterEach(cpu.queue, buckets.times);
    return runsOf(buckets, [&](std::size_t i, PixelRun& run) {
        const TimeRange range{buckets.times[i], std::min(buckets.times[i + 1], cpu.states.extent().end)};
        if (range.empty())
            return;
        const std::size_t next = nextChanges[i];
        float area = 0;
        Time reached = range.begin;
        for (std::size_t k = next; reached < range.end && k <= next + changesRead; ++k) {
            const Time until = k < cpu.queue.size() ? std::min(cpu.queue[k].time, range.end) : range.end;
            const std::uint32_t waiting = k > 0 ? std::min(cpu.queue[k - 1].waitingThreads, 4U) : 0;
            area += static_cast<float>((until - reached).count()) * static_cast<float>(waiting > 0 ? waiting + 1 : 0);
            reached = until;
        }
        if (const float depth = area / static_cast<float>((reached - range.begin).count()) / 5; depth > 0) {
            run.add(1 - depth, ground.rgb());
            run.add(depth, color);
        }
    });
}

} // namespace stallview::ui
