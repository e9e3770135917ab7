#include "core/load/piped_input.h"

#include "core/files/file_descriptor.h"
#include "core/files/folders.h"

#include <QDir>

#include <cerrno>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

namespace stallview::load {
namespace {

struct PipeCopy {
    files::FileDescriptor file;
    bool isWhole = false;
    /// Once bytes are lost, the rest of the pipe is of no use.
    std::optional<Error> error;
};

/// Returns early, with the copy neither whole nor failed, when the stop is requested.
void drain(const files::FileDescriptor& pipe, PipeCopy& copy, const std::stop_token& stop)
{
    std::vector<std::byte> buffer(1 << 18);
    qint64 room = files::roomIn(QDir::tempPath());
    while (!copy.isWhole && !copy.error && !stop.stop_requested()) {
        pollfd input{pipe.get(), POLLIN, 0};
        if (poll(&input, 1, 50) <= 0)
            continue;
        const ssize_t count = read(pipe.get(), buffer.data(), buffer.size());
        copy.isWhole = count == 0;
        if (count < 0 && errno != EAGAIN && errno != EINTR)
            copy.error = Error{"cannot be read (" + qt_error_string(errno) + ")."};
        if (count <= 0)
            continue;
        room -= count;
        if (room < 0 || !copy.file.writeAll({std::span(buffer).first(count)}))
            copy.error = Error{"no room to hold it in " + QDir::tempPath() + ". Set TMPDIR to a larger disk."};
    }
}

} // namespace

bool isPiped(const QString& path)
{
    struct stat status = {};
    return path == standardInputPath ||
           (stat(QFile::encodeName(path).constData(), &status) == 0 && S_ISFIFO(status.st_mode));
}

Result<QString> copyOfPipe(const QString& path, const std::stop_token& stop)
{
    // The window loads again when a file is added or an offset is set, by when the pipe is empty.
    static std::mutex mutex;
    static std::map<QString, PipeCopy> copies;
    const std::lock_guard lock(mutex);
    PipeCopy& copy = copies[path];
    if (!copy.isWhole && !copy.error) {
        const files::FileDescriptor pipe(
            path == standardInputPath ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                      : open(QFile::encodeName(path).constData(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
        if (pipe.get() < 0)
            return Error{"cannot be read (" + qt_error_string(errno) + ")."};
        if (isatty(pipe.get()))
            return Error{"is a terminal. Pipe a log into it, as in: kubectl logs POD | stallview gc -"};
        if (copy.file.get() < 0)
            copy.file = files::namelessFile();
        if (copy.file.get() < 0)
            return Error{"cannot be held in " + QDir::tempPath() + ". Set TMPDIR to a writable folder."};
        drain(pipe, copy, stop);
    }
    if (!copy.isWhole)
        return copy.error.value_or(Error::cancelled());
    if (lseek(copy.file.get(), 0, SEEK_END) == 0)
        return Error{"nothing came through it. Did the command before it fail?"};
    return "/proc/self/fd/" + QString::number(copy.file.get());
}

} // namespace stallview::load
