#pragma once

#include "core/files/file_descriptor.h"
#include "core/jvm/jfr/chunk.h"

#include <set>

namespace stallview::record {

/// One file of a repository. It stays readable after the JVM has deleted it, or has ended.
struct RepositoryChunk {
    /// Of the byte in the header that is zero once the chunk is finished.
    static constexpr qsizetype stateOffset = 64;
    static constexpr qsizetype tickRateOffset = 56;

    files::FileDescriptor file;
    ino_t inode = 0;
    /// Absent until the JVM has flushed. Before JDK 14 that is when the chunk is finished.
    std::optional<jvm::JfrHeader> header;
    QByteArray headerBytes;
    /// Where the records begin that have not been looked at.
    std::size_t watchedUntil = jvm::JfrHeader::size;

    bool isFinished() const { return header && header->isFinished; }
    Time flushedUntil() const { return header ? header->start + header->duration : Time(); }
    /// From the offset up to the last flush.
    QByteArray recordsFrom(std::size_t offset) const;
};

/// JFR may tick by the time-stamp counter, at a stated rate that is off by seconds in an hour. This is the rate from
/// the start of one flushed chunk to the last flush of another, if that is long enough to tell it.
std::optional<std::int64_t> measuredTicksPerSecond(const RepositoryChunk& first, const RepositoryChunk& last);

/// Follows the folder in which a JVM keeps the chunks of its recordings. That asks nothing of the JVM, whereas a dump
/// would stop it several times.
class JfrRepository {
public:
    /// Chunks that were finished before `since` are of other recordings.
    JfrRepository(files::FileDescriptor folder, Time since) : m_folder(std::move(folder)), m_doneUntil(since) {}

    /// Opens new chunks, and reads how far each has been flushed.
    void refresh();
    /// The oldest first.
    std::vector<RepositoryChunk>& chunks() { return m_chunks; }
    void releaseOldest();
    /// On the file system that it lies on.
    std::int64_t freeBytes() const;

private:
    void adopt(const char* name);

    files::FileDescriptor m_folder;
    Time m_doneUntil;
    std::set<std::pair<QByteArray, ino_t>> m_listed;
    std::vector<RepositoryChunk> m_chunks;
};

} // namespace stallview::record
