#pragma once

#include "core/jvm/jfr/chunk.h"

#include <QIODevice>

#include <array>

namespace stallview::jvm {

/// Finds the chunks of a flight recording, and holds two in memory at a time. A mapping would end the program when
/// another one cuts the file.
class JfrFile {
public:
    explicit JfrFile(QIODevice& file) : m_file(file), m_size(static_cast<std::size_t>(file.size())) {}

    /// As it was at first, until a read finds it shorter.
    std::size_t size() const { return m_size; }
    std::optional<JfrHeader> headerAt(std::size_t offset) const;
    /// The offset of the next chunk, or the size.
    std::size_t nextChunk(std::size_t from) const;
    /// As stated if what follows bears that out, and else no further than the next chunk.
    std::size_t sizeOfChunk(std::size_t offset, const JfrHeader& header) const;
    /// Valid until the next call but one.
    FileBytes readChunk(std::size_t offset, const JfrHeader& header);
    /// Returns how many bytes there were.
    std::size_t readInto(std::span<std::byte> buffer, std::size_t offset) const;
    QByteArray read(std::size_t offset, std::size_t count) const;

private:
    QIODevice& m_file;
    std::size_t m_size;
    std::array<QByteArray, 2> m_chunks;
    std::size_t m_reads = 0;
};

} // namespace stallview::jvm
