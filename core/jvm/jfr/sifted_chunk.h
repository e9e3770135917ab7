#pragma once

#include "core/jvm/jfr/file.h"

namespace stallview::jvm {

class JfrAllocationRuns;

/// A chunk of which only the constants and the wanted events come into memory. Most of a large recording is events
/// that one reader has no use for, and fresh memory for them would cost more than all the rest of its work.
/// A cut or damaged chunk is read whole, and then lasts as long as JfrFile::readChunk() says.
class SiftedChunk {
public:
    /// Reads the metadata. `earlierTypes` stand in when the chunk's own are unreadable.
    SiftedChunk(JfrFile& file, std::size_t offset, const JfrHeader& header,
                std::shared_ptr<const JfrTypes> earlierTypes);

    JfrChunk& chunk() { return *m_chunk; }
    /// In the file.
    std::size_t size() const { return m_size; }
    /// Once, for a chunk that has types. The events that `runs` takes are left out.
    std::vector<JfrRecord> scan(const std::vector<const JfrType*>& wanted, JfrAllocationRuns* runs = nullptr);

private:
    std::shared_ptr<const JfrTypes> readStatedTypes(std::size_t metadata) const;
    /// The header and the records that stay. Absent if any record is cut, or of no known type.
    std::optional<FileBytes> sift(const std::vector<const JfrType*>& wanted, JfrAllocationRuns* runs);
    FileBytes readWhole();

    JfrFile& m_file;
    std::size_t m_offset;
    JfrHeader m_header;
    std::size_t m_size;
    std::optional<FileBytes> m_whole;
    std::unique_ptr<std::byte[]> m_kept;
    std::size_t m_keptRecords = 0;
    std::unique_ptr<JfrChunk> m_chunk;
};

} // namespace stallview::jvm
