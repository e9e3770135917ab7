#include "core/load/spare_recordings.h"

#include "core/load/jvm_file.h"
#include "core/load/trace_formats.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>

#include <algorithm>
#include <filesystem>

namespace stallview::load {
namespace {

std::filesystem::path withoutLinks(const QString& path)
{
    // A link to a file that is not there yet would be written through.
    const QFileInfo file(path);
    const QString named = file.isSymLink() && !file.exists() ? file.symLinkTarget() : path;
    std::error_code unresolved;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(QFile::encodeName(named).data(), unresolved),
                                             unresolved);
}

bool isTraceFile(const QString& path)
{
    return QFileInfo(path).isFile() && std::ranges::any_of(traceFormats(), [&](const source::TraceFormat* format) {
               return format->recognises(path);
           });
}

bool isTraceFolder(const QDir& folder)
{
    return folder.exists("metadata") &&
           std::ranges::any_of(folder.entryInfoList(QDir::Files), isTraceFile, &QFileInfo::filePath);
}

} // namespace

std::optional<Error> spareRecordings(const QString& target, const Trace& opened)
{
    std::vector<std::filesystem::path> openedPaths;
    for (const QString& path : opened.paths) {
        // Pipes have no place on a disk.
        if (const QFileInfo file(path); file.isFile() || file.isDir())
            openedPaths.push_back(withoutLinks(path));
    }
    const std::filesystem::path real = withoutLinks(target);
    if (std::ranges::count(openedPaths, real) > 0 || isJvmFile(target) || isTraceFile(target))
        return Error{"cannot write " + target + ": it is a recording. Choose another name"};
    for (std::filesystem::path folder = real; folder.has_relative_path(); folder = folder.parent_path()) {
        const QString name = QFile::decodeName(folder.c_str());
        if (std::ranges::count(openedPaths, folder) > 0 || isTraceFolder(name))
            return Error{"cannot write " + target + ": it would lie in the recording " + name +
                         ". Choose another folder"};
    }
    return std::nullopt;
}

} // namespace stallview::load
