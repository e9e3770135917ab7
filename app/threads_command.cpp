#include "app/command.h"
#include "core/report/totals_tables.h"

namespace stallview {
namespace {

const CommandRegistration threadsCommand({
    .name = "threads",
    .summary = "Time per state of each thread.",
    .run =
        [](const Invocation& call) {
            call.print(threadsTable(*call.trace, call.range));
            return ExitStatus::Done;
        },
    .usesLanes = true,
});

} // namespace
} // namespace stallview
