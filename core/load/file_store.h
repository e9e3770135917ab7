#pragma once

#include "core/model/column.h"

#include <QTemporaryFile>

#include <map>

struct XXH3_state_s;

namespace stallview {

/// Keeps chunks in a file that has no name yet, and reads them through a mapping, so that a trace larger than memory
/// costs only page cache. When the file cannot be made or the disk fills up, the rest stays in memory.
class FileStore final : public ChunkStore {
public:
    explicit FileStore(const QString& folder);
    FileStore(const FileStore&) = delete;
    FileStore& operator=(const FileStore&) = delete;
    ~FileStore() override;

    const std::byte* keep(std::span<const std::byte> bytes) override;
    void flush() override;

    // The rest holds after a flush.

    /// Whether all that was kept is in the file.
    bool isWhole() const { return m_isWhole; }
    qint64 size() const { return m_flushed; }
    qint64 offsetOf(const void* kept) const;
    /// The XXH3 hash of the file's first size() bytes.
    std::uint64_t checksum() const;
    QTemporaryFile& file() { return m_file; }

private:
    void addSegment();

    QTemporaryFile m_file;
    bool m_isWhole;
    /// The file offset of each mapped segment, by its address.
    std::map<const std::byte*, qint64> m_segments;
    /// Where the buffer's first byte will appear, and the end of that segment.
    std::byte* m_next = nullptr;
    std::byte* m_segmentEnd = nullptr;
    std::vector<std::byte> m_buffer;
    qint64 m_flushed = 0;
    XXH3_state_s* m_hash;
};

} // namespace stallview
