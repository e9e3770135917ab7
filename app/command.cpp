#include "app/command.h"

#include "core/model/text.h"

#include <cstdio>

namespace stallview::app {
namespace {

std::vector<Command>& registeredCommands()
{
    static std::vector<Command> all;
    return all;
}

} // namespace

CommandRegistration::CommandRegistration(Command command)
{
    std::vector<Command>& all = registeredCommands();
    const auto position = std::ranges::upper_bound(all, command.name, {}, &Command::name);
    all.insert(position, std::move(command));
}

const std::vector<Command>& commands()
{
    return registeredCommands();
}

void tellUser(const QString& message)
{
    QStringList lines;
    for (const QString& line : message.split('\n'))
        lines << printable(line);
    std::fprintf(stderr, "stallview: %s\n", qUtf8Printable(lines.join("\n  ")));
}

ExitStatus fail(ExitStatus status, const QString& message)
{
    tellUser(message);
    return status;
}

QString misusedNumber(const QCommandLineParser& arguments, const QStringList& options)
{
    for (const QString& option : options) {
        if (!arguments.isSet(option))
            continue;
        bool isNumber = false;
        if (arguments.value(option).toInt(&isNumber) < 0 || !isNumber)
            return QStringLiteral("--%1 takes a whole number, not \"%2\"").arg(option, arguments.value(option));
    }
    return {};
}

} // namespace stallview::app
