#include "app/command.h"
#include "app/picture_options.h"
#include "app/shown_bookmarks.h"
#include "core/analysis/findings.h"
#include "core/model/jvm.h"
#include "core/model/text.h"
#include "ui/timeline/picture.h"
#include "ui/timeline/proof.h"

namespace stallview::app {
namespace {

QString misusedExportOption(const QCommandLineParser& arguments)
{
    if (arguments.isSet("finding") && arguments.isSet("pause"))
        return "give either --finding or --pause";
    for (const QString option : {"finding", "pause"}) {
        if (arguments.isSet(option) && arguments.value(option).toInt() < 1)
            return QStringLiteral("--%1 takes a whole number from 1 up, not \"%2\"")
                .arg(option, arguments.value(option));
    }
    const QString problem = misusedPictureOption(arguments);
    return problem.isEmpty() ? misusedBoundedNumber(arguments, "rows", 1, ui::TimelinePicture::mostRows) : problem;
}

/// The finding or pause that the options name.
std::optional<Error> showChosenProof(ui::ViewState& view, const Invocation& call)
{
    const QString what = call.arguments.isSet("finding") ? "finding" : "pause";
    const std::size_t number = call.arguments.value(what).toUInt();
    const auto tooFew = [&](std::size_t count) {
        return Error{QStringLiteral("there is no %1 %2: `stallview %1s` lists %3")
                         .arg(what, QString::number(number), count == 0 ? "none" : counted(count, what))};
    };
    const Error offTimeline{"the " + what +
                            " cannot be drawn: its JVM's times are not on the timeline. `stallview info` says why"};
    if (what == "finding") {
        const std::vector<analysis::Finding> findings = analysis::findStalls(*call.trace, call.range).list;
        if (findings.size() < number)
            return tooFew(findings.size());
        if (!ui::liesOnTimeline(*call.trace, findings[number - 1]))
            return offTimeline;
        ui::showFinding(view, findings[number - 1], findings[number - 1].worst.range);
        return std::nullopt;
    }
    const std::vector<analysis::StopCause> stops = analysis::longestStopCauses(*call.trace, call.range, number);
    if (stops.size() < number)
        return tooFew(stops.size());
    if (!stops.back().jvm->clock.isPlaced())
        return offTimeline;
    ui::showPause(view, ui::explainPause(*call.trace, stops.back()));
    return std::nullopt;
}

ExitStatus runExport(const Invocation& call)
{
    const QCommandLineParser& arguments = call.arguments;
    ui::prepareLook();
    ui::ViewState view;
    view.setTrace(call.trace);
    if (!call.range.empty())
        view.zoomTo(call.range);
    view.setFilter(arguments.value("filter"));
    if (!arguments.isSet("filter") && (arguments.isSet("from") || arguments.isSet("to")))
        view.setActiveRange(call.range);
    view.setColorsCpusByThread(arguments.isSet("color-by-thread"));
    view.setBookmarks(bookmarksWithWarnings(*call.trace));

    ui::RowModel model(view);
    const bool isProof = arguments.isSet("finding") || arguments.isSet("pause");
    if (isProof) {
        model.foldManyCpus();
        if (const std::optional<Error> error = showChosenProof(view, call))
            return fail(ExitStatus::UnusableInput, error->message);
    }
    const std::vector<std::span<const ui::Row>> rows =
        isProof && !arguments.isSet("filter") ? ui::proofRows(model) : std::vector{std::span(model.rows())};
    const ui::TimelinePicture picture(view, model, pictureTheme(arguments), arguments.value("width").toInt(), rows,
                                      arguments.value("rows").toUInt());
    if (const std::optional<Error> error = picture.save(arguments.value("output"), arguments.value("scale").toInt()))
        return fail(ExitStatus::UnusableInput, error->message);
    if (picture.rowsLeftOut() > 0 && !arguments.isSet("rows"))
        tellUser(QStringLiteral("warning: the last %1 rows are left out; narrow them with --filter")
                     .arg(picture.rowsLeftOut()));
    return ExitStatus::Done;
}

const CommandRegistration exportCommand({
    .name = "export",
    .summary = "Save the timeline, a finding or a pause as a PNG, SVG or PDF picture.",
    .options = pictureOptions() +
               QList<QCommandLineOption>{
                   {"finding", "Draw the Nth of `stallview findings`, with its sentence.", "N"},
                   {"pause", "Draw the Nth longest pause, with its sentence.", "N"},
                   {"filter", "Only threads with this in their name, or with this tid or pid. Commas part several.",
                    "TEXT"},
                   {"rows", "Draw at most this many rows (default: 500).", "N",
                    QString::number(ui::TimelinePicture::mostRows)},
                   {"color-by-thread", "Colour the CPUs by thread instead of by state."},
               },
    .choices = {{"theme", {"light", "dark"}}},
    .misuse = misusedExportOption,
    .run = runExport,
    .paints = true,
});

} // namespace
} // namespace stallview::app
