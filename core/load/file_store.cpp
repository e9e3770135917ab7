#include "core/load/file_store.h"

#include <cstring>

#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

namespace stallview {
namespace {

constexpr std::size_t segmentBytes = 32 << 20;
/// Small enough to stay in the CPU's cache between being filled, hashed and written.
constexpr std::size_t bufferBytes = 256 << 10;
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
    : m_file(folder + "/stallview-XXXXXX.part"), m_isWhole(m_file.open()), m_hash(XXH3_createState())
{
    XXH3_64bits_reset(m_hash);
}

FileStore::~FileStore()
{
    for (const auto& [address, offset] : m_segments)
        munmap(const_cast<std::byte*>(address), segmentBytes);
    XXH3_freeState(m_hash);
}

void FileStore::addSegment()
{
    void* mapped =
        m_isWhole ? mmap(nullptr, segmentBytes, PROT_READ, MAP_SHARED, m_file.handle(), m_flushed) : MAP_FAILED;
    m_isWhole = mapped != MAP_FAILED;
    m_next = m_isWhole ? static_cast<std::byte*>(mapped) : mapMemory(nullptr, segmentBytes);
    m_segmentEnd = m_next + segmentBytes;
    m_segments[m_next] = m_flushed;
}

const std::byte* FileStore::keep(std::span<const std::byte> bytes)
{
    if (m_buffer.size() + bytes.size() > std::min<std::size_t>(bufferBytes, m_segmentEnd - m_next))
        flush();
    if (bytes.size() > std::size_t(m_segmentEnd - m_next))
        addSegment();
    const std::byte* place = m_next + m_buffer.size();
    m_buffer.insert(m_buffer.end(), bytes.begin(), bytes.end());
    m_buffer.resize(roundedUp(m_buffer.size(), chunkAlignment));
    return place;
}

void FileStore::flush()
{
    // Whole pages only, so that memory can take over from the file at any point.
    m_buffer.resize(roundedUp(m_buffer.size(), getpagesize()));
    if (m_buffer.empty())
        return;
    if (m_isWhole && pwrite(m_file.handle(), m_buffer.data(), m_buffer.size(), m_flushed) != ssize_t(m_buffer.size())) {
        m_isWhole = false;
        mapMemory(m_next, m_segmentEnd - m_next);
    }
    if (m_isWhole)
        XXH3_64bits_update(m_hash, m_buffer.data(), m_buffer.size());
    else
        std::memcpy(m_next, m_buffer.data(), m_buffer.size());
    m_next += m_buffer.size();
    m_flushed += qint64(m_buffer.size());
    m_buffer.clear();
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

} // namespace stallview
