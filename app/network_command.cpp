#include "app/thread_options.h"
#include "core/report/network_tables.h"

namespace stallview::app {
namespace {

const CommandRegistration networkCommand({
    .name = "network",
    .summary = "What each process sent and received on each connection.",
    .options = withThreadOptions({}),
    .misuse = misusedThreadOption,
    .run = [](const Invocation& call) { return printResourceTable(call, report::connectionsByProcess); },
});

} // namespace
} // namespace stallview::app
