#include "core/analysis/findings.h"
#include "core/model/text.h"
#include "core/report/jvm_rows.h"
#include "core/report/pause_tables.h"
#include "core/report/pause_text.h"
#include "ui/cause_color.h"
#include "ui/html/report_sections.h"
#include "ui/panels/parts/explanation_parts.h"
#include "ui/timeline/picture.h"

#include <algorithm>

namespace stallview::ui {
namespace {

constexpr std::size_t mostRowsInReport = 48;

QString anchorOfFinding(std::size_t index)
{
    return "finding-" + QString::number(index + 1);
}

void addTimelinePicture(HtmlPage& page, const RowModel& model, const std::vector<std::span<const Row>>& rows,
                        const QString& description, std::size_t mostRows)
{
    const TimelinePicture picture(model.view(), model, theme(), reportPictureWidth, rows, mostRows);
    page.nest("div class=timeline", [&] {
        page.addPicture(picture.size(), description, [&](QPaintDevice& device) { picture.paint(device); });
    });
}

/// The picture leaves its sentence to the page.
void addProofPicture(HtmlPage& page, const ReportRequest& request, const std::function<void(ViewState&)>& show)
{
    ViewState view;
    prepareReportView(view, request);
    show(view);
    RaisedRows withoutSentence = view.raisedRows();
    withoutSentence.finding.clear();
    view.setRaisedRows(std::move(withoutSentence));
    RowModel model(view);
    model.foldManyCpus();
    addTimelinePicture(page, model, proofRows(model), "The timeline of " + view.raisedRows().title, mostRowsInReport);
}

void writeExplanation(HtmlPage& page, const Trace& trace, const analysis::Explanation& explanation)
{
    // One share, or one link, would only repeat the sentence.
    if (const ShareBar bar = barOfCauses(explanation); namedParts(bar).size() > 1) {
        page.nest("div class=shares", [&] {
            for (const BarPart& part : bar)
                page.nest("span", page.colored(part.color, part.share), [] {});
        });
        page.nest("ul class=legend", [&] {
            for (const BarPart& part : namedParts(bar))
                page.add("li", part.title + ' ' + report::wholePercent(part.share), page.colored(part.color));
        });
    }
    if (explanation.chain.size() > 1) {
        page.nest("ul class=chain", [&] {
            for (const SentenceList::Item& link : itemsOfChain(trace, explanation))
                page.add("li", link.sentence, page.colored(link.color));
        });
    }
    if (!explanation.advice.isEmpty()) {
        page.nest("p class=advice", [&] {
            page.add("b", "Next:");
            page.text(explanation.advice);
        });
    }
    if (const QString stacks = stacksOfChain(trace, explanation); !stacks.isEmpty()) {
        page.nest("div class=stack", [&] {
            for (const QString& line : stacks.split('\n'))
                page.add("code", line);
        });
    }
}

void writeFindingsList(HtmlPage& page, const ReportContent& content)
{
    const std::vector<analysis::Finding>& findings = content.findings.list;
    if (findings.empty())
        page.add("p class=verdict", analysis::nothingStandsOut);
    page.nest("ol class=summary", [&] {
        for (std::size_t i = 0; i < findings.size(); ++i) {
            page.nest("li", page.colored(causeColor(findings[i].worst.cause())), [&] {
                page.add("a", findings[i].sentence, {{"href", '#' + anchorOfFinding(i)}});
                page.add("p class=note", figuresOfFinding(findings[i]));
            });
        }
    });
    for (const QString& blindSpot : content.findings.blindSpots)
        page.add("p class=note", blindSpot);
}

void writeWholeTimeline(HtmlPage& page, const ReportContent& content)
{
    constexpr std::size_t mostRows = 24;
    const Trace& trace = *content.request.trace;
    ViewState view;
    prepareReportView(view, content.request);
    view.zoomTo(content.request.range);
    RowModel model(view);
    model.foldManyCpus();
    // Threads only where there is nothing else to show.
    const bool needsThreads = !trace.hasKernelTrace() && trace.jvms.empty();
    const auto rows = sectionsOf(model, [&](RowId heading) {
        return needsThreads || heading.is(Heading::Cpus) ||
               (heading.is(Heading::Group) && !trace.laneGroups[heading.index].host);
    });
    addTimelinePicture(page, model, rows, "The timeline of " + trace.title, mostRows);
}

} // namespace

void writeOverview(HtmlPage& page, const ReportContent& content)
{
    writeFindingsList(page, content);
    writeWholeTimeline(page, content);
}

void writeFindings(HtmlPage& page, const ReportContent& content)
{
    const Trace& trace = *content.request.trace;
    for (std::size_t i = 0; i < content.findings.list.size(); ++i) {
        const analysis::Finding& finding = content.findings.list[i];
        page.nest("article", {{"id", anchorOfFinding(i)}}, [&] {
            page.nest("header", page.colored(causeColor(finding.worst.cause())), [&] {
                page.add("h3", QString::number(i + 1) + ". " + finding.sentence);
                page.add("p class=note", figuresOfFinding(finding));
            });
            if (liesOnTimeline(trace, finding))
                addProofPicture(page, content.request,
                                [&](ViewState& view) { showFinding(view, finding, finding.worst.range); });
            const analysis::Explanation worst = worstCaseOf(finding);
            if (worst.sentence != finding.sentence)
                page.add("p class=worst", worst.sentence);
            writeExplanation(page, trace, worst);
        });
    }
}

void writePauses(HtmlPage& page, const ReportContent& content)
{
    const Trace& trace = *content.request.trace;
    report::Table table{report::pauseColumns(trace)};
    for (const analysis::StopCause& stop : content.longestStops) {
        table.rows.push_back({report::pauseCells(trace, stop, table.columns, true)});
        table.rows.back().cells.front() = report::timeCell(*stop.jvm, stop.stop->range.begin);
    }
    QStringList shown{"begin_ns", "duration_ns", "gc_id", "name", "gc_cause", "jvm"};
    if (trace.hasKernelTrace())
        shown << "cause"
              << "culprit";
    page.addTable(report::showingOnly(std::move(table), shown), content.longestStops.size());
    page.add("p class=note", report::unlistedPausesNote(trace));

    const std::optional<ExplainedPause>& pause = content.longestPause;
    // A finding may have shown it already.
    if (!pause || !pause->jvm->clock.isPlaced() ||
        std::ranges::any_of(content.findings.list, [&](const analysis::Finding& finding) {
            const TimeRange shared = finding.worst.range.clippedTo(pause->why.range);
            return finding.victim == pause->jvm->name && shared.length() * 2 > finding.worst.range.length();
        }))
        return;
    page.nest("article", [&] {
        const analysis::Cause cause = pause->why.chain.empty() ? analysis::Cause::Gc : pause->why.cause();
        page.nest("header", page.colored(causeColor(cause)), [&] {
            page.add("h3", "The longest: " + pause->why.subject + ", " + formatDuration(pause->why.range.length()));
            page.add("p", pause->why.sentence);
        });
        addProofPicture(page, content.request, [&](ViewState& view) { showPause(view, *pause); });
        writeExplanation(page, trace, pause->why);
    });
}

} // namespace stallview::ui
