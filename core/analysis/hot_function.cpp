#include "core/analysis/hot_function.h"

#include "core/analysis/charges.h"

#include <cmath>

namespace stallview::analysis {
namespace {

std::optional<HotFunction> bySamples(const Trace& trace, const SampleSet& set, ThreadId thread, TimeRange range)
{
    // Fewer could have fallen anywhere.
    constexpr int leastSamples = 3;
    constexpr std::size_t mostSamples = 200'000;
    const std::size_t first = set.samples.firstFrom(range.begin);
    const std::size_t end = set.samples.firstFrom(range.end);
    std::map<NameId, int> byFunction;
    std::map<StackId, int> byStack;
    int all = 0;
    for (std::size_t i = first; i < end; i += 1 + (end - first) / mostSamples) {
        if (const Sample& sample = set.samples[i]; sample.thread == thread && sample.stack != StackId::None) {
            ++byFunction[trace.stacks.node(sample.stack).frame];
            ++byStack[sample.stack];
            ++all;
        }
    }
    if (all == 0)
        return std::nullopt;
    const std::pair<NameId, int> hottest = largestFirst(byFunction).front();
    if (hottest.second < leastSamples)
        return std::nullopt;
    std::erase_if(byStack, [&](const auto& entry) { return trace.stacks.node(entry.first).frame != hottest.first; });
    return HotFunction{hottest.first, largestFirst(byStack).front().first, double(hottest.second) / all};
}

std::optional<HotFunction> byCalls(const SpanLane& lane, std::span<const TimeRange> ranges)
{
    constexpr std::int64_t looks = 200;
    std::map<NameId, int> byFunction;
    const std::vector<TimeRange> moments = evenMoments(ranges, looks);
    for (const TimeRange& moment : moments) {
        NameId innermost = NameId::None;
        for (const SpanLevel& level : lane.levels) {
            const Span* const call = level.at(moment.begin);
            if (!call)
                break;
            innermost = call->name;
        }
        ++byFunction[innermost];
    }
    if (moments.empty())
        return std::nullopt;
    const auto [name, count] = largestFirst(byFunction).front();
    if (name == NameId::None)
        return std::nullopt;
    return HotFunction{name, StackId::None, double(count) / double(moments.size())};
}

} // namespace

std::optional<HotFunction> hottestFunction(const Trace& trace, ThreadId thread, std::span<const TimeRange> ranges)
{
    if (ranges.empty())
        return std::nullopt;
    for (const SampleSet& set : trace.sampleSets) {
        if (set.kind != SampleSet::Kind::Cpu)
            continue;
        if (const auto hottest = bySamples(trace, set, thread, {ranges.front().begin, ranges.back().end}))
            return hottest;
    }
    return longestCalled(trace, thread, ranges);
}

std::optional<HotFunction> longestCalled(const Trace& trace, ThreadId thread, std::span<const TimeRange> ranges)
{
    for (const LaneId id : trace.thread(thread).lanes) {
        if (const Lane& lane = trace.lane(id); lane.spans() && lane.info.content == LaneInfo::Content::Calls)
            return byCalls(*lane.spans(), ranges);
    }
    return std::nullopt;
}

std::vector<TimeRange> evenMoments(std::span<const TimeRange> ranges, std::int64_t count)
{
    Duration total{};
    for (const TimeRange& range : ranges)
        total += range.length();
    count = std::min(count, total.count());
    std::vector<TimeRange> moments;
    Duration before{};
    auto range = ranges.begin();
    for (std::int64_t i = 0; i < count; ++i) {
        // Each lies at another place in its step, or they could keep time with a periodic thread.
        constexpr double goldenRatio = 0.6180339887;
        const Duration step = total / count;
        const Duration offset = step * i + total % count * i / count +
                                Duration(std::int64_t(std::fmod(double(i) * goldenRatio, 1.0) * double(step.count())));
        for (; before + range->length() <= offset; ++range)
            before += range->length();
        moments.push_back({range->begin + (offset - before), range->begin + (offset - before) + 1ns});
    }
    return moments;
}

} // namespace stallview::analysis
