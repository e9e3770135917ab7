#include "tests/userspace/told_lanes.h"

#include "core/report/field_cells.h"

#include <algorithm>

namespace stallview::test {

std::vector<PlacedSpan> spansOf(const Trace& trace)
{
    std::vector<PlacedSpan> all;
    for (const Lane& lane : trace.lanes) {
        const auto first = std::ssize(all);
        for (std::size_t level = 0; lane.spans() && level < lane.spans()->levels.size(); ++level) {
            const Column<Span>& spans = lane.spans()->levels[level].spans;
            for (std::size_t i = 0; i < spans.size(); ++i)
                all.push_back({&lane, level, spans[i]});
        }
        std::ranges::stable_sort(all.begin() + first, all.end(), {},
                                 [](const PlacedSpan& each) { return each.span.range.begin; });
    }
    return all;
}

QString toldFields(const Trace& trace, const PlacedSpan& placed)
{
    QStringList fields;
    for (const Field& field : placed.lane->spans()->fieldsOf(placed.span))
        fields << trace.name(field.name) + '=' + report::cellText(report::cellOf(field, *placed.lane, trace), {});
    return fields.join(' ');
}

QString toldLanes(const Trace& trace)
{
    const auto timeText = [&](Time time) { return QString::number((time - trace.extent.begin).count()); };
    QString text;
    const Lane* lane = nullptr;
    for (const PlacedSpan& each : spansOf(trace)) {
        const LaneInfo& info = each.lane->info;
        if (std::exchange(lane, each.lane) == each.lane)
            text += ", ";
        else
            text += (text.isEmpty() ? "" : " | ") +
                    (isThread(info.thread) ? QString::number(valueOf(trace.thread(info.thread).tid)) : info.title) +
                    ": ";
        const Span& span = each.span;
        text += QString(qsizetype(each.level), '.') + trace.name(span.name) + ' ';
        text += (span.ends == Span::Ends::BeginMissing ? "?" : "") + timeText(span.range.begin);
        if (span.category != Category::Mark)
            text += '-' + timeText(span.range.end) + (span.ends == Span::Ends::EndMissing ? "?" : "");
        if (span.fieldCount > 0)
            text += ' ' + toldFields(trace, each);
    }
    return text;
}

} // namespace stallview::test
