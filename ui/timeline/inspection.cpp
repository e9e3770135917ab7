#include "ui/timeline/inspection.h"

#include "core/model/text.h"
#include "core/report/totals_tables.h"
#include "ui/row_items.h"
#include "ui/theme.h"
#include "ui/timeline/row_shape.h"

#include <algorithm>

namespace stallview::ui {
namespace {

QString toolTipLine(const QString& titleHtml, const QString& value)
{
    return "<tr><td style='padding-right:12px; color:" + theme().mutedText.name() + "'>" + titleHtml + "</td><td>" +
           value.toHtmlEscaped() + "</td></tr>";
}

QString toolTipOf(const std::vector<report::Figure>& figures, const QString& moreLines = {})
{
    constexpr qsizetype longestValue = 120;
    const auto valueOf = [](const report::Figure& figure) {
        const QString text = report::cellText(figure.value, {});
        return text.size() > longestValue ? text.left(longestValue) + "…" : text;
    };
    QString html = "<table style='white-space:pre'><tr><td colspan=2 style='padding-bottom:3px'><b>" +
                   valueOf(figures.front()).toHtmlEscaped() + "</b></td></tr>";
    for (const report::Figure& figure : std::span(figures).subspan(1))
        html += toolTipLine(figure.name.title.toHtmlEscaped(), valueOf(figure));
    return html + moreLines + "</table>";
}

/// Nothing if the pixel holds one state only.
QString pixelShareLines(const Trace& trace, RowId row, TimeRange pixel)
{
    const Track* track = trackOf(trace, row);
    const StateTotals totals = track ? track->totals(pixel) : StateTotals();
    if (std::ranges::count(totals.byState, 0ns) + 1 >= std::ssize(totals.byState))
        return {};
    const Recorded recorded =
        isThread(row.thread()) ? trace.recordedFor(row.thread()) : trace.recordedOn(trace.cpu(row.cpu()).host);
    QString lines = "<tr><td colspan=2 style='padding-top:6px; padding-bottom:3px'><b>This pixel, " +
                    formatDuration(pixel.length()) + "</b></td></tr>";
    for (std::size_t i = 0; i < stateCount; ++i) {
        const auto state = static_cast<State>(i);
        if (totals[state] > 0ns) {
            lines += toolTipLine("<span style='color:" + theme().color(state).name() + "'>■</span> " +
                                     report::stateTitle(state, recorded),
                                 formatShare(toSeconds(totals[state]) / toSeconds(pixel.length())) + "  ·  " +
                                     formatDuration(totals[state]));
        }
    }
    return lines;
}

} // namespace

std::vector<report::Figure> inspect(const ViewState& view, RowId row, Time time)
{
    Facts facts(view);
    shapeOf(row).describeAt(facts, row, time);
    return facts.figures();
}

QString barToolTip(const ViewState& view, RowId row, TimeRange pixel, Time time)
{
    Facts facts(view);
    shapeOf(row).describeAt(facts, row, time);
    if (facts.figures().size() < 2)
        return {};
    shapeOf(row).describePixel(facts, row, pixel);
    return toolTipOf(facts.figures(), pixelShareLines(*view.trace(), row, pixel));
}

QString nameToolTip(const ViewState& view, const RowModel& model, const Row& row)
{
    Facts facts(view);
    facts.add("Name", captionOf(row, model).name);
    (isThread(row.thread) ? threadRowShape() : shapeOf(row.id)).describe(facts, model, row);
    if (const Track* track = trackOf(*view.trace(), row.id)) {
        const StateTotals totals = track->totals(view.visibleRange());
        facts.add("Busy in view", totals.onCpu());
        if (totals[State::WaitCpu] > 0ns)
            facts.add("Waiting for a CPU", totals[State::WaitCpu]);
    }
    return facts.figures().empty() ? QString() : toolTipOf(facts.figures());
}

} // namespace stallview::ui
