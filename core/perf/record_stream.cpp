#include "core/perf/record_stream.h"

#include "core/files/folders.h"

#include <QDir>
#include <QFile>

#include <cerrno>
#include <span>

#include <fcntl.h>
#include <sys/stat.h>
#include <zstd.h>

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

RecordUnpacker::RecordUnpacker(RecordStream target, std::uint64_t packedSize)
    : m_target(std::move(target)),
      m_largestSize(std::min(500 * packedSize + (256 << 20), std::uint64_t(files::roomIn(QDir::tempPath())))),
      m_context(ZSTD_createDCtx(), ZSTD_freeDCtx), m_buffer(ZSTD_DStreamOutSize(), '\0')
{
}

void RecordUnpacker::add(std::string_view packed)
{
    ZSTD_inBuffer in{packed.data(), packed.size(), 0};
    for (bool hasMore = true; hasMore && !m_failure;) {
        ZSTD_outBuffer out{m_buffer.data(), m_buffer.size(), 0};
        if (ZSTD_isError(ZSTD_decompressStream(m_context.get(), &out, &in)))
            m_failure = Error{"has damaged compressed records, and nothing after them can be read."};
        else if (m_target.size() + out.pos > m_largestSize)
            m_failure = Error{"unpacks to over 500 times its size, or to more than " + QDir::tempPath() +
                              " has room for. The rest is left out."};
        else if (!m_target.append({m_buffer.data(), out.pos}))
            m_failure = Error{"cannot be unpacked whole in " + QDir::tempPath() + " (" + qt_error_string(errno) +
                              "). The rest is left out."};
        hasMore = in.pos < in.size || out.pos == out.size;
    }
}

} // namespace stallview::perf
