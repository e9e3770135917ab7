#include "app/command.h"
#include "ui/sample.h"

#include <cstdio>

namespace stallview::app {
namespace {

const CommandRegistration sampleCommand({
    .name = "sample",
    .summary = "Print the path of the sample recording.",
    .runWithoutTrace =
        [](const QCommandLineParser&) {
            const QString path = ui::samplePath();
            if (path.isEmpty())
                return fail(ExitStatus::UnusableInput, "cannot write the sample to the cache folder");
            std::puts(qUtf8Printable(path));
            return ExitStatus::Done;
        },
    .operands = "",
});

} // namespace
} // namespace stallview::app
