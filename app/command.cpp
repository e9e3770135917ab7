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

QList<QCommandLineOption> rangeOptions()
{
    return {{"from", "Begin here: 1.5s or 22h from the start, 03:00:00, an ISO time, or epoch nanoseconds.", "T"},
            {"to", "End here.", "T"}};
}

Result<TimeRange> rangeFrom(const QCommandLineParser& arguments, const TimeContext& context, TimeRange all,
                            const QString& prefix)
{
    const QString from = prefix + "from";
    const QString to = prefix + "to";
    TimeRange range = all;
    for (const auto& [option, edge] : {std::pair(from, &range.begin), std::pair(to, &range.end)}) {
        if (!arguments.isSet(option))
            continue;
        const Result<Time> time = parseTime(arguments.value(option), context);
        if (!time)
            return Error{"--" + option + ' ' + time.error().message};
        *edge = *time;
    }
    if (arguments.isSet(from) && arguments.isSet(to) && range.end < range.begin)
        return Error{"--" + to + " lies before --" + from};
    return range.clippedTo(all);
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
