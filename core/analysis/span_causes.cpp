#include "core/analysis/span_causes.h"

#include "core/analysis/longest.h"
#include "core/analysis/why.h"
#include "core/analysis/why_text.h"
#include "core/model/text.h"

#include <cmath>
#include <map>

namespace stallview::analysis {
namespace {

constexpr std::size_t mostSampledSpans = 40;

std::array<Duration, causeCount> meanTimeByCause(const Trace& trace, const std::vector<FoundSpan>& spans,
                                                 const std::stop_token& stop)
{
    std::array<Duration, causeCount> mean{};
    for (const FoundSpan& found : spans) {
        if (stop.stop_requested())
            break;
        if (const std::optional<Explanation> why = explainSpan(trace, found, stop))
            std::ranges::transform(mean, why->timeByCause, mean.begin(), std::plus());
        else
            mean[indexOf(Cause::Unknown)] += found.span->range.length();
    }
    for (Duration& time : mean)
        time /= std::max<std::int64_t>(1, std::ssize(spans));
    return mean;
}

} // namespace

std::optional<Explanation> explainSpan(const Trace& trace, const FoundSpan& found, const std::stop_token& stop)
{
    if (!isThread(found.thread))
        return std::nullopt;
    return explain(trace, found.thread, found.span->range, trace.name(found.span->name), stop);
}

std::optional<SpanContrast> contrastSpans(const Trace& trace, const SpanQuery& query, const SpanGroup& group,
                                          const std::stop_token& stop)
{
    constexpr std::size_t fewestSpans = 10;
    const auto count = static_cast<std::size_t>(group.statistics.count);
    if (count < fewestSpans)
        return std::nullopt;

    Longest<RankedSpan> longest(std::max<std::size_t>(1, count / 100));
    std::multimap<Duration, FoundSpan> byDistanceFromMedian;
    const std::size_t typicalCount = std::min(mostSampledSpans, count / fewestSpans);
    const auto offer = [&](const FoundSpan& found) {
        if (!found.isTimed())
            return;
        longest.offer({found.span->range, found});
        const Duration distance = std::chrono::abs(found.span->range.length() - group.statistics.p50);
        if (byDistanceFromMedian.size() == typicalCount) {
            if (distance >= byDistanceFromMedian.rbegin()->first)
                return;
            byDistanceFromMedian.erase(std::prev(byDistanceFromMedian.end()));
        }
        byDistanceFromMedian.emplace(distance, found);
    };
    forEachSpanOfGroup(trace, query, group.key, offer, stop);
    const std::vector<RankedSpan> slowest = longest.take();
    if (slowest.empty())
        return std::nullopt;

    SpanContrast contrast{
        .slowCount = slowest.size(), .median = group.statistics.p50, .isSampled = slowest.size() > mostSampledSpans};
    // The slow spans are cut by rank into equal parts, each of which its middle one stands for. That one is scaled to
    // its part's time, or a few very long spans would count for too much or for nothing.
    const std::size_t parts = std::min(slowest.size(), mostSampledSpans);
    for (std::size_t part = 0; part < parts; ++part) {
        const std::size_t first = part * slowest.size() / parts;
        const std::size_t end = (part + 1) * slowest.size() / parts;
        Duration total{};
        for (std::size_t i = first; i < end; ++i)
            total += slowest[i].range.length();
        contrast.slowMean += total;
        const RankedSpan& middle = slowest[(first + end) / 2];
        const double scale = toSeconds(total) / toSeconds(std::max(middle.range.length(), 1ns));
        const std::array times = meanTimeByCause(trace, {middle.found}, stop);
        for (std::size_t cause = 0; cause < causeCount; ++cause)
            contrast.extraByCause[cause] += std::chrono::round<Duration>(times[cause] * scale);
    }
    contrast.slowMean /= std::ssize(slowest);

    std::vector<FoundSpan> typical;
    for (const auto& entry : byDistanceFromMedian)
        typical.push_back(entry.second);
    const std::array usual = meanTimeByCause(trace, typical, stop);
    for (std::size_t cause = 0; cause < causeCount; ++cause)
        contrast.extraByCause[cause] = contrast.extraByCause[cause] / std::ssize(slowest) - usual[cause];
    return contrast;
}

QString contrastSentence(const SpanContrast& contrast)
{
    constexpr qsizetype mostNamed = 4;
    constexpr double leastNamedShare = 0.05;
    QString lengths =
        (contrast.slowCount == 1 ? "The slowest takes " + formatDuration(contrast.slowMean)
                                 : "The slowest 1\u00a0% take " + formatDuration(contrast.slowMean) + " on average") +
        ", against a median of " + formatDuration(contrast.median) + '.';
    std::multimap<Duration, Cause, std::greater<>> extras;
    Duration allExtra{};
    for (std::size_t cause = 0; cause < causeCount; ++cause) {
        if (const Duration extra = contrast.extraByCause[cause]; extra > 0ns) {
            extras.emplace(extra, static_cast<Cause>(cause));
            allExtra += extra;
        }
    }
    if (extras.empty())
        return lengths;
    if (allExtra == contrast.extraByCause[indexOf(Cause::Unknown)])
        return lengths + " The recording does not tell the cause.";
    QStringList parts;
    for (const auto& [extra, cause] : extras) {
        const double share = toSeconds(extra) / toSeconds(allExtra);
        if (share >= leastNamedShare && parts.size() < mostNamed)
            parts << causeTitle(cause) + QString(" %1\u00a0%").arg(std::lround(100 * share));
    }
    return lengths + " The extra time" + (contrast.isSampled ? ", in a sample: " : ": ") + parts.join(", ") + '.';
}

} // namespace stallview::analysis
