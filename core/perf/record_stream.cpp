#include "core/perf/record_stream.h"

#include "core/files/folders.h"

#include <QDir>
#include <QFile>

#include <cerrno>
#include <span>

#include <fcntl.h>
#include <sys/stat.h>

namespace stallview::perf {

Result<RecordStream> RecordStream::open(const QString& path)
{
    files::FileDescriptor file(::open(QFile::encodeName(path).constData(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status = {};
    if (file.get() < 0 || fstat(file.get(), &status) != 0)
        return Error{"cannot be read (" + qt_error_string(errno) + ")."};
    return RecordStream(std::move(file), std::uint64_t(status.st_size));
}

Result<RecordStream> RecordStream::temporary()
{
    files::FileDescriptor file = files::namelessFile();
    if (file.get() < 0)
        return Error{"is compressed, and cannot be unpacked in " + QDir::tempPath() +
                     ". Set TMPDIR to a writable folder."};
    return RecordStream(std::move(file), 0);
}

void RecordStream::read(std::uint64_t offset, std::uint64_t size, std::string& bytes) const
{
    bytes.resize(offset < m_size ? std::min(size, m_size - offset) : 0);
    std::size_t done = 0;
    while (done < bytes.size()) {
        const ssize_t count = pread(m_file.get(), &bytes[done], bytes.size() - done, off_t(offset + done));
        if (count == 0 || (count < 0 && errno != EINTR))
            break;
        done += std::size_t(std::max<ssize_t>(count, 0));
    }
    bytes.resize(done);
}

std::string RecordStream::read(std::uint64_t offset, std::uint64_t size) const
{
    std::string bytes;
    read(offset, size, bytes);
    return bytes;
}

bool RecordStream::append(std::string_view bytes)
{
    const bool isWritten = m_file.writeAll({std::as_bytes(std::span(bytes))});
    m_size += isWritten ? bytes.size() : 0;
    return isWritten;
}

} // namespace stallview::perf
