#include "core/files/save_file.h"

#include "core/model/out_of_memory.h"

#include <QFileInfo>
#include <QSaveFile>

#include <cerrno>
#include <tuple>

#include <sys/stat.h>
#include <unistd.h>

namespace stallview::files {
namespace {

using WriteContent = std::function<void(FileOutput&)>;

std::optional<Error> writeTo(int descriptor, const WriteContent& write)
{
    FileOutput out(descriptor);
    if (std::optional<Error> error = catchOutOfMemory([&] { write(out); }))
        return error;
    return out.flush() ? std::nullopt : std::optional(Error{out.errorString()});
}

/// QSaveFile only lends its temporary file and renames it: it overlooks a failed last write, and a failed sync.
std::optional<Error> replaceFile(const QString& path, const WriteContent& write)
{
    const QFileInfo old(path);
    QSaveFile file(old.exists() ? old.canonicalFilePath() : path);
    if (!file.open(QIODevice::WriteOnly))
        return Error{file.errorString()};
    // Owner and group stay as far as the user may set them.
    if (old.exists())
        std::ignore = fchown(file.handle(), geteuid() == 0 ? old.ownerId() : geteuid(), old.groupId());
    if (std::optional<Error> error = writeTo(file.handle(), write))
        return error;
    // NFS and quotas may refuse the data only now. EINVAL is from a file system that cannot sync.
    if (fsync(file.handle()) != 0 && errno != EINVAL)
        return Error{qt_error_string(errno)};
    return file.commit() ? std::nullopt : std::optional(Error{file.errorString()});
}

std::optional<Error> writeOrReplace(const QString& path, const WriteContent& write)
{
    struct stat target = {};
    if (stat(QFile::encodeName(path).constData(), &target) != 0)
        return errno == ENOENT ? replaceFile(path, write) : Error{qt_error_string(errno)};
    // Such as a link to /dev/stdout. The shell may have opened that file for appending.
    if (struct stat out = {};
        fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == target.st_dev && out.st_ino == target.st_ino)
        return writeTo(STDOUT_FILENO, write);
    if (S_ISREG(target.st_mode))
        return replaceFile(path, write);
    QFile device(path);
    return device.open(QIODevice::WriteOnly) ? writeTo(device.handle(), write) : Error{device.errorString()};
}

} // namespace

std::optional<Error> saveFile(const QString& path, const std::function<void(FileOutput&)>& write)
{
    const std::optional<Error> error = writeOrReplace(path, write);
    return error ? std::optional(Error{"cannot write " + path + ": " + error->message}) : std::nullopt;
}

} // namespace stallview::files
