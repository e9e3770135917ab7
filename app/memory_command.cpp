#include "app/thread_options.h"
#include "core/report/memory_table.h"

namespace stallview {
namespace {

ExitStatus printMemory(const Invocation& call)
{
    const Result<ThreadChoice> threads = threadChoiceOf(call);
    if (!threads)
        return fail(ExitStatus::UnusableInput, threads.error().message);
    for (const NotRecorded& lack : memoryOfProcesses.notRecorded(*call.trace))
        report("warning: " + lack.what + ". To record: " + lack.command());
    call.print(memoryOfProcesses.make(*call.trace, call.range, *threads, {}));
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
} // namespace stallview
