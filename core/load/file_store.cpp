#include "core/load/file_store.h"

#include <cstring>
#include <thread>

#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

namespace stallview::load {
namespace {

constexpr std::size_t segmentBytes = 32 << 20;
constexpr std::size_t bufferBytes = 2 << 20;
/// The page cache takes memory in pieces as large as a write. Large ones are quicker to map later. But a virtual
/// machine hands its large free pieces back to the host, and takes ten times as long to fill them again. So the scraps
/// are used first.
constexpr std::size_t smallWriteBytes = 64 << 10;
constexpr qint64 smallWritesUntil = 256 << 20;
constexpr std::size_t chunkAlignment = 64;

std::size_t roundedUp(std::size_t size, std::size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

std::byte* mapMemory(std::byte* at, std::size_t size)
{
    void* mapped = mmap(at, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);
    if (mapped == MAP_FAILED)
        throw std::bad_alloc();
    return static_cast<std::byte*>(mapped);
}

} // namespace

FileStore::FileStore(const QString& folder)
    : m_file(std::make_unique<QTemporaryFile>(folder + "/stallview-XXXXXX.part")), m_isWhole(m_file->open()),
      m_hash(XXH3_createState())
{
    XXH3_64bits_reset(m_hash);
}

FileStore::~FileStore()
{
    if (m_write.valid())
        m_write.wait();
    XXH3_freeState(m_hash);
    // With the file closed first, its pages go with the last mapping. For gigabytes that is too long to wait for.
    m_file.reset();
    m_guards.clear();
    const auto unmap = [segments = m_segments] {
        for (const auto& [address, offset] : segments)
            munmap(const_cast<std::byte*>(address), segmentBytes);
    };
    if (m_segments.size() > 1)
        std::thread(unmap).detach();
    else
        unmap();
}

void FileStore::addSegment()
{
    awaitWrite();
    void* mapped =
        m_isWhole ? mmap(nullptr, segmentBytes, PROT_READ, MAP_SHARED, m_file->handle(), m_flushed) : MAP_FAILED;
    m_isWhole = mapped != MAP_FAILED;
    m_next = m_isWhole ? static_cast<std::byte*>(mapped) : mapMemory(nullptr, segmentBytes);
    m_segmentEnd = m_next + segmentBytes;
    m_segments[m_next] = m_flushed;
    m_guards.emplace_back(m_next, segmentBytes);
}

const std::byte* FileStore::keep(std::span<const std::byte> bytes)
{
    if (m_buffer.size() + bytes.size() > std::min<std::size_t>(bufferBytes, m_segmentEnd - m_next))
        startWrite();
    if (bytes.size() > std::size_t(m_segmentEnd - m_next))
        addSegment();
    const std::byte* place = m_next + m_buffer.size();
    m_buffer.insert(m_buffer.end(), bytes.begin(), bytes.end());
    m_buffer.resize(roundedUp(m_buffer.size(), chunkAlignment));
    return place;
}

void FileStore::flush()
{
    startWrite();
    awaitWrite();
}

void FileStore::awaitWrite()
{
    if (m_write.valid())
        m_write.get();
}

void FileStore::startWrite()
{
    // Whole pages only, so that memory can take over from the file at any point.
    m_buffer.resize(roundedUp(m_buffer.size(), getpagesize()));
    if (m_buffer.empty())
        return;
    awaitWrite();
    std::swap(m_buffer, m_writing);
    m_buffer.clear();
    m_write = std::async(std::launch::async, &FileStore::write, this, m_next, m_flushed);
    m_next += m_writing.size();
    m_flushed += qint64(m_writing.size());
}

void FileStore::write(std::byte* place, qint64 offset)
{
    const std::size_t piece = offset < smallWritesUntil ? smallWriteBytes : m_writing.size();
    for (std::size_t done = 0; m_isWhole && done < m_writing.size(); done += piece) {
        const std::size_t size = std::min(piece, m_writing.size() - done);
        m_isWhole = pwrite(m_file->handle(), &m_writing[done], size, offset + qint64(done)) == ssize_t(size);
        if (!m_isWhole)
            mapMemory(place, m_segmentEnd - place);
    }
    if (m_isWhole)
        XXH3_64bits_update(m_hash, m_writing.data(), m_writing.size());
    else
        std::memcpy(place, m_writing.data(), m_writing.size());
}

qint64 FileStore::offsetOf(const void* kept) const
{
    const auto* address = static_cast<const std::byte*>(kept);
    const auto segment = std::prev(m_segments.upper_bound(address));
    return segment->second + (address - segment->first);
}

std::uint64_t FileStore::checksum() const
{
    return XXH3_64bits_digest(m_hash);
}

} // namespace stallview::load
