#include "core/model/text.h"
#include "core/report/comparison_tables.h"
#include "ui/cause_color.h"
#include "ui/html/report_sections.h"
#include "ui/panels/compare/change_chart.h"
#include "ui/panels/compare/side.h"
#include "ui/panels/stacks/flame_picture.h"

#include <algorithm>

namespace stallview::ui {
namespace {

constexpr std::size_t mostChartedChanges = 6;
constexpr std::size_t mostComparedRows = 20;
constexpr std::size_t mostFlameRowsInReport = 60;

void writeSides(HtmlPage& page, const ReportRequest& request, const analysis::ComparedSides& sides)
{
    page.nest("ul class=legend", [&] {
        for (const Side side : bothSides) {
            const ReportRequest own{sideOf(sides, side).trace, sideOf(sides, side).range, {}, request.timeMode};
            ViewState view;
            prepareReportView(view, own);
            const QString length = formatDuration(own.range.length());
            page.add(
                "li",
                sideTitle(side) + ": " + own.trace->title + ", " +
                    (isWholeRecording(own) ? "all " + length : length + " from " + view.timeText(own.range.begin, 3)),
                page.colored(sideColor(side)));
        }
    });
    if (!sides.after.filter.isEmpty() || !sides.after.onlySpans.empty())
        page.add("p class=warning", "Only the threads and spans that were chosen with a filter are compared.");
}

void writeChange(HtmlPage& page, const ReportRequest& request, const analysis::Change& change)
{
    page.nest("article class=change", [&] {
        page.nest("header", page.colored(causeColor(change.cause)), [&] {
            page.add("h3", report::verdictTitle(change.verdict) + ": " + change.sentence);
            page.add("p class=note", change.evidence);
            page.add("p", change.example);
        });
        addChartToReport(page, request, change.name, [&](Chart& chart) { plotChange(chart, change); });
    });
}

void writeFlames(HtmlPage& page, const FlameGraph& graph)
{
    const FlameSearch none;
    const FlamePicture picture{.graph = graph,
                               .search = none,
                               .colors = theme(),
                               .zoom = FlameZoom::of(graph.node(analysis::CallTree::root)),
                               .width = reportPictureWidth,
                               .rowLimit = mostFlameRowsInReport};
    page.nest("div class=timeline", [&] {
        page.addPicture(picture.size(), "A differential flame graph",
                        [&](QPaintDevice& device) { picture.paint(device); });
    });
}

} // namespace

ReportedComparison gatherComparison(const analysis::ComparedSides& sides, const std::stop_token& stop)
{
    constexpr std::size_t mostFlameGraphs = 2;
    ReportedComparison reported{sides, analysis::compare(sides, stop)};
    for (const analysis::StackMeasure measure : analysis::sharedMeasures(sides)) {
        if (reported.flames.size() == mostFlameGraphs || stop.stop_requested())
            break;
        if (FlameGraph graph(analysis::stackDifference(sides, measure, stop)); graph.tree->total() > 0)
            reported.flames.push_back(std::move(graph));
    }
    return reported;
}

void writeComparison(HtmlPage& page, const ReportContent& content)
{
    if (!content.comparison)
        return;
    const analysis::Comparison& comparison = content.comparison->result;
    page.add("p class=verdict", comparison.summary);
    writeSides(page, content.request, content.comparison->sides);
    if (!comparison.settings.empty()) {
        page.add("h3", "JVM settings that differ");
        page.addTable(report::settingsTable(comparison), mostComparedRows);
    }
    std::size_t charted = 0;
    for (; charted < std::min(comparison.changes.size(), mostChartedChanges) && comparison.changes[charted].isChange();
         ++charted)
        writeChange(page, content.request, comparison.changes[charted]);
    for (const FlameGraph& graph : content.comparison->flames)
        writeFlames(page, graph);
    report::Table rest = report::showingOnly(report::changesTable(comparison), {"verdict", "explanation"});
    rest.rows.erase(rest.rows.begin(), rest.rows.begin() + static_cast<std::ptrdiff_t>(charted));
    if (!rest.rows.empty())
        page.add("h3", charted > 0 ? "What else was compared" : "What was compared");
    page.addTable(rest, mostComparedRows);
    for (const QString& sentence : comparison.notCompared.mid(0, mostComparedRows))
        page.add("p class=note", sentence);
}

} // namespace stallview::ui
