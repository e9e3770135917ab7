#pragma once

#include "core/load/cache_loss.h"
#include "core/model/column.h"

#include <QTemporaryFile>

#include <future>
#include <list>
#include <map>

struct XXH3_state_s;

namespace stallview::load {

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
    QTemporaryFile& file() { return *m_file; }

private:
    void addSegment();
    void startWrite();
    void write(std::byte* place, qint64 offset);
    void awaitWrite();

    std::unique_ptr<QTemporaryFile> m_file;
    /// The file offset of each mapped segment, by its address.
    std::map<const std::byte*, qint64> m_segments;
    std::list<MappingGuard> m_guards;
    /// Where the buffer's first byte will appear, and the end of that segment.
    std::byte* m_next = nullptr;
    std::byte* m_segmentEnd = nullptr;
    std::vector<std::byte> m_buffer;
    qint64 m_flushed = 0;
    /// Writing is a third of what a load cannot share out, so it has a thread. These three are that thread's.
    std::vector<std::byte> m_writing;
    bool m_isWhole;
    XXH3_state_s* m_hash;
    std::future<void> m_write;
};

} // namespace stallview::load
