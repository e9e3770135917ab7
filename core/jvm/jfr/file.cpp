#include "core/jvm/jfr/file.h"

#include "core/jvm/limits.h"

namespace stallview::jvm {

QByteArray JfrFile::read(std::size_t offset, std::size_t count) const
{
    return offset < m_size && m_file.seek(qint64(offset)) ? m_file.read(qint64(std::min(count, m_size - offset)))
                                                          : QByteArray();
}

std::optional<JfrHeader> JfrFile::headerAt(std::size_t offset) const
{
    const QByteArray bytes = read(offset, JfrHeader::size);
    return JfrHeader::parse(std::as_bytes(std::span(bytes.constData(), bytes.size())));
}

std::size_t JfrFile::nextChunk(std::size_t from) const
{
    constexpr qsizetype step = 4096;
    const QByteArrayView magic(JfrHeader::magic);
    // A chunk also quotes its own header, as a constant. A real one leads to the next chunk or the end.
    const auto beginsChunk = [&](std::size_t offset) {
        const std::optional<JfrHeader> header = headerAt(offset);
        return header && header->isFinished && header->chunkSize <= m_size - offset &&
               (header->chunkSize == m_size - offset ||
                read(offset + header->chunkSize, magic.size()).startsWith(magic));
    };
    for (const std::size_t until = std::min(m_size, from + jvm_limits::jfrChunkBytes); from < until; from += step) {
        const QByteArray bytes = read(from, step + magic.size() - 1);
        for (qsizetype at = bytes.indexOf(magic); at >= 0; at = bytes.indexOf(magic, at + 1)) {
            if (beginsChunk(from + at))
                return from + at;
        }
    }
    return m_size;
}

std::size_t JfrFile::sizeOfChunk(std::size_t offset, const JfrHeader& header) const
{
    const std::size_t rest = std::min(m_size - offset, jvm_limits::jfrChunkBytes);
    const bool fits = header.chunkSize >= JfrHeader::size && header.chunkSize <= rest;
    std::size_t size = fits ? header.chunkSize : rest;
    if (!fits || (offset + size < m_size && !headerAt(offset + size)))
        size = std::min(size, nextChunk(offset + JfrHeader::size) - offset);
    return size;
}

std::size_t JfrFile::readInto(std::span<std::byte> buffer, std::size_t offset) const
{
    if (!m_file.seek(qint64(offset)))
        return 0;
    return std::size_t(std::max<qint64>(0, m_file.read(reinterpret_cast<char*>(buffer.data()), std::ssize(buffer))));
}

FileBytes JfrFile::readChunk(std::size_t offset, const JfrHeader& header)
{
    const std::size_t size = sizeOfChunk(offset, header);
    QByteArray& chunk = m_chunks.at(m_reads++ % m_chunks.size());
    chunk.resize(qsizetype(size));
    chunk.resize(qsizetype(readInto(std::as_writable_bytes(std::span(chunk.data(), size)), offset)));
    if (std::size_t(chunk.size()) < size)
        m_size = offset + chunk.size();
    return std::as_bytes(std::span(chunk.constData(), chunk.size()));
}

} // namespace stallview::jvm
