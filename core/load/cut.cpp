#include "core/load/cut.h"

#include "core/ctf/trace_cutter.h"
#include "core/files/folders.h"
#include "core/files/save_file.h"
#include "core/jvm/jfr/chunk.h"
#include "core/jvm/jfr/clean_copy.h"
#include "core/jvm/logs/clean_log.h"
#include "core/load/file_names.h"
#include "core/load/inputs.h"
#include "core/load/saved_clocks.h"
#include "core/load/spare_recordings.h"
#include "core/model/text.h"

#include <QDir>

#include <set>

namespace stallview::load {
namespace {

std::optional<Error> refuseCutFolder(const QString& folder, const QStringList& opened)
{
    const QFileInfo place(folder);
    if (place.isSymLink() || (place.exists() && !files::isEmptyFolder(folder)))
        return Error{"cannot write " + folder + ": it exists. Name a new or empty folder."};
    // A session's folder with a second trace in it would no longer open as it did.
    for (const char* sign : {"kernel/metadata", "ust/uid", "ust/pid"}) {
        if (place.dir().exists(sign))
            return Error{"cannot write " + folder + ": it would lie in the recording " + place.path() +
                         ". Choose another folder"};
    }
    return spareRecordings(folder, Trace{.paths = opened});
}

/// Files of one folder stay together and those of different ones apart, since that tells rotated logs from other JVMs'.
QStringList jvmNamesInCut(const Inputs& inputs)
{
    QStringList folders;
    for (const QString& file : inputs.jvmFiles)
        folders << QFileInfo(inputs.nameIfUnpacked(file)).path();
    QStringList distinct = folders;
    distinct.removeDuplicates();
    QStringList names;
    for (qsizetype i = 0; i < folders.size(); ++i) {
        const QString folder =
            distinct.size() == 1 ? QString() : QStringLiteral("jvm-%1/").arg(distinct.indexOf(folders[i]) + 1);
        QString name = folder + QFileInfo(inputs.nameIfUnpacked(inputs.jvmFiles[i])).fileName();
        while (names.contains(name))
            name += "-copy";
        names << name;
    }
    return names;
}

std::optional<Error> addJvmFiles(const Inputs& inputs, const QString& folder, SavedCut& cut,
                                 const std::stop_token& stop)
{
    QStringList flights;
    QStringList logs;
    const QStringList names = jvmNamesInCut(inputs);
    for (qsizetype i = 0; i < names.size(); ++i) {
        QFile file(inputs.jvmFiles[i]);
        if (!file.open(QIODevice::ReadOnly))
            return Error{file.fileName() + ": cannot be read (" + file.errorString() + ")."};
        const bool isFlight = file.peek(4) == QByteArrayView(jvm::JfrHeader::magic.substr(0, 4));
        const QString path = folder + '/' + names[i];
        QDir().mkdir(QFileInfo(path).path());
        qint64 leftOut = 0;
        std::optional<Error> error = files::saveFile(path, [&](files::FileOutput& out) {
            if (isFlight)
                leftOut = jvm::copyJfrWithoutSecrets(file, out, stop);
            else
                jvm::copyLogWithoutSecrets(file, out, stop);
            if (file.error() != QFile::NoError)
                out.fail(file.fileName() + " cannot be read (" + file.errorString() + ')');
        });
        if (error)
            return error;
        if (leftOut > 0)
            cut.warnings << file.fileName() + ": " + formatBytes(leftOut) +
                                " are damaged or unfinished. They cannot be cleared of secrets, and are left out.";
        if (QFileInfo(path).size() == 0)
            QFile::remove(path);
        else
            (isFlight ? flights : logs) << names[i];
    }
    if (!flights.isEmpty())
        cut.contents << flights.join(", ") +
                            ": the whole recording, beyond the range too, with its stacks and the application's own "
                            "events. Environment variables, system properties, arguments and command lines are "
                            "overwritten.";
    if (!logs.isEmpty())
        cut.contents << logs.join(", ") + ": every line about collections and safepoints, beyond the range too. The "
                                          "command line and the application's output are left out.";
    return std::nullopt;
}

Result<TracePtr> loadToFitJvms(LoadRequest request, TimeRange range, const std::stop_token& stop)
{
    constexpr Duration margin = 30s;
    request.wantsJvmLanes = false;
    request.range = [&](const TimeContext&) { return Result<TimeRange>(jvm::widened(range, margin)); };
    Result<TracePtr> trace = loadTrace(request, {}, stop);
    const auto isPlaced = [](const auto& jvm) { return jvm->clock.isPlaced(); };
    if (!trace || std::ranges::all_of((*trace)->jvms, isPlaced))
        return trace;
    request.range = nullptr;
    return loadTrace(request, {}, stop);
}

std::optional<Error> addJvmClocks(const Inputs& inputs, const Trace& trace, const QString& folder)
{
    std::set<QString> folders;
    for (const QString& name : jvmNamesInCut(inputs))
        folders.insert(QFileInfo(folder + '/' + name).path());
    for (const QString& each : folders) {
        if (std::optional<Error> error = saveJvmClocks(trace, each))
            return error;
    }
    return std::nullopt;
}

SavedCut describeCut(const ctf::WrittenCut& written, const Inputs& inputs)
{
    const auto inWords = [&](Time time) { return formatOffset(time - written.origin, 6); };
    SavedCut cut{written.range};
    const QString end = written.range.end < ctf::allTime.end ? inWords(written.range.end) : "the end";
    cut.contents << "Every event from " + inWords(written.range.begin) + " to " + end + ", with all its fields.";
    cut.contents << "From outside the range: the trace's first event, the statedump, and earlier forks, execs, exits "
                    "and library loads, where recorded. These name the host's processes, programs, open files and "
                    "network addresses.";
    if (written.namesEnd)
        cut.warnings << "Threads that began between " + inWords(*written.namesEnd) +
                            " and the range may lack their process, since that part was not decoded.";
    for (const auto& diagnostics : {inputs.diagnostics, written.diagnostics}) {
        for (const Diagnostic& diagnostic : diagnostics)
            cut.warnings << diagnostic.message;
    }
    return cut;
}

Result<SavedCut> writeCutInto(const QString& folder, const LoadRequest& request, const Inputs& inputs,
                              const TracePtr& loaded, const std::stop_token& stop)
{
    const Result<ctf::WrittenCut> written =
        ctf::writeCut(inputs.traceFiles(), request.range, folder, {request.jobs, request.tracking}, stop);
    if (!written)
        return written.error();
    SavedCut cut = describeCut(*written, inputs);
    if (const std::optional<Error> error = addJvmFiles(inputs, folder, cut, stop))
        return *error;
    if (!inputs.jvmFiles.isEmpty()) {
        const Result<TracePtr> trace = loaded ? loaded : loadToFitJvms(request, cut.range, stop);
        if (const std::optional<Error> error = trace ? addJvmClocks(inputs, **trace, folder) : trace.error())
            return *error;
    }
    cut.contents << formatBytes(files::sizeOfFolder(folder)) + " in all.";
    return cut;
}

} // namespace

Result<SavedCut> saveCut(const LoadRequest& request, const QString& folder, const std::stop_token& stop,
                         const TracePtr& loaded)
{
    const QString target = absolutePath(folder);
    if (const std::optional<Error> refusal = refuseCutFolder(target, request.paths))
        return *refusal;
    const Result<Inputs> inputs = findInputs(request.paths, stop);
    if (!inputs)
        return inputs.error();
    if (const std::optional<Error> refusal = inputs->refuseRanges(request.paths.front()))
        return *refusal;

    // Beside the target, since renaming does not cross file systems. The inner folder gets the usual permissions.
    UnpackFolder staging(QFileInfo(target).path() + "/.stallview-cut");
    const QString staged = staging.filePath("cut");
    if (!staging.isValid() || !QDir().mkdir(staged))
        return Error{"cannot write " + target + ": " + (staging.isValid() ? qt_error_string() : staging.errorString())};
    Result<SavedCut> cut = writeCutInto(staged, request, *inputs, loaded, stop);
    if (stop.stop_requested())
        return Error::cancelled();
    const auto forUser = [&](QString text) { return inputs->asUserKnowsIt(text.replace(staged, target)); };
    if (!cut) {
        Error error = cut.error();
        error.message = forUser(error.message);
        std::ranges::transform(error.choices, error.choices.begin(), forUser);
        return error;
    }
    if (const std::optional<Error> error = UnpackFolder::moveOut(staged, target))
        return Error{"cannot write " + target + ": " + error->message};
    std::ranges::transform(cut->warnings, cut->warnings.begin(), forUser);
    return cut;
}

} // namespace stallview::load
