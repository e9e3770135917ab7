#include "app/thread_options.h"
#include "core/report/io_tables.h"

namespace stallview::app {
namespace {

/// Null if there is no such table.
const report::ResourceTable* ioTableAskedFor(const QCommandLineParser& arguments)
{
    const QString by = arguments.value("by");
    return by == "disk"      ? &report::ioByDisk
           : by == "process" ? &report::ioByProcess
           : by == "file"    ? &report::ioByFile
                             : nullptr;
}

QString misuseOfIo(const QCommandLineParser& arguments)
{
    if (!ioTableAskedFor(arguments))
        return "--by takes disk, process or file, not \"" + arguments.value("by") + '"';
    if (!QStringList{"bytes", "waited"}.contains(arguments.value("sort")))
        return "--sort takes bytes or waited, not \"" + arguments.value("sort") + '"';
    if (arguments.value("sort") == "waited" && arguments.value("by") == "disk")
        return "--sort waited needs --by process or --by file";
    return misusedThreadOption(arguments);
}

void sortByTimeWaited(report::Table& table)
{
    const auto column =
        std::ranges::find(table.columns, "waited_ns", &report::TableColumn::key) - table.columns.begin();
    std::ranges::stable_sort(table.rows, std::greater(), [&](const report::TableRow& row) {
        const auto* waited = std::get_if<Duration>(&row.cells[column]);
        return waited ? *waited : -1ns;
    });
}

ExitStatus printIo(const Invocation& call)
{
    return printResourceTable(call, *ioTableAskedFor(call.arguments),
                              call.arguments.value("sort") == "waited" ? sortByTimeWaited : nullptr);
}

const CommandRegistration ioCommand({
    .name = "io",
    .summary = "What each disk, process or file read and wrote, and how long that took.",
    .options = withThreadOptions({{"by", "A row for each disk (the default), process or file.", "WHAT", "disk"},
                                  {"sort", "The most bytes first (the default), or the most time waited.",
                                   "bytes|waited", "bytes"}}),
    .choices = {{"by", {"disk", "process", "file"}}, {"sort", {"bytes", "waited"}}},
    .misuse = misuseOfIo,
    .run = printIo,
});

} // namespace
} // namespace stallview::app
