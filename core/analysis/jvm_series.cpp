#include "core/analysis/jvm_series.h"

#include "core/analysis/jit_summary.h"
#include "core/analysis/length_bins.h"

namespace stallview::analysis {
namespace {

Duration binLengthOf(TimeRange range, std::size_t bins)
{
    return range.length() / static_cast<std::int64_t>(bins) + 1ns;
}

/// `measure(event)` gives the event's time and size, or nothing to leave it out.
template <class Event, class Measure>
std::vector<const Event*> largestPerBin(std::span<const Event> events, TimeRange range, std::size_t bins,
                                        Measure measure)
{
    const Duration length = events.size() > bins ? binLengthOf(range, bins) : 1ns;
    std::vector<const Event*> kept;
    std::int64_t bin = 0;
    std::int64_t largest = 0;
    for (const Event& event : events) {
        const std::optional<std::pair<Time, std::int64_t>> measured = measure(event);
        if (!measured)
            continue;
        const bool isNewBin =
            std::exchange(bin, (measured->first - range.begin) / length) != (measured->first - range.begin) / length;
        if (kept.empty() || isNewBin)
            kept.push_back(&event);
        else if (measured->second <= largest)
            continue;
        kept.back() = &event;
        largest = measured->second;
    }
    return kept;
}

std::vector<const JvmStop*> longestStops(const JvmScope& scope, bool holdPauses, std::size_t bins)
{
    return largestPerBin(eventsOverlapping(scope.jvm->stops, scope.range), scope.range, bins, [&](const JvmStop& stop) {
        return (stop.pauseCount > 0) == holdPauses
                   ? std::optional(std::pair(stop.range.begin, stop.range.length().count()))
                   : std::nullopt;
    });
}

} // namespace

std::vector<const JvmStop*> longestGcStops(const JvmScope& scope, std::size_t bins)
{
    return longestStops(scope, true, bins);
}

std::vector<const JvmStop*> longestOtherStops(const JvmScope& scope, std::size_t bins)
{
    return longestStops(scope, false, bins);
}

std::vector<const AllocationStall*> longestStalls(const JvmScope& scope, std::size_t bins)
{
    return largestPerBin(std::span(scope.jvm->allocationStalls), scope.range, bins, [&](const AllocationStall& stall) {
        return scope.holds(stall.range)
                   ? std::optional(std::pair(std::max(stall.range.begin, scope.range.begin), stall.length().count()))
                   : std::nullopt;
    });
}

std::vector<const HeapReading*> extremeHeapReadings(const JvmScope& scope, HeapReading::When when, std::size_t bins)
{
    const std::int64_t sign = when == HeapReading::When::AfterGc ? -1 : 1;
    return largestPerBin(eventsDuring(scope.jvm->heap, scope.range), scope.range, bins, [&](const HeapReading& sample) {
        return sample.when == when ? std::optional(std::pair(sample.time, sign * sample.used)) : std::nullopt;
    });
}

std::vector<const Collection*> fullestCollections(const JvmScope& scope, PackedBytes (*usedIn)(const Collection&),
                                                  std::size_t bins)
{
    return largestPerBin(std::span(scope.jvm->collections), scope.range, bins, [&](const Collection& collection) {
        const PackedBytes used = usedIn(collection);
        return used && scope.holds(collection.range) ? std::optional(std::pair(collection.range.end, *used))
                                                     : std::nullopt;
    });
}

std::vector<StopBin> stopHistogram(const JvmScope& scope)
{
    const std::span<const Duration> edges = lengthBinEdges();
    std::vector<StopBin> bins;
    for (std::size_t i = 1; i < edges.size(); ++i)
        bins.push_back({edges[i - 1], edges[i]});
    const auto add = [&](TimeRange range, std::int64_t StopBin::*count) {
        StopBin& bin = bins[lengthBinOf(std::max<Duration>(range.length(), 1us))];
        ++(bin.*count);
        if (range.length() >= bin.longest.length())
            bin.longest = range;
    };
    for (const JvmStop& stop : eventsOverlapping(scope.jvm->stops, scope.range))
        add(stop.range, &StopBin::stops);
    scope.forEach(scope.jvm->allocationStalls, [&](const AllocationStall& stall) {
        if (stall.kind != AllocationStall::Kind::Pacing)
            add(stall.range, &StopBin::stalls);
    });
    const auto isUsed = [](const StopBin& bin) { return bin.stops + bin.stalls > 0; };
    bins.erase(std::find_if(bins.rbegin(), bins.rend(), isUsed).base(), bins.end());
    bins.erase(bins.begin(), std::find_if(bins.begin(), bins.end(), isUsed));
    return bins;
}

std::vector<CompileBin> compileActivity(const JvmScope& scope, const QString& methodText, std::size_t bins)
{
    constexpr int topLevel = 4;
    const Duration length = binLengthOf(scope.range, bins);
    std::vector<CompileBin> activity(bins);
    for (std::size_t i = 0; i < bins; ++i)
        activity[i].range = {scope.range.begin + length * static_cast<std::int64_t>(i),
                             scope.range.begin + length * static_cast<std::int64_t>(i + 1)};
    const MethodFilter isWanted(*scope.jvm, methodText);
    scope.forEach(scope.jvm->compilations, [&](const Compilation& compilation) {
        if (!isWanted(compilation.method))
            return;
        const TimeRange range = compilation.range.clippedTo(scope.range);
        const auto last = static_cast<std::size_t>((range.end - scope.range.begin) / length);
        for (auto i = static_cast<std::size_t>((range.begin - scope.range.begin) / length); i <= last; ++i)
            activity[i].timeByTier.at(compilation.level >= topLevel ? 1 : 0) +=
                range.clippedTo(activity[i].range).length();
        ++activity[last].finished;
        activity[last].codeBytesSoFar += compilation.codeBytes;
    });
    for (std::size_t i = 1; i < bins; ++i)
        activity[i].codeBytesSoFar += activity[i - 1].codeBytesSoFar;
    return activity;
}

} // namespace stallview::analysis
