#include "app/command.h"
#include "app/picture_options.h"
#include "core/load/bookmarks.h"
#include "ui/timeline/picture.h"

namespace stallview::app {
namespace {

QString misusedExportOption(const QCommandLineParser& arguments)
{
    const QString problem = misusedPictureOption(arguments);
    return problem.isEmpty() ? misusedBoundedNumber(arguments, "rows", 1, ui::TimelinePicture::mostRows) : problem;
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
    const load::FoundBookmarks found = load::readBookmarks(*call.trace);
    view.setBookmarks(found.bookmarks);
    for (const QString& problem : found.problems)
        tellUser("warning: " + problem);

    const ui::RowModel model(view);
    const ui::TimelinePicture picture(view, model, pictureTheme(arguments), arguments.value("width").toInt(),
                                      {model.rows()}, arguments.value("rows").toUInt());
    if (const std::optional<Error> error = picture.save(arguments.value("output"), arguments.value("scale").toInt()))
        return fail(ExitStatus::UnusableInput, error->message);
    if (picture.rowsLeftOut() > 0 && !arguments.isSet("rows"))
        tellUser(QStringLiteral("warning: the last %1 rows are left out; narrow them with --filter")
                     .arg(picture.rowsLeftOut()));
    return ExitStatus::Done;
}

const CommandRegistration exportCommand({
    .name = "export",
    .summary = "Save the timeline as a PNG, SVG or PDF picture.",
    .options = pictureOptions() +
               QList<QCommandLineOption>{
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
