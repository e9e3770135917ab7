#include "app/command.h"
#include "ui/sample.h"

#include <algorithm>
#include <cstdio>

namespace stallview::app {
namespace {

const CommandRegistration sampleCommand({
    .name = "sample",
    .summary = "Print the path of a sample recording: jvm-g1 (the default) or redis-aof.",
    .runWithoutTrace =
        [](const QCommandLineParser& arguments) {
            const QStringList names = arguments.positionalArguments();
            const QString name = names.value(0, ui::sampleRecordings.front().name);
            const auto* sample = std::ranges::find(ui::sampleRecordings, name, &ui::SampleRecording::name);
            if (sample == ui::sampleRecordings.end() || names.size() > 1)
                return fail(ExitStatus::WrongUsage, "sample takes jvm-g1 or redis-aof");
            const QString path = ui::samplePath(*sample);
            if (path.isEmpty())
                return fail(ExitStatus::UnusableInput, "cannot write the sample to the cache folder");
            std::puts(qUtf8Printable(path));
            return ExitStatus::Done;
        },
    .operands = "[NAME]",
});

} // namespace
} // namespace stallview::app
