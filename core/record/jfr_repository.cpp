#include "core/record/jfr_repository.h"

#include "core/jvm/limits.h"

#include <cmath>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

namespace stallview::record {
namespace {

QByteArray bytesAt(int file, std::size_t offset, std::size_t count)
{
    QByteArray bytes(static_cast<qsizetype>(count), Qt::Uninitialized);
    bytes.truncate(std::max<ssize_t>(pread(file, bytes.data(), count, static_cast<off_t>(offset)), 0));
    return bytes;
}

void refreshHeader(RepositoryChunk& chunk)
{
    if (chunk.isFinished())
        return;
    // The JVM rewrites the header in place, and sets its state to 255 meanwhile.
    const QByteArray bytes = bytesAt(chunk.file.get(), 0, jvm::JfrHeader::size);
    const auto header = jvm::JfrHeader::parse(std::as_bytes(std::span(bytes.constData(), bytes.size())));
    if (header && bytes[RepositoryChunk::stateOffset] != '\xff' && header->chunkSize > jvm::JfrHeader::size &&
        header->chunkSize <= jvm_limits::jfrChunkBytes && bytes == bytesAt(chunk.file.get(), 0, jvm::JfrHeader::size)) {
        chunk.header = header;
        chunk.headerBytes = bytes;
    }
}

bool isDeletedUnused(const RepositoryChunk& chunk)
{
    struct stat status {};
    return !chunk.header && fstat(chunk.file.get(), &status) == 0 && status.st_nlink == 0 && status.st_size == 0;
}

} // namespace

QByteArray RepositoryChunk::recordsFrom(std::size_t offset) const
{
    return header && offset < header->chunkSize ? bytesAt(file.get(), offset, header->chunkSize - offset)
                                                : QByteArray();
}

std::optional<std::int64_t> measuredTicksPerSecond(const RepositoryChunk& first, const RepositoryChunk& last)
{
    constexpr std::int64_t nanosecondTicks = 1'000'000'000;
    const Duration length = first.header ? last.flushedUntil() - first.header->start : 0ns;
    if (!first.header || !last.header || first.header->ticksPerSecond == nanosecondTicks || length < 10s)
        return {};
    // A flush ends with a checkpoint, which begins with its size, its type and its time in ticks.
    const QByteArray checkpoint = bytesAt(last.file.get(), last.header->lastCheckpoint, 32);
    jvm::JfrCursor in(std::as_bytes(std::span(checkpoint.constData(), checkpoint.size())));
    in.varint();
    in.varint();
    const double rate = (double(in.varint()) - double(first.header->startTicks)) / toSeconds(length);
    // More than that, and the time of day was set meanwhile.
    const bool isPlausible = std::abs(rate / double(first.header->ticksPerSecond) - 1) < 0.01;
    return isPlausible ? std::optional<std::int64_t>(std::llround(rate)) : std::nullopt;
}

void JfrRepository::adopt(const char* name)
{
    RepositoryChunk chunk{
        files::FileDescriptor(openat(m_folder.get(), name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC))};
    struct stat status {};
    // Before JDK 14 a chunk is renamed once it is finished.
    if (fstat(chunk.file.get(), &status) != 0 || !S_ISREG(status.st_mode) ||
        std::ranges::count(m_chunks, status.st_ino, &RepositoryChunk::inode) > 0)
        return;
    chunk.inode = status.st_ino;
    refreshHeader(chunk);
    if (!chunk.isFinished() || chunk.flushedUntil() > m_doneUntil)
        m_chunks.push_back(std::move(chunk));
}

void JfrRepository::refresh()
{
    std::set<std::pair<QByteArray, ino_t>> listed;
    if (DIR* const folder = fdopendir(openat(m_folder.get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC))) {
        while (const dirent* const entry = readdir(folder)) {
            const char* const name = std::data(entry->d_name);
            if (!m_listed.contains(*listed.emplace(name, entry->d_ino).first))
                adopt(name);
        }
        closedir(folder);
    }
    m_listed = std::move(listed);

    // The newest first: once that shows events, those before it are sure to be found finished.
    std::for_each(m_chunks.rbegin(), m_chunks.rend(), refreshHeader);
    std::erase_if(m_chunks, isDeletedUnused);
    std::ranges::stable_sort(
        m_chunks, {}, [](const RepositoryChunk& each) { return each.header ? each.header->start : Time::max(); });
}

void JfrRepository::releaseOldest()
{
    m_doneUntil = m_chunks.front().flushedUntil();
    m_chunks.erase(m_chunks.begin());
}

std::int64_t JfrRepository::freeBytes() const
{
    struct statvfs status {};
    const bool isKnown = fstatvfs(m_folder.get(), &status) == 0 && status.f_blocks > 0;
    return isKnown ? static_cast<std::int64_t>(status.f_bavail * status.f_frsize) : INT64_MAX;
}

} // namespace stallview::record
