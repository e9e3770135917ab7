#include "app/thread_options.h"
#include "core/report/memory_table.h"

namespace stallview::app {
namespace {

const CommandRegistration memoryCommand({
    .name = "memory",
    .summary = "Each process's page faults, growth, and stalls for memory.",
    .options = withThreadOptions({}),
    .misuse = misusedThreadOption,
    .run = [](const Invocation& call) { return printResourceTable(call, report::memoryOfProcesses); },
});

} // namespace
} // namespace stallview::app
