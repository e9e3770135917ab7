#include "core/model/text.h"
#include "core/report/gc_headline.h"
#include "core/report/gc_memory.h"
#include "core/report/gc_tables.h"
#include "core/report/jit_tables.h"
#include "ui/html/report_sections.h"
#include "ui/panels/jvm/compiler_charts.h"

namespace stallview::ui {
namespace {

constexpr std::size_t mostJvmTableRows = 16;

void writeGcCharts(HtmlPage& page, const ReportRequest& request, const ReportedJvm& jvm)
{
    const GcSeries& series = jvm.series;
    if (!series.histogram.empty()) {
        addChartToReport(page, request, "Stops over time", [&](Chart& chart) { plotStops(chart, series); });
        addChartToReport(page, request, "Stops by length", [&](Chart& chart) { plotStopHistogram(chart, series); });
    }
    if (!series.heapBefore.empty() || !series.heapAfter.empty() || !series.heapBetween.empty())
        addChartToReport(page, request, "Heap used",
                         [&](Chart& chart) { plotHeapUse(chart, series, jvm.memory.liveSet); });
    if (!series.old.empty() || !series.metaspace.empty())
        addChartToReport(page, request, "After GC", [&](Chart& chart) { plotGenerations(chart, series); });
}

} // namespace

void writeGc(HtmlPage& page, const ReportContent& content)
{
    const Trace& trace = *content.request.trace;
    for (const ReportedJvm& reported : content.jvms) {
        const Jvm& jvm = *reported.series.scope.jvm;
        page.add("h3", jvm.name);
        QStringList facts{jvm.collectorName(), jvm.version, "Clock: " + report::clockText(jvm.clock)};
        facts.removeAll(QString());
        page.add("p class=note", facts.join("  ·  "));
        page.add("p class=warning", report::gcWarningsWithClock(jvm, reported.gc).join(' '));
        std::vector<report::Figure> figures = report::gcHeadline(reported.gc);
        std::ranges::move(report::memoryHeadline(reported.memory), std::back_inserter(figures));
        page.addFigures(figures);
        page.add(
            "p class=note",
            report::gcScopeNotes(reported.gc, !isWholeRecording(content.request) && jvm.clock.isPlaced()).join(' '));
        page.nest("div class=charts", [&] { writeGcCharts(page, content.request, reported); });
        if (reported.gc.collections > 0)
            page.add("p", report::liveSetSentence(reported.memory.liveSet));
        page.addTable(report::collectionGroupsTable(reported.gc), mostJvmTableRows);
    }
    if (content.jvms.size() < trace.jvms.size())
        page.add("p class=note", "Left out: " + counted(trace.jvms.size() - content.jvms.size(), "more JVM") + '.');
}

void writeCompiler(HtmlPage& page, const ReportContent& content)
{
    for (const ReportedJvm& reported : content.jvms) {
        const analysis::JvmScope& scope = reported.series.scope;
        if (!hasCompilerData(*scope.jvm))
            continue;
        if (content.jvms.size() > 1)
            page.add("h3", scope.jvm->name);
        page.add("p class=warning", report::missingCompilerEvents(reported.jit.recorded));
        page.addFigures(report::jitHeadline(reported.jit));
        page.nest("div class=charts", [&] {
            addChartToReport(page, content.request, "Compile activity",
                             [&](Chart& chart) { plotCompiler(chart, scope, reported.jit, reported.compileActivity); });
            if (report::hasAllCompilations(reported.jit.recorded))
                page.addTable(report::compileLevelsTable(reported.jit), mostJvmTableRows);
        });
    }
}

} // namespace stallview::ui
