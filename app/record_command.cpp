#include "app/command.h"
#include "app/saved_seconds.h"
#include "core/model/text.h"
#include "core/record/recorder.h"
#include "core/record/shell.h"

#include <QDateTime>
#include <QDir>
#include <QMap>

#include <cstdio>

namespace stallview::app {
namespace {

const QMap<QString, record::TracerChoice> tracersByName{{"lttng", record::TracerChoice::Lttng},
                                                        {"perf", record::TracerChoice::Perf},
                                                        {"user", record::TracerChoice::UserSpace},
                                                        {"none", record::TracerChoice::None}};

constexpr int mostBufferMiB = 4096;

std::optional<Error> readTracing(const QCommandLineParser& arguments, record::RecordRequest& request)
{
    if (arguments.isSet("tracer") && !tracersByName.contains(arguments.value("tracer")))
        return Error{"--tracer takes lttng, perf, user or none, not \"" + arguments.value("tracer") + '"'};
    request.tracer = tracersByName.value(arguments.value("tracer"), record::TracerChoice::Any);
    request.tracing.pages = arguments.isSet("pages");
    request.tracing.stacks = arguments.isSet("stacks");
    if (arguments.isSet("buffer")) {
        const int mebibytes = arguments.value("buffer").toInt();
        if (mebibytes < record::TraceOptions::leastBufferMiB || mebibytes > mostBufferMiB)
            return Error{"--buffer takes a number of MiB from 4 to 4096"};
        request.tracing.chosenBufferMiB = mebibytes;
    }
    const bool isNone = request.tracer == record::TracerChoice::None;
    if ((isNone || request.tracer == record::TracerChoice::UserSpace) &&
        (request.tracing.pages || request.tracing.stacks))
        return Error{"--pages and --stacks need a kernel trace"};
    if (isNone && request.jvms.empty() && !request.recordsJvmsOfCommand())
        return Error{"--tracer none records only JVMs, so it needs --pid or a command that starts one"};
    return {};
}

std::optional<Error> readFlightRecorder(const QCommandLineParser& arguments, record::RecordRequest& request)
{
    if (!arguments.isSet("keep")) {
        if (arguments.isSet("when") || arguments.isSet("folders"))
            return Error{"--when and --folders go with --keep, as in: --keep 10s --when 'stop>200ms'"};
        return {};
    }
    const Duration keep = parseDuration(arguments.value("keep")).value_or(0ns);
    if (keep < 1s || keep > 1h)
        return Error{"--keep takes a time from 1s to 1h, not \"" + arguments.value("keep") + '"'};
    request.tracing.keep = keep;
    if (arguments.isSet("print"))
        return Error{"--print cannot show --keep: no shell commands do what the flight recorder does"};
    if (arguments.isSet("folders"))
        request.mostFolders = arguments.value("folders").toInt();
    if (request.mostFolders < 1)
        return Error{"--folders takes a number from 1 up"};
    for (const QString& text : arguments.values("when")) {
        const Result<record::Trigger> trigger = record::Trigger::parse(text);
        if (!trigger)
            return Error{"--when " + trigger.error().message};
        request.triggers.push_back(*trigger);
    }
    if (!request.triggers.empty() && request.jvms.empty() && !request.recordsJvmsOfCommand())
        return Error{"--when watches a JVM, so it needs --pid or a command that starts one"};
    return {};
}

/// With the folder as the user has named it.
Result<record::RecordRequest> recordRequestFrom(const QCommandLineParser& arguments)
{
    record::RecordRequest request{.folder = "trace-" + QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss"),
                                  .command = arguments.positionalArguments(),
                                  .withJfr = !arguments.isSet("no-jfr")};
    if (arguments.isSet("output"))
        request.folder = arguments.value("output");
    if (request.folder.isEmpty())
        return Error{"-o takes a folder"};
    for (const QString& number : arguments.values("pid")) {
        if (number.toInt() <= 0)
            return Error{"--pid takes the number of a JVM's process, not \"" + number + '"'};
        if (const auto pid = static_cast<Tid>(number.toInt()); std::ranges::count(request.jvms, pid) == 0)
            request.jvms.push_back(pid);
    }
    if (!request.jvms.empty() && !request.withJfr)
        return Error{"--pid records with JFR, so it does not go with --no-jfr"};
    if (std::optional<Error> error = readFlightRecorder(arguments, request))
        return *error;
    if (request.command.isEmpty() && request.jvms.empty() && !request.tracing.keep)
        return Error{"name the command to record, as in: stallview record -- sleep 5, or a JVM with --pid"};
    if (std::optional<Error> error = readTracing(arguments, request))
        return *error;
    return request;
}

QString misuseOfRecord(const QCommandLineParser& arguments)
{
    const Result<record::RecordRequest> request = recordRequestFrom(arguments);
    return request ? QString() : request.error().message;
}

ExitStatus printRecordingScript(const record::RecordRequest& request)
{
    const Result<QStringList> lines = record::scriptFor(request, tellUser);
    if (!lines)
        return fail(ExitStatus::UnusableInput, lines.error().message);
    std::puts(qUtf8Printable(lines->join('\n')));
    return ExitStatus::Done;
}

ExitStatus runRecord(const QCommandLineParser& arguments)
{
    record::RecordRequest request = *recordRequestFrom(arguments);
    const QString path = record::shellQuoted(request.folder.startsWith('-') ? "./" + request.folder : request.folder);
    request.folder = QDir::cleanPath(QDir::current().absoluteFilePath(request.folder));
    if (arguments.isSet("print"))
        return printRecordingScript(request);

    QString outcome = "recorded. To look at it: stallview " + path;
    if (request.tracing.keep) {
        const Result<int> folders =
            record::runFlightRecorder(request, tellUser, [&](const record::SavedSeconds& saved) {
                describeSavedSeconds(saved, request.tracing);
            });
        if (!folders)
            return fail(ExitStatus::UnusableInput, folders.error().message);
        if (*folders == 0) {
            tellUser("nothing was saved");
            return ExitStatus::Done;
        }
        outcome = "saved " + counted(*folders, "folder") + " in " + path + ". Each opens with: stallview FOLDER";
    } else if (const std::optional<Error> error = record::record(request, tellUser)) {
        return fail(ExitStatus::UnusableInput, error->message);
    }
    if (qEnvironmentVariableIsSet("SUDO_USER"))
        tellUser("the recording belongs to root. To make it yours: sudo chown -R $USER: " + path);
    tellUser(outcome);
    return ExitStatus::Done;
}

const CommandRegistration recordCommand({
    .name = "record",
    .summary = "Trace the kernel with LTTng or perf, and JVMs with JFR: for a while, or until a stall.",
    .options = {{{"o", "output"}, "A new or empty folder; the default is trace-DATE-TIME.", "DIR"},
                {"pid", "Record this running JVM. May be repeated.", "N"},
                {"keep", "Be a flight recorder: keep the last T, and save it on SIGUSR1 or for --when.", "T"},
                {"when", "Save for 'stop>200ms', 'allocation-stall>50ms' or 'JFR.EVENT>1s'. May be repeated.", "STALL"},
                {"folders", "End after saving N times. The default is 10.", "N"},
                {"tracer", "lttng, perf, user (user-space events) or none. By default LTTng, or else perf.", "NAME"},
                {"stacks", "Also record call stacks, on and off the CPU."},
                {"pages", "Also record page faults, and each page that is allocated or freed."},
                {"buffer", "The size of the kernel's buffer for each CPU.", "MIB"},
                {"no-jfr", "Leave the command's JVMs alone."},
                {"print", "Show the commands instead of running them."}},
    .choices = {{"tracer", tracersByName.keys()}},
    .misuse = misuseOfRecord,
    .runWithoutTrace = runRecord,
    .operands = "[-- COMMAND [ARGUMENT...]]",
});

} // namespace
} // namespace stallview::app
