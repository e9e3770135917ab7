#include "core/files/file_output.h"

#include <cerrno>
#include <utility>

#include <unistd.h>

namespace stallview::files {

FileOutput::FileOutput(int descriptor) : m_descriptor(descriptor)
{
    open(WriteOnly | Unbuffered);
}

bool FileOutput::flush()
{
    writeThrough(m_buffer);
    m_buffer.resize(0);
    return !m_hasFailed;
}

void FileOutput::fail(const QString& cause)
{
    if (!std::exchange(m_hasFailed, true))
        setErrorString(cause);
}

qint64 FileOutput::writeData(const char* data, qint64 size)
{
    constexpr qint64 bufferBytes = 16 << 10;
    if (m_buffer.size() + size <= bufferBytes)
        m_buffer.append(data, size);
    else if (flush())
        writeThrough({data, size});
    return m_hasFailed ? -1 : size;
}

void FileOutput::writeThrough(QByteArrayView bytes)
{
    while (!bytes.isEmpty() && !m_hasFailed) {
        const ssize_t written = ::write(m_descriptor, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes = bytes.sliced(written);
        } else if (errno != EINTR) {
            m_hasReaderLeft = errno == EPIPE;
            fail(qt_error_string(errno));
        }
    }
}

} // namespace stallview::files
