#include "app/thread_options.h"
#include "core/report/totals_tables.h"

namespace stallview::app {
namespace {

/// "thread", then in the order of ThreadGrouping.
const QStringList groupings{"thread", "process", "name", "tree", "container"};

QString misuseOfThreads(const QCommandLineParser& arguments)
{
    if (!groupings.contains(arguments.value("by")))
        return "--by takes thread, process, name, tree or container, not \"" + arguments.value("by") + '"';
    return misusedThreadOption(arguments);
}

ExitStatus printThreads(const Invocation& call)
{
    const Result<analysis::ThreadChoice> threads = threadChoiceOf(call);
    if (!threads)
        return fail(ExitStatus::UnusableInput, threads.error().message);
    const qsizetype by = groupings.indexOf(call.arguments.value("by"));
    call.print(by == 0 ? report::threadsTable(*call.trace, call.range, *threads)
                       : report::groupTotalsTable(*call.trace, call.range,
                                                  static_cast<analysis::ThreadGrouping>(by - 1), *threads));
    return ExitStatus::Done;
}

const CommandRegistration threadsCommand({
    .name = "threads",
    .summary = "Time per state of each thread, process, name or container.",
    .options = withThreadOptions(
        {{"by", "A row for each thread (the default), process, name or container; tree nests the processes.", "WHAT",
          "thread"}}),
    .choices = {{"by", groupings}},
    .misuse = misuseOfThreads,
    .run = printThreads,
    .usesLanes = true,
});

} // namespace
} // namespace stallview::app
