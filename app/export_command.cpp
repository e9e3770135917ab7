#include "app/command.h"
#include "core/load/bookmarks.h"
#include "ui/save_file.h"
#include "ui/timeline/picture.h"

namespace stallview {
namespace {

QString misusedExportOption(const QCommandLineParser& arguments)
{
    const auto outside = [&](const QString& option, int least, int most) {
        const int value = arguments.value(option).toInt();
        return value >= least && value <= most
                   ? QString()
                   : QStringLiteral("--%1 takes a whole number from %2 to %3").arg(option).arg(least).arg(most);
    };
    if (!pictureFormatOf(arguments.value("output")))
        return "name the picture with -o, ending in .png, .svg or .pdf";
    if (arguments.value("theme") != "light" && arguments.value("theme") != "dark")
        return "--theme takes light or dark";
    QStringList problems{outside("width", TimelinePicture::leastWidth, TimelinePicture::mostWidth),
                         outside("rows", 1, TimelinePicture::mostRows), outside("scale", 1, 2)};
    problems.removeAll(QString());
    return problems.value(0);
}

ExitStatus runExport(const Invocation& call)
{
    const QCommandLineParser& arguments = call.arguments;
    prepareLook();
    ViewState view;
    view.setTrace(call.trace);
    if (!call.range.empty())
        view.zoomTo(call.range);
    view.setFilter(arguments.value("filter"));
    if (!arguments.isSet("filter") && (arguments.isSet("from") || arguments.isSet("to")))
        view.setActiveRange(call.range);
    view.setColorsCpusByThread(arguments.isSet("color-by-thread"));
    const FoundBookmarks found = readBookmarks(*call.trace);
    view.setBookmarks(found.bookmarks);
    for (const QString& problem : found.problems)
        report("warning: " + problem);

    const RowModel model(view);
    const TimelinePicture picture(view, model, arguments.value("theme") == "dark" ? Theme::dark() : Theme::light(),
                                  arguments.value("width").toInt(), {model.rows()}, arguments.value("rows").toUInt());
    if (const std::optional<Error> error = picture.save(arguments.value("output"), arguments.value("scale").toInt()))
        return fail(ExitStatus::UnusableInput, error->message);
    if (picture.rowsLeftOut() > 0 && !arguments.isSet("rows"))
        report(QStringLiteral("warning: the last %1 rows are left out; narrow them with --filter")
                   .arg(picture.rowsLeftOut()));
    return ExitStatus::Done;
}

const CommandRegistration exportCommand({
    .name = "export",
    .summary = "Save the timeline as a PNG, SVG or PDF picture.",
    .options =
        {
            {{"o", "output"}, "The picture. Its ending chooses the format.", "FILE"},
            {"width", "In pixels (default: 1600).", "PX", "1600"},
            {"scale", "2 doubles a PNG's pixels, for dense screens (default: 1).", "N", "1"},
            {"filter", "Only threads with this in their name, or with this tid or pid. Commas part several.", "TEXT"},
            {"rows", "Draw at most this many rows (default: 500).", "N", QString::number(TimelinePicture::mostRows)},
            {"theme", "light (default) or dark.", "THEME", "light"},
            {"color-by-thread", "Colour the CPUs by thread instead of by state."},
        },
    .choices = {{"theme", {"light", "dark"}}},
    .misuse = misusedExportOption,
    .run = runExport,
    .paints = true,
});

} // namespace
} // namespace stallview
