#include "app/thread_options.h"
#include "core/report/network_tables.h"

namespace stallview::app {
namespace {

ExitStatus printConnections(const Invocation& call)
{
    const Result<analysis::ThreadChoice> threads = threadChoiceOf(call);
    if (!threads)
        return fail(ExitStatus::UnusableInput, threads.error().message);
    for (const report::NotRecorded& lack : report::connectionsByProcess.notRecorded(*call.trace))
        tellUser("warning: " + lack.what + ". To record: " + lack.command(*call.trace));
    call.print(report::connectionsByProcess.make(*call.trace, call.range, *threads, {}));
    return ExitStatus::Done;
}

const CommandRegistration networkCommand({
    .name = "network",
    .summary = "What each process sent and received on each connection.",
    .options = withThreadOptions({}),
    .misuse = [](const QCommandLineParser& arguments) { return misusedNumber(arguments, {"tid"}); },
    .run = printConnections,
});

} // namespace
} // namespace stallview::app
