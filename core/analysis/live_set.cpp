#include "core/analysis/live_set.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace stallview::analysis {
namespace {

/// Student's t for a two-sided 95 % interval, or a little more.
double studentFactor(std::size_t degreesOfFreedom)
{
    static constexpr std::array few{12.71, 4.31, 3.19, 2.78, 2.58};
    const auto degrees = static_cast<double>(degreesOfFreedom);
    return degreesOfFreedom <= few.size() ? few.at(degreesOfFreedom - 1)
                                          : 1.96 + 2.4 / degrees + 3.3 / (degrees * degrees);
}

/// Takes three points or more. Absent if they are of one moment.
std::optional<LiveSet::Line> liveSetLine(std::span<const Collection* const> points)
{
    const auto secondsOf = [&](const Collection* point) { return toSeconds(point->range.end - points[0]->range.end); };
    const auto count = static_cast<double>(points.size());
    double meanTime = 0;
    double meanBytes = 0;
    for (const Collection* point : points) {
        meanTime += secondsOf(point) / count;
        meanBytes += static_cast<double>(*point->usedAfter);
    }
    meanBytes /= count;
    double timeSquares = 0;
    double products = 0;
    double byteSquares = 0;
    for (const Collection* point : points) {
        const double time = secondsOf(point) - meanTime;
        const double bytes = static_cast<double>(*point->usedAfter) - meanBytes;
        timeSquares += time * time;
        products += time * bytes;
        byteSquares += bytes * bytes;
    }
    if (timeSquares <= 0)
        return std::nullopt;
    const double slope = products / timeSquares;
    const double variance = std::max(0.0, byteSquares - slope * products) / (count - 2);
    return LiveSet::Line{slope, studentFactor(points.size() - 2) * std::sqrt(variance / timeSquares),
                         meanBytes - slope * meanTime};
}

/// 1 for a rise, -1 for a fall, and 0 where the scatter may explain it or it is under a hundredth of the size.
int directionOf(const LiveSet::Line& line, std::span<const Collection* const> points)
{
    const double seconds = toSeconds(points.back()->range.end - points.front()->range.end);
    const double least = std::max(line.margin, static_cast<double>(*points.back()->usedAfter) / 100 / seconds);
    return line.bytesPerSecond > least ? 1 : line.bytesPerSecond < -least ? -1 : 0;
}

LiveSet::Trend trendOf(const LiveSet::Line& line, std::span<const Collection* const> points)
{
    const int direction = directionOf(line, points);
    if (direction <= 0)
        return direction < 0 ? LiveSet::Trend::Shrinking : LiveSet::Trend::Unclear;
    // A program that is warming up grows too.
    const std::span<const Collection* const> later = points.subspan((points.size() - 1) / 2);
    const std::optional<LiveSet::Line> lately = liveSetLine(later);
    return lately && directionOf(*lately, later) > 0 ? LiveSet::Trend::Growing : LiveSet::Trend::LevelledOff;
}

LiveSet::Basis basisOf(const Collection& collection, const Jvm& jvm)
{
    if (!collection.usedAfter || !(collection.isGlobal || collection.type == GcType::Mixed))
        return LiveSet::Basis::None;
    if (collection.type == GcType::Mixed)
        return LiveSet::Basis::MixedCollections;
    if (collection.isFull())
        return LiveSet::Basis::FullCollections;
    // G1's and CMS's cycles leave the young generation as it is, and G1's frees next to nothing.
    return jvm.copiesConcurrently() ? LiveSet::Basis::ConcurrentCycles : LiveSet::Basis::None;
}

} // namespace

LiveSet liveSetOf(const JvmScope& scope)
{
    using Basis = LiveSet::Basis;
    std::array<std::vector<const Collection*>, indexOf(Basis::MixedCollections) + 1> byBasis;
    bool isInSeries = false;
    scope.forEach(scope.jvm->collections, [&](const Collection& collection) {
        const Basis basis = basisOf(collection, *scope.jvm);
        std::vector<const Collection*>& points = byBasis.at(indexOf(basis));
        if (std::exchange(isInSeries, basis == Basis::MixedCollections) && isInSeries)
            points.back() = &collection;
        else if (basis != Basis::None)
            points.push_back(&collection);
    });

    // The kinds leave different amounts of garbage, so they are never mixed. The most exact that has enough wins.
    auto* chosen = std::ranges::max_element(
        byBasis, {}, [](const auto& points) { return std::min(points.size(), LiveSet::fewestPoints); });
    LiveSet live{static_cast<Basis>(chosen - byBasis.data()), std::move(*chosen)};
    if (live.points.size() >= LiveSet::fewestPoints && scope.jvm->timeBase != JvmTimeBase::None)
        live.line = liveSetLine(live.points);
    if (live.line)
        live.trend = trendOf(*live.line, live.points);
    return live;
}

} // namespace stallview::analysis
