#include "app/compare_options.h"
#include "app/run_command.h"
#include "app/shown_bookmarks.h"
#include "ui/html/report.h"
#include "ui/theme.h"

#include <QFileInfo>

namespace stallview::app {
namespace {

QString misusedReportOption(const QCommandLineParser& arguments)
{
    for (const QString option : {"baseline-from", "baseline-to", "span", "filter"}) {
        if (arguments.isSet(option) && !arguments.isSet("baseline"))
            return "--" + option + " goes with --baseline";
    }
    const QString ending = QFileInfo(arguments.value("output")).suffix().toLower();
    return ending == "html" || ending == "htm" ? QString() : "name the report with -o, ending in .html";
}

ExitStatus runReport(const Invocation& call)
{
    // It would say that nothing stands out.
    if (call.range.empty())
        return fail(ExitStatus::UnusableInput, "there is nothing to report on");
    const QString path = call.arguments.value("output");
    ui::ReportRequest request{call.trace, call.range, bookmarksWithWarnings(*call.trace)};
    if (const QStringList paths = call.arguments.values("baseline"); !paths.isEmpty()) {
        const TracePtr trace = loadAnother(call, paths);
        if (!trace)
            return ExitStatus::UnusableInput;
        const Result<analysis::ComparedSide> baseline = sideOf(call.arguments, trace, "baseline");
        if (!baseline)
            return fail(ExitStatus::WrongUsage, baseline.error().message);
        if (baseline->range.empty())
            return fail(ExitStatus::UnusableInput, "the baseline's range holds nothing of its recording");
        request.compared = {*baseline, {call.trace, call.range, baseline->filter, baseline->onlySpans}};
    }
    std::optional<Error> error = ui::refusedReportPath(path, request);
    if (!error) {
        ui::prepareLook();
        error = ui::saveReport(path, ui::gatherReport(request));
    }
    return error ? fail(ExitStatus::UnusableInput, error->message) : ExitStatus::Done;
}

const CommandRegistration reportCommand({
    .name = "report",
    .summary = "Save the findings, charts, bookmarks and health as one HTML file.",
    .options =
        QList<QCommandLineOption>{
            {{"o", "output"}, "The report, ending in .html.", "FILE"},
            {"baseline", "Also say what changed since this recording. Repeat it for further files of it.", "FILE"},
            {"span", "Compare only these spans with the baseline. May be repeated.", "GLOB"},
            {"filter", "Compare only threads with this in their name.", "TEXT"}} +
        sideOptions("baseline"),
    .misuse = misusedReportOption,
    .run = runReport,
    .paints = true,
});

} // namespace
} // namespace stallview::app
