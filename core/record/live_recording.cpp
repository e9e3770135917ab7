#include "core/record/live_recording.h"

#include "core/files/folders.h"
#include "core/record/jfr_options.h"
#include "core/tracepoints/open_files.h"

#include <QDir>

#include <tuple>

namespace stallview::record {

std::optional<Error> LiveRecording::prepare()
{
    if (std::optional<Error> error = command.check())
        return error;
    didFolderExist = QFileInfo::exists(request.folder);
    if (didFolderExist && !files::isEmptyFolder(request.folder))
        return Error{request.folder + " already exists and is not an empty folder; name a new one with -o"};
    Result<std::unique_ptr<Tracing>> chosen = chooseTracing(request, tell);
    if (!chosen)
        return chosen.error();
    tracing = std::move(*chosen);
    if (!QDir().mkpath(request.folder) || !QFileInfo(request.folder).isWritable())
        return Error{"cannot write to " + request.folder};
    return {};
}

std::optional<Error> LiveRecording::start(const QString& traceFolder)
{
    // The JVMs first, so that the stops which starting JFR takes are not in the trace.
    for (const Tid pid : request.jvms) {
        const Result<Process> process = Process::find(pid);
        if (!process)
            return process.error();
        Result<std::unique_ptr<AttachedJvm>> jvm = AttachedJvm::attach(*process, request.triggers, tell);
        if (!jvm)
            return jvm.error();
        jvms.push_back(std::move(*jvm));
    }
    if (std::optional<Error> error = tracing->start(traceFolder, tell))
        return error;
    if (stopSignals.takePending())
        return Error{request.command.isEmpty() ? "stopped before recording began" : "stopped before the command began"};
    if (javaOptions)
        qputenv(javaOptionsVariable, javaOptions->toUtf8());
    return command.start(stopSignals.originalMask());
}

void LiveRecording::undo()
{
    std::ignore = stop();
    for (const char* folder : {"/kernel", "/ust"})
        QDir(request.folder + folder).removeRecursively();
    const QString perfData = request.folder + "/perf.data";
    QFile::remove(perfData);
    QFile::remove(tracepoints::openFilesPath(perfData));
    if (!didFolderExist)
        QDir().rmdir(request.folder);
}

bool LiveRecording::isOver()
{
    const auto isAlive = [](const std::unique_ptr<AttachedJvm>& jvm) { return jvm->process().isAlive(); };
    return command.hasEnded() || (!request.jvms.empty() && std::ranges::none_of(jvms, isAlive));
}

std::optional<Error> LiveRecording::stop()
{
    std::optional<Error> first = tracing->stop(tell);
    for (const std::unique_ptr<AttachedJvm>& jvm : jvms) {
        if (std::optional<Error> error = jvm->stop(); error && !first)
            first = std::move(error);
    }
    return first;
}

} // namespace stallview::record
