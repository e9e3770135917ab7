#include "app/command.h"
#include "core/report/totals_tables.h"

namespace stallview::app {
namespace {

const CommandRegistration cpusCommand({
    .name = "cpus",
    .summary = "Time per state of each CPU.",
    .run =
        [](const Invocation& call) {
            call.print(report::cpusTable(*call.trace, call.range));
            return ExitStatus::Done;
        },
});

} // namespace
} // namespace stallview::app
