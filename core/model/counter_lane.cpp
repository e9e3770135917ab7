#include "core/model/counter_lane.h"

namespace stallview {
namespace {

CounterTotals totalsOf(CounterStyle::Shape shape, const CounterPoint& point)
{
    const double amount = shape == CounterStyle::Shape::Rate ? point.value : 0;
    return point.isKnown() ? CounterTotals{point.value, point.value, amount} : CounterTotals();
}

/// Of the part of the stretch between two neighbouring points that lies in the range.
CounterTotals stretchTotals(CounterStyle::Shape shape, const CounterPoint& from, const CounterPoint& to,
                            TimeRange range)
{
    const TimeRange part = range.clippedTo({from.time, to.time});
    const bool slopes = shape == CounterStyle::Shape::Lines;
    if (part.empty() || !from.isKnown() || (slopes && !to.isKnown()) || shape == CounterStyle::Shape::Dots)
        return {};
    if (shape == CounterStyle::Shape::Rate)
        return {0, 0, 0, part.length()};
    const auto valueAt = [&](Time time) {
        return slopes ? std::lerp(from.value, to.value, toSeconds(time - from.time) / toSeconds(to.time - from.time))
                      : from.value;
    };
    const double first = valueAt(part.begin);
    const double last = valueAt(part.end);
    return {std::min(first, last), std::max(first, last), (first + last) / 2 * toSeconds(part.length()), part.length()};
}

CounterTotals recordTotals(CounterStyle::Shape shape, const CounterPoint& before, const CounterPoint& point)
{
    CounterTotals totals = totalsOf(shape, point);
    if (shape != CounterStyle::Shape::Lines || !before.isKnown() || !point.isKnown())
        return totals += stretchTotals(shape, before, point, {before.time, point.time});
    const Duration length = point.time - before.time;
    return totals += {before.value, before.value, (before.value + point.value) / 2 * toSeconds(length), length};
}

/// The points in the range are those from `first` up to `end`.
CounterTotals totalsBetween(const CounterLane& lane, TimeRange range, std::size_t first, std::size_t end)
{
    const Column<CounterPoint>& points = lane.points;
    const auto stretchBefore = [&](std::size_t point) {
        return point > 0 && point < points.size()
                   ? stretchTotals(lane.style.shape, points[point - 1], points[point], range)
                   : CounterTotals();
    };
    CounterTotals totals = stretchBefore(first);
    if (first >= end)
        return totals;
    totals += totalsOf(lane.style.shape, points[first]);
    totals += lane.summaries.over(
        first + 1, end, [&](std::size_t i) { return recordTotals(lane.style.shape, points[i - 1], points[i]); });
    return totals += stretchBefore(end);
}

} // namespace

CounterTotals CounterLane::totals(TimeRange range) const
{
    return totalsBetween(*this, range, points.firstFrom(range.begin), points.firstFrom(range.end));
}

void CounterLane::bucketTotals(std::span<const Time> edges, std::span<CounterTotals> totals) const
{
    std::size_t first = edges.empty() ? 0 : points.firstFrom(edges.front());
    for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
        const Time end = edges[i + 1];
        const std::size_t next =
            points.partitionPointNear(first, [end](const CounterPoint& point) { return point.time < end; });
        totals[i] = totalsBetween(*this, {edges[i], end}, first, next);
        first = next;
    }
}

void CounterLaneBuilder::set(Time time, double value, std::span<const Field> fields)
{
    const CounterPoint point{std::max(time, m_last.time), std::isfinite(value) ? value : CounterPoint::unknown};
    m_summaries.append(
        m_points.size() == 0 ? totalsOf(m_style.shape, point) : recordTotals(m_style.shape, m_last, point), *m_store);
    m_points.append(point, *m_store);
    for (std::size_t i = 0; i < m_style.fieldsPerPoint; ++i)
        m_fields.append(i < fields.size() ? fields[i] : Field(), *m_store);
    m_last = point;
}

CounterLane CounterLaneBuilder::take(Taking taking)
{
    return {m_style, m_points.take(taking, *m_store), m_summaries.take(taking, *m_store),
            m_fields.take(taking, *m_store)};
}

} // namespace stallview
