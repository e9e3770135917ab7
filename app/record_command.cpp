#include "app/command.h"
#include "core/record/lttng_commands.h"
#include "core/record/recorder.h"

#include <QDateTime>
#include <QDir>

#include <cstdio>

namespace stallview::app {
namespace {

QString misuseOfRecord(const QCommandLineParser& arguments)
{
    if (arguments.positionalArguments().isEmpty())
        return "name the command to record, as in: stallview record -- sleep 5";
    return arguments.isSet("output") && arguments.value("output").isEmpty() ? "-o takes a folder" : "";
}

ExitStatus printRecordingScript(const record::RecordRequest& request)
{
    const Result<QStringList> lines = record::scriptFor(request);
    if (!lines)
        return fail(ExitStatus::UnusableInput, lines.error().message);
    std::puts(qUtf8Printable(lines->join('\n')));
    return ExitStatus::Done;
}

ExitStatus runRecord(const QCommandLineParser& arguments)
{
    const QString folder = arguments.isSet("output")
                               ? arguments.value("output")
                               : "trace-" + QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss");
    const record::RecordRequest request{.folder = QDir::cleanPath(QDir::current().absoluteFilePath(folder)),
                                        .command = arguments.positionalArguments(),
                                        .withJfr = !arguments.isSet("no-jfr"),
                                        .pages = arguments.isSet("pages") ? record::PageEvents::With
                                                                          : record::PageEvents::Without};
    if (arguments.isSet("print"))
        return printRecordingScript(request);
    if (const std::optional<Error> error = record::record(request, tellUser))
        return fail(ExitStatus::UnusableInput, error->message);

    const QString path = record::shellQuoted(folder.startsWith('-') ? "./" + folder : folder);
    if (qEnvironmentVariableIsSet("SUDO_USER"))
        tellUser("the recording belongs to root. To make it yours: sudo chown -R $USER: " + path);
    tellUser("recorded. To look at it: stallview " + path);
    return ExitStatus::Done;
}

const CommandRegistration recordCommand({
    .name = "record",
    .summary = "Trace the kernel with LTTng, and any JVM with JFR, while a command runs.",
    .options = {{{"o", "output"}, "A new or empty folder; the default is trace-DATE-TIME.", "DIR"},
                {"print", "Show the commands instead of running them."},
                {"pages", "Also record page faults, and each page that is allocated or freed."},
                {"no-jfr", "Give JVMs no Flight Recorder options."}},
    .misuse = misuseOfRecord,
    .runWithoutTrace = runRecord,
    .operands = "-- COMMAND [ARGUMENT...]",
});

} // namespace
} // namespace stallview::app
