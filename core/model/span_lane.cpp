#include "core/model/span_lane.h"

namespace stallview {
namespace {

bool isOverAt(const Span& span, Time time)
{
    return span.range.end <= time && span.range.begin < time;
}

/// `first` and `next` are the first spans that are not over at the range's begin and at its end.
SpanTotals totalsBetween(const SpanLevel& level, TimeRange range, std::size_t first, std::size_t next)
{
    const Column<Span>& spans = level.spans;
    const std::size_t end = next + (next < spans.size() && spans[next].range.begin < range.end ? 1 : 0);
    if (first >= end || range.empty())
        return {};
    const SpanLevel::Summary sum =
        level.summaries.over(first, end, [&](std::size_t i) { return SpanLevel::Summary::of(spans[i], i); });
    const Duration outside =
        std::max(range.begin - spans[first].range.begin, 0ns) + std::max(spans[end - 1].range.end - range.end, 0ns);
    return {sum.total - outside, end - first, &spans[std::min<std::size_t>(sum.longestIndex, end - 1)]};
}

} // namespace

std::size_t SpanLevel::firstNotOver(Time time) const
{
    return spans.partitionPoint(0, spans.size(), [time](const Span& span) { return isOverAt(span, time); });
}

const Span* SpanLevel::at(Time time) const
{
    const std::size_t next =
        spans.partitionPoint(0, spans.size(), [time](const Span& span) { return span.range.begin <= time; });
    return next > 0 && !isOverAt(spans[next - 1], time) ? &spans[next - 1] : nullptr;
}

const Span* SpanLevel::nearest(Time time, Duration reach) const
{
    if (const Span* span = at(time))
        return span;
    const std::size_t next = firstNotOver(time);
    const Duration ahead = next < spans.size() ? spans[next].range.begin - time : Duration::max();
    const Duration behind = next > 0 ? time - spans[next - 1].range.end : Duration::max();
    if (spans.empty() || std::min(ahead, behind) > reach)
        return nullptr;
    return &spans[ahead <= behind ? next : next - 1];
}

SpanTotals SpanLevel::totals(TimeRange range) const
{
    return totalsBetween(*this, range, firstNotOver(range.begin), firstNotOver(range.end));
}

void SpanLevel::bucketTotals(std::span<const Time> edges, std::span<SpanTotals> totals) const
{
    std::size_t first = edges.empty() ? 0 : firstNotOver(edges.front());
    for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
        const Time end = edges[i + 1];
        const std::size_t next =
            spans.partitionPointNear(first, [end](const Span& span) { return isOverAt(span, end); });
        totals[i] = totalsBetween(*this, {edges[i], end}, first, next);
        first = next;
    }
}

QString SpanLane::textOf(const Field& field) const
{
    const auto place = static_cast<std::uint64_t>(field.bits);
    const std::vector<char> bytes = texts.copyOf(place >> 16U, place & 0xffffU);
    return QString::fromUtf8(bytes.data(), std::ssize(bytes));
}

} // namespace stallview
