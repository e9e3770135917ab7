#pragma once

#include "core/files/file_output.h"
#include "core/model/clock_time.h"
#include "core/model/result.h"
#include "core/model/trace.h"
#include "core/report/table_writer.h"

#include <QCommandLineParser>

#include <functional>
#include <map>

namespace stallview::app {

enum class ExitStatus : std::uint8_t { Done = 0, UnusableInput = 1, WrongUsage = 2, PastLimit = 3 };

/// A command's input: the trace, loaded according to the common options.
struct Invocation {
    const QCommandLineParser& arguments;
    /// What the trace was opened from.
    const QStringList& paths;
    TracePtr trace;
    /// --from and --to, clipped to the trace. Without --to it holds the last event too.
    TimeRange range;
    report::Format format;
    files::FileOutput& out;
    int jobs;

    void print(const report::Table& table) const { report::writeTable(out, format, table, trace->extent.begin); }
    void print(const std::vector<report::Figure>& figures) const
    {
        report::writeFigures(out, format, figures, trace->extent.begin);
    }
};

/// The values that options take, by the option's long name.
using OptionChoices = std::map<QString, QStringList>;

struct Command {
    QString name;
    /// One line for --help.
    QString summary;
    QList<QCommandLineOption> options;
    /// For the shell to complete.
    OptionChoices choices;
    /// Optional. Says what is wrong with the options before the trace is loaded, or returns nothing.
    std::function<QString(const QCommandLineParser&)> misuse;
    std::function<ExitStatus(const Invocation&)> run;
    /// Instead of `run`, for a command that opens no trace. It gets neither the common options nor PATH.
    std::function<ExitStatus(const QCommandLineParser&)> runWithoutTrace;
    /// What follows the options in the usage line.
    QString operands = "PATH...";
    /// Whether it needs fonts and painting, though still no display.
    bool paints = false;
    /// Whether it reads lanes without painting them.
    bool usesLanes = false;
    /// Optional. What to open as the trace, if not all the operands.
    std::function<QStringList(const QCommandLineParser&)> paths;
};

/// A constant of this type in a command's file adds the command to the program.
struct CommandRegistration {
    explicit CommandRegistration(Command command);
};

const std::vector<Command>& commands();

/// Prints "stallview: MESSAGE" to standard error, safe for a terminal.
void tellUser(const QString& message);
ExitStatus fail(ExitStatus status, const QString& message);

/// --from and --to.
QList<QCommandLineOption> rangeOptions();

/// The part of `all` that --from and --to leave, or the two options with the prefix before their names. An error is
/// wrong usage.
Result<TimeRange> rangeFrom(const QCommandLineParser& arguments, const TimeContext& context, TimeRange all,
                            const QString& prefix = {});

/// For Command::misuse: complains when one of the options is given but is no whole number from 0 up.
QString misusedNumber(const QCommandLineParser& arguments, const QStringList& options);

} // namespace stallview::app
