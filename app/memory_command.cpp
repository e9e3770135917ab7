#include "app/thread_options.h"
#include "core/report/memory_table.h"

namespace stallview::app {
namespace {

ExitStatus printMemory(const Invocation& call)
{
    const Result<analysis::ThreadChoice> threads = threadChoiceOf(call);
    if (!threads)
        return fail(ExitStatus::UnusableInput, threads.error().message);
    for (const report::NotRecorded& lack : report::memoryOfProcesses.notRecorded(*call.trace))
        tellUser("warning: " + lack.what + ". To record: " + lack.command(*call.trace));
    call.print(report::memoryOfProcesses.make(*call.trace, call.range, *threads, {}));
    return ExitStatus::Done;
}

const CommandRegistration memoryCommand({
    .name = "memory",
    .summary = "Each process's page faults, growth, and stalls for memory.",
    .options = withThreadOptions({}),
    .misuse = [](const QCommandLineParser& arguments) { return misusedNumber(arguments, {"tid"}); },
    .run = printMemory,
});

} // namespace
} // namespace stallview::app
