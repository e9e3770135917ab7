#include "core/load/unpack_folder.h"

#include <cstdio>
#include <mutex>
#include <utility>

namespace stallview::load {
namespace {

struct LiveFolders {
    std::mutex mutex;
    QStringList paths;
    void (*beforeFirst)() = nullptr;
};

/// Never destroyed, since a signal may come after main has returned.
LiveFolders& liveFolders()
{
    static auto* const folders = new LiveFolders;
    return *folders;
}

QString templateForNewFolder(const QString& path)
{
    const std::lock_guard lock(liveFolders().mutex);
    if (liveFolders().beforeFirst)
        std::exchange(liveFolders().beforeFirst, nullptr)();
    return path + ".XXXXXX";
}

} // namespace

UnpackFolder::UnpackFolder(const QString& path) : QTemporaryDir(templateForNewFolder(path))
{
    const std::lock_guard lock(liveFolders().mutex);
    if (isValid())
        liveFolders().paths << QTemporaryDir::path();
}

UnpackFolder::~UnpackFolder()
{
    const QString folder = path();
    QTemporaryDir::remove();
    const std::lock_guard lock(liveFolders().mutex);
    liveFolders().paths.removeOne(folder);
}

std::optional<Error> UnpackFolder::moveOut(const QString& path, const QString& target)
{
    const std::lock_guard lock(liveFolders().mutex);
    if (std::rename(QFile::encodeName(path).constData(), QFile::encodeName(target).constData()) != 0)
        return Error{qt_error_string()};
    return std::nullopt;
}

void UnpackFolder::callBeforeFirst(void (*prepare)())
{
    liveFolders().beforeFirst = prepare;
}

void UnpackFolder::removeAllBeforeExit()
{
    liveFolders().mutex.lock();
    for (const QString& folder : std::as_const(liveFolders().paths)) {
        // Files may still be arriving.
        for (int attempt = 0; attempt < 10 && !QDir(folder).removeRecursively(); ++attempt) {
        }
    }
}

} // namespace stallview::load
