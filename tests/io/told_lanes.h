#pragma once

#include "core/model/trace.h"

namespace stallview::test {

/// Ends the program if there is none.
inline const Lane& laneTitled(const Trace& trace, const QString& title)
{
    const auto lane = std::ranges::find_if(trace.lanes, [&](const Lane& each) { return each.info.title == title; });
    if (lane == trace.lanes.end())
        qFatal("There is no lane \"%s\"", qUtf8Printable(title));
    return *lane;
}

/// In milliseconds: spans by level, as "name 10-20", with a "?" if an end is missing; or points, as "10=800".
inline QString toldLane(const Trace& trace, const QString& title)
{
    const auto ms = [&](Time time) { return QString::number((time - trace.extent.begin) / 1ms); };
    const Lane& lane = laneTitled(trace, title);
    QStringList told;
    if (const CounterLane* counter = lane.counter()) {
        for (const CounterPoint& point : counter->points.copyOf(0, counter->points.size()))
            told << ms(point.time) + '=' + (point.isKnown() ? QString::number(point.value) : "?");
        return told.join("; ");
    }
    for (const SpanLevel& level : lane.spans()->levels) {
        for (const Span& span : level.spans.copyOf(0, level.spans.size()))
            told << trace.name(span.name) + ' ' + ms(span.range.begin) + '-' + ms(span.range.end) +
                        (span.ends == Span::Ends::Whole ? "" : "?");
    }
    return told.join("; ");
}

} // namespace stallview::test
