#include "app/completion.h"

#include "app/load_options.h"
#include "app/run_command.h"

#include <cstdio>

namespace stallview::app {

void printCompletions(const Command* command)
{
    OptionChoices choices;
    if (command) {
        choices = command->choices;
        choices.emplace("format", formatNames());
    } else {
        for (const Command& each : commands())
            std::puts(qPrintable(each.name));
    }
    for (const QCommandLineOption& option : command ? optionsOf(*command) : windowOptions()) {
        for (const QString& name : option.names()) {
            const QStringList words{(name.size() == 1 ? "-" : "--") + name, option.valueName()};
            std::puts(qPrintable((words + choices[option.names().back()]).join(' ').trimmed()));
        }
    }
}

} // namespace stallview::app
