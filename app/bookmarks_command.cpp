#include "app/command.h"
#include "app/shown_bookmarks.h"
#include "core/load/bookmarks.h"

namespace stallview::app {
namespace {

QString misusedBookmarksOption(const QCommandLineParser& arguments)
{
    if (arguments.isSet("export") && arguments.isSet("import"))
        return "give either --export or --import";
    for (const QString option : {"export", "import"}) {
        if (arguments.isSet(option) && (arguments.values(option).size() > 1 || arguments.value(option).isEmpty()))
            return "--" + option + " takes one file";
        if (arguments.isSet(option) && (arguments.isSet("from") || arguments.isSet("to")))
            return "--" + option + " takes all the bookmarks, so it goes with neither --from nor --to";
    }
    return {};
}

ExitStatus runBookmarks(const Invocation& call)
{
    const QCommandLineParser& arguments = call.arguments;
    if (arguments.isSet("export")) {
        if (const Result<std::size_t> saved = load::exportBookmarks(*call.trace, arguments.value("export")); !saved)
            return fail(ExitStatus::UnusableInput, saved.error().message);
    } else if (arguments.isSet("import")) {
        const Result<load::ImportedBookmarks> imported = load::importBookmarks(*call.trace, arguments.value("import"));
        if (!imported)
            return fail(ExitStatus::UnusableInput, imported.error().message);
        tellUser(imported->sentence());
    }
    report::Table table{{{"begin_ns", "Begin"}, {"end_ns", "End"}, {"note", "Note"}}};
    for (const auto& [range, note] : bookmarksWithWarnings(*call.trace)) {
        // One may lie beyond the trace's ends.
        if ((!arguments.isSet("from") || range.end >= call.range.begin) &&
            (!arguments.isSet("to") || range.begin < call.range.end))
            table.rows.push_back({{range.begin, range.end, note}});
    }
    call.print(table);
    return ExitStatus::Done;
}

const CommandRegistration bookmarksCommand({
    .name = "bookmarks",
    .summary = "List, export or import the recording's bookmarks.",
    .options = {{"export", "Save them, for someone who has a copy of the recording.", "FILE"},
                {"import", "Add those of an exported file.", "FILE"}},
    .misuse = misusedBookmarksOption,
    .run = runBookmarks,
});

} // namespace
} // namespace stallview::app
