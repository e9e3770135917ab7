#include "core/record/recorder.h"

#include "core/files/folders.h"
#include "core/record/jfr_options.h"
#include "core/record/jfr_scrub.h"
#include "core/record/kernel_symbols.h"
#include "core/record/live_recording.h"
#include "core/record/shell.h"

namespace stallview::record {
namespace {

std::optional<Error> moveChunks(LiveRecording& live)
{
    for (const std::unique_ptr<AttachedJvm>& jvm : live.jvms) {
        if (std::optional<Error> error = jvm->moveChunksInto(live.request.folder))
            return error;
    }
    return {};
}

std::optional<Error> recordUntilOver(LiveRecording& live)
{
    while (!live.isOver()) {
        if (const std::optional<StopSignals::Arrival> signal = live.stopSignals.wait();
            signal && !signal->asksToSave()) {
            live.command.passOn(*signal);
            break;
        }
        for (const std::unique_ptr<AttachedJvm>& jvm : live.jvms) {
            jvm->follow();
            if (std::optional<Error> error = jvm->trouble())
                return error;
        }
        if (std::optional<Error> error = moveChunks(live))
            return error;
        if (std::optional<Error> error = live.tracing->keepUp())
            return error;
    }
    return {};
}

} // namespace

Result<QStringList> scriptFor(const RecordRequest& request, const Tell& tell)
{
    QString workload =
        request.command.isEmpty() ? "printf 'Enter ends the recording. '; read -r _ || :" : shellLine(request.command);
    if (request.recordsJvmsOfCommand()) {
        const Result<QString> options = javaOptionsForRecording(request.folder);
        if (!options)
            return options.error();
        workload.prepend(javaOptionsVariable + ('=' + shellQuoted(*options)) + ' ');
    }
    const std::unique_ptr<Tracing> tracing = tracingForScript(request, tell);
    QStringList lines = tracing->script(request.folder, workload);
    if (tracing->tracesKernel())
        lines << "cat /proc/kallsyms > " + shellQuoted(request.folder + "/kallsyms");
    for (const Tid pid : request.jvms) {
        const Result<QString> settings = jfrSettingsFile();
        if (!settings)
            return settings.error();
        // jcmd joins its arguments, and the JVM splits them again outside quotes.
        const QString number = QString::number(valueOf(pid));
        const QString name = "name=" + newSessionName();
        lines.prepend(shellLine({"jcmd", number, "JFR.start", name, "settings=\"" + *settings + '"', "maxsize=0"}));
        lines << shellLine(
            {"jcmd", number, "JFR.stop", name, "filename=\"" + request.folder + "/jvm-" + number + ".jfr\""});
    }
    return QStringList("mkdir -p " + shellQuoted(request.folder)) + lines;
}

std::optional<Error> record(const RecordRequest& request, const Tell& tell)
{
    LiveRecording live(request, tell);
    if (request.recordsJvmsOfCommand()) {
        const Result<QString> options = javaOptionsForRecording(request.folder);
        if (!options)
            return options.error();
        live.javaOptions = *options;
    }
    if (std::optional<Error> error = live.prepare())
        return error;
    std::optional<JfrScrub> scrub;
    if (live.javaOptions)
        scrub.emplace(request.folder, *live.javaOptions);
    if (std::optional<Error> error = live.start(request.folder)) {
        live.undo();
        return error;
    }
    if (request.command.isEmpty())
        tell("recording; Ctrl+C ends it");

    std::optional<Error> failure = recordUntilOver(live);
    const auto note = [&](std::optional<Error> error) {
        if (error && failure)
            tell(error->message);
        else if (error)
            failure = std::move(error);
    };
    // At once, even if the command takes its time to stop: tracing must not outlast the user's wish.
    note(live.stop());
    note(moveChunks(live));
    if (const std::optional<Error> error =
            live.tracing->tracesKernel() ? copyKernelSymbols(request.folder) : std::nullopt)
        tell("warning: " + error->message);
    if (failure && !request.command.isEmpty() && !live.command.hasEnded())
        tell(std::exchange(failure->message, "the recording is cut short"));
    live.command.awaitEnd(live.stopSignals, tell);
    if (const std::optional<Error> error = scrub ? scrub->finish() : std::nullopt)
        tell("warning: " + error->message);
    if (!failure && files::isEmptyFolder(request.folder)) {
        live.undo();
        return Error{"nothing was recorded: no JVM ran, and no program had events to give"};
    }
    return failure;
}

} // namespace stallview::record
