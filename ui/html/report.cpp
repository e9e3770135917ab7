#include "ui/html/report.h"

#include "core/analysis/findings.h"
#include "core/files/save_file.h"
#include "core/load/spare_recordings.h"
#include "core/model/text.h"
#include "core/report/clock_tables.h"
#include "core/report/health_table.h"
#include "core/report/jvm_contents.h"
#include "ui/html/report_sections.h"
#include "ui/panels/jvm/compiler_charts.h"
#include "ui/panels/jvm/jvm_panel.h"
#include "ui/panels/parts/chart.h"
#include "ui/theme.h"

#include <QCoreApplication>
#include <QFile>

#include <algorithm>

namespace stallview::ui {
namespace {

constexpr std::size_t mostReportedStops = 10;
constexpr std::size_t mostReportedJvms = 4;
constexpr std::size_t mostReportedRows = 200;

std::vector<ReportedJvm> gatherJvms(const Trace& trace, TimeRange range, const std::stop_token& stop)
{
    std::vector<analysis::JvmScope> scopes;
    for (const std::shared_ptr<const Jvm>& jvm : trace.jvms)
        scopes.push_back(chartedScope(*jvm, range));
    std::ranges::stable_sort(scopes, std::greater(), [](const analysis::JvmScope& scope) {
        return std::pair(scope.jvm->clock.isPlaced(), scope.jvm->covered.stops.within(scope.range));
    });
    scopes.resize(std::min(scopes.size(), mostReportedJvms));
    std::vector<ReportedJvm> jvms;
    for (const analysis::JvmScope& scope : scopes) {
        if (stop.stop_requested())
            break;
        jvms.push_back({GcSeries(scope), analysis::summariseGc({&scope, 1}), analysis::summariseMemory(scope),
                        analysis::summariseJit({&scope, 1}, {}),
                        analysis::compileActivity(scope, {}, compileChartBins)});
    }
    return jvms;
}

/// What the recording is compared with. Null if that is nothing, or itself.
TracePtr otherRecordingOf(const ReportRequest& request)
{
    if (!request.compared || request.compared->before.trace == request.compared->after.trace)
        return nullptr;
    return (request.compared->before.trace == request.trace ? request.compared->after : request.compared->before).trace;
}

std::vector<report::Figure> recordingFigures(const ViewState& view)
{
    const Trace& trace = *view.trace();
    std::vector<report::Figure> figures;
    if (const DayClock clock = dayClockOf(trace); clock != DayClock::None)
        figures.push_back({{"begin", "Recorded"}, formatDate(trace.extent.begin, zoneOf(view.timeMode()), clock)});
    const auto hasTimes = [](const std::shared_ptr<const Jvm>& jvm) { return jvm->timeBase != JvmTimeBase::None; };
    if (trace.events > 0 || std::ranges::any_of(trace.jvms, hasTimes))
        figures.push_back({{"duration_ns", "Length"}, trace.extent.length()});
    if (!trace.hosts.join(QString()).isEmpty())
        figures.push_back({{"hosts", trace.hosts.size() > 1 ? "Hosts" : "Host"}, trace.hosts.join(", ")});
    for (const auto& [title, count] :
         std::initializer_list<std::pair<QString, std::size_t>>{{"CPUs", trace.cpus.size()},
                                                                {"Threads", trace.threads.size()},
                                                                {"JVMs", trace.jvms.size()},
                                                                {"Events", trace.events}}) {
        if (count > 0)
            figures.push_back({{title, title}, report::Count{static_cast<std::int64_t>(count)}});
    }
    return figures;
}

void writeBookmarks(HtmlPage& page, const ReportContent& content)
{
    report::Table table{{{"begin_ns", "At"}, {"duration_ns", "Length"}, {"note", "Note"}}};
    for (const auto& [range, note] : content.request.bookmarks)
        table.rows.push_back({{range.begin, range.empty() ? report::Cell() : range.length(), note}});
    page.addTable(table, mostReportedRows);
}

void writeHealthOf(HtmlPage& page, const Trace& trace, const QStringList& columns)
{
    if (trace.diagnostics.empty())
        page.add("p", report::nothingIsAmiss);
    report::Table table = report::healthTable(trace);
    table.columns.back().title = "Next time";
    page.addTable(report::showingOnly(std::move(table), columns), mostReportedRows);
    QStringList notes;
    for (qsizetype host = 1; host < trace.hosts.size(); ++host)
        notes << "Clock of " + trace.hosts[host] + ": " + report::hostClockText(trace, static_cast<HostId>(host));
    notes << report::describeJvmContents(trace);
    for (const QString& note : notes.mid(0, mostReportedRows))
        page.add("p class=note", note);
}

void writeHealth(HtmlPage& page, const ReportContent& content)
{
    writeHealthOf(page, *content.request.trace, {"kind", "message", "begin_ns", "remedy"});
    if (const TracePtr other = otherRecordingOf(content.request)) {
        page.add("h3", "Of " + other->title + ", which it is compared with");
        // The page's times are not that one's.
        writeHealthOf(page, *other, {"kind", "message", "remedy"});
    }
}

struct ReportSection {
    QString anchor;
    QString title;
    void (*write)(HtmlPage&, const ReportContent&) = nullptr;
};

/// Only those that the recording has something for.
std::vector<ReportSection> reportSections(const ReportContent& content)
{
    std::vector<ReportSection> sections;
    if (content.comparison)
        sections.push_back({"comparison", "Comparison", writeComparison});
    sections.push_back(
        {"overview", content.comparison ? "Overview of " + content.request.trace->title : "Overview", writeOverview});
    if (!content.findings.list.empty())
        sections.push_back({"findings", "Findings", writeFindings});
    if (!content.longestStops.empty())
        sections.push_back({"pauses", "Longest pauses", writePauses});
    if (!content.jvms.empty())
        sections.push_back({"gc", "Garbage collection", writeGc});
    if (std::ranges::any_of(content.jvms,
                            [](const ReportedJvm& each) { return hasCompilerData(*each.series.scope.jvm); }))
        sections.push_back({"compiler", "Compiler", writeCompiler});
    if (!content.request.bookmarks.empty())
        sections.push_back({"bookmarks", "Bookmarks", writeBookmarks});
    sections.push_back({"health", "Health of the recording", writeHealth});
    return sections;
}

void writeReportHeader(HtmlPage& page, const ViewState& view, const ReportContent& content)
{
    const ReportRequest& request = content.request;
    page.add("p class=brand", "Stallview report");
    page.add("h1", request.trace->title);
    page.addFigures(recordingFigures(view));
    page.nest("nav", [&] {
        for (const ReportSection& section : reportSections(content))
            page.add("a", section.title, {{"href", '#' + section.anchor}});
    });
    if (!isWholeRecording(request)) {
        page.add("p class=warning", "This report is about the " + formatDuration(request.range.length()) + " from " +
                                        view.timeText(request.range.begin, 3) + " only.");
    }
    if (const auto warnings = std::ranges::count_if(request.trace->diagnostics, &Diagnostic::isWarning); warnings > 0) {
        page.nest("p class=warning", [&] {
            page.text("Part of the recording is lost, skipped or in doubt: see the ");
            page.add("a href=#health", counted(warnings, "warning") + " on its health.");
        });
    }
}

QByteArray reportHtml(const ReportContent& content)
{
    ViewState view;
    prepareReportView(view, content.request);
    // Milliseconds, unless the whole is too short for them.
    const int decimals = content.request.range.length() < 1s ? 6 : 3;
    HtmlPage page([&](Time time) { return view.timeText(time, decimals); });
    page.nest("header", [&] { writeReportHeader(page, view, content); });
    page.nest("main", [&] {
        for (const ReportSection& section : reportSections(content)) {
            page.nest("section", {{"id", section.anchor}}, [&] {
                page.add("h2", section.title);
                section.write(page, content);
            });
        }
    });
    const bool isRelative = view.timeMode() == TimeMode::Relative;
    page.add("footer", QString("Made by Stallview " + QCoreApplication::applicationVersion()).trimmed() + ". " +
                           (isRelative ? "Times count from the start of the recording."
                                       : "Times of day are on the same clock as the date at the top."));
    QFile styleSheet(":/report.css");
    return page.bytes(content.request.trace->title + " · Stallview report",
                      styleSheet.open(QIODevice::ReadOnly) ? styleSheet.readAll() : QByteArray());
}

} // namespace

bool isWholeRecording(const ReportRequest& request)
{
    return request.range.begin <= request.trace->extent.begin && request.range.end >= request.trace->extent.end;
}

void prepareReportView(ViewState& view, const ReportRequest& request)
{
    view.setTrace(request.trace);
    view.setBookmarks(request.bookmarks);
    view.setTimeMode(request.timeMode);
}

void addChartToReport(HtmlPage& page, const ReportRequest& request, const QString& title,
                      const std::function<void(Chart&)>& plot)
{
    ViewState view;
    prepareReportView(view, request);
    Chart chart(view, title);
    chart.resize(reportPictureWidth / 2 - 8, 220);
    plot(chart);
    chart.replot();
    page.addPicture(chart.size(), "Chart: " + chart.accessibleName(),
                    [&](QPaintDevice& device) { chart.paintTo(device); });
}

ReportContent gatherReport(const ReportRequest& request, const std::stop_token& stop)
{
    const Trace& trace = *request.trace;
    ReportContent content{request, analysis::findStalls(trace, request.range, stop),
                          analysis::longestStopCauses(trace, request.range, mostReportedStops)};
    if (!content.longestStops.empty())
        content.longestPause = explainPause(trace, content.longestStops.front());
    content.jvms = gatherJvms(trace, request.range, stop);
    if (request.compared)
        content.comparison = gatherComparison(*request.compared, stop);
    return content;
}

std::optional<Error> refusedReportPath(const QString& path, const ReportRequest& request)
{
    const TracePtr other = otherRecordingOf(request);
    const std::optional<Error> error = load::spareRecordings(path, *request.trace);
    return error || !other ? error : load::spareRecordings(path, *other);
}

std::optional<Error> saveReport(const QString& path, const ReportContent& content)
{
    if (std::optional<Error> error = refusedReportPath(path, content.request))
        return error;
    return files::saveFile(path, [&](QIODevice& out) {
        ThemeSwitch::instance().runInLightTheme([&] { out.write(reportHtml(content)); });
    });
}

} // namespace stallview::ui
