#include "ui/timeline/legend.h"

#include "core/analysis/why_text.h"
#include "core/report/totals_tables.h"
#include "ui/cause_color.h"
#include "ui/row_items.h"
#include "ui/timeline/fold_pixels.h"
#include "ui/timeline/state_pixels.h"

#include <QFontMetricsF>

#include <algorithm>

namespace stallview::ui {
namespace {

constexpr int legendMargin = 12;
constexpr int legendPadding = 4;
constexpr int swatchSize = 11;

QString overlayTitle(const ViewState& view)
{
    if (view.overlayKind() == OverlayKind::CriticalPath)
        return "Critical path";
    return view.overlay().size() > 1 ? "Victim to culprit" : "The stall";
}

} // namespace

LegendScope legendScopeOf(const Trace& trace)
{
    LegendScope scope{.hasStates = trace.hasKernelTrace()};
    for (const Lane& lane : trace.lanes) {
        if (const SpanLane* spans = lane.spans())
            scope.categories |= spans->categories;
    }
    for (const LaneGroup& group : trace.laneGroups) {
        for (const HeatLine& line : heatLinesOf(trace, group)) {
            scope.categories.set(indexOf(line.category));
            scope.hasGreyHeat |= line.category == Category::General;
        }
    }
    return scope;
}

LegendScope legendScopeOf(const Trace& trace, const std::vector<std::span<const Row>>& rows)
{
    LegendScope scope;
    bool hasThreads = false;
    for (const std::span<const Row> band : rows) {
        for (const Row& row : band) {
            // It sums up rows that are not there.
            if (row.isFoldedHeading && !row.id.is(Heading::Cpus))
                return legendScopeOf(trace);
            scope.hasStates |= row.id.is(Heading::Cpus) || trackOf(trace, row.id) != nullptr;
            hasThreads |= isThread(row.thread);
            if (row.id.shape == RowId::Shape::Spans)
                scope.categories |= trace.lane(row.id.lane()).spans()->categories;
        }
    }
    // These tint threads' rows.
    for (const Lane& lane : trace.lanes) {
        if (lane.info.shadesGroup && lane.spans() && hasThreads)
            scope.categories |= lane.spans()->categories;
    }
    return scope;
}

Legend::Legend(const ViewState& view, const Theme& colors, int width, const LegendScope& scope)
    : m_colors(colors), m_width(width)
{
    const Trace& trace = *view.trace();
    if (scope.hasStates && trace.hasKernelTrace()) {
        for (const State state : threadStates)
            m_entries.push_back(
                {report::stateTitle(state, trace.recordedEverywhere()), colors.color(state), heightOf(state)});
        m_entries.push_back({"Brief runs", mixed(colors.base, colors.color(State::Running), 0.22)});
        m_entries.push_back({"CPU queue", colors.color(State::WaitCpu), 0.25});
    }
    for (std::size_t i = 0; i < categoryCount; ++i) {
        if (const auto category = static_cast<Category>(i); scope.categories[i] && category != Category::General)
            m_entries.push_back({categoryTitle(category), colors.color(category), 1, category == Category::Mark});
    }
    for (const RaisedWait& wait : view.raisedRows().waits) {
        if (const QColor color = causeColor(wait.cause, colors);
            std::ranges::find(m_entries, color, &Entry::color) == m_entries.end())
            m_entries.push_back({analysis::causeTitle(wait.cause), color});
    }
    if (scope.hasGreyHeat)
        m_entries.push_back({"Other activity", colors.mutedText});
    if (!view.overlay().empty())
        m_entries.push_back({overlayTitle(view), colors.text, 0.15F});
    if (trace.loadedUntil)
        m_entries.push_back({"Not loaded"});
    else if (std::ranges::any_of(trace.cpus, [](const Cpu& cpu) { return !cpu.gaps.empty(); }))
        m_entries.push_back({"No data"});
    if (view.colorsCpusByThread() && trace.hasKernelTrace())
        m_entries.push_back({"CPUs: by thread", colors.series(5)});

    const QFontMetricsF measure(metrics().font(Face::Small));
    QPointF next(legendMargin, legendPadding);
    for (Entry& entry : m_entries) {
        const double entryWidth = swatchSize + 8 + std::ceil(measure.horizontalAdvance(entry.title));
        if (next.x() + entryWidth > width && next.x() > legendMargin)
            next = {legendMargin, next.y() + metrics().bar()};
        entry.place = {next, QSizeF(entryWidth, metrics().bar())};
        next.rx() += entryWidth + 9;
    }
}

int Legend::height() const
{
    return m_entries.empty() ? 0 : qRound(m_entries.back().place.bottom()) + legendPadding;
}

QStringList Legend::titles() const
{
    QStringList titles;
    for (const Entry& entry : m_entries)
        titles << entry.title;
    return titles;
}

void Legend::paint(Canvas& canvas, int top) const
{
    canvas.fill(QRectF(0, top, m_width, height()), m_colors.base);
    canvas.fill(QRectF(0, top, m_width, 1), m_colors.grid);
    for (const Entry& entry : m_entries) {
        const QRectF place = entry.place.translated(0, top);
        const double height = std::max(2.F, std::round(swatchSize * entry.height));
        const QRectF swatch(place.left(), std::floor(place.center().y() + swatchSize / 2.0) - height, swatchSize,
                            height);
        if (entry.isMark)
            canvas.fillPolygon(markShape().translated(swatch.center() - QPointF(0, 1)), entry.color);
        else if (entry.color.isValid())
            canvas.fill(swatch, entry.color);
        else
            canvas.hatch(swatch, m_colors);
        canvas.text(place.adjusted(swatchSize + 5, 0, 4, 0), entry.title, {Face::Small, m_colors.mutedText});
    }
}

} // namespace stallview::ui
