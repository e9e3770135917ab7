#include "app/command.h"
#include "core/report/totals_tables.h"

namespace stallview {
namespace {

const CommandRegistration cpusCommand({
    .name = "cpus",
    .summary = "Time per state of each CPU.",
    .run =
        [](const Invocation& call) {
            call.print(cpusTable(*call.trace, call.range));
            return ExitStatus::Done;
        },
});

} // namespace
} // namespace stallview
