#include "core/jvm/jfr/sifted_chunk.h"

#include "core/jvm/jfr/allocation_runs.h"
#include "core/jvm/limits.h"

#include <algorithm>
#include <limits>

namespace stallview::jvm {
namespace {

/// Two varints.
constexpr std::size_t longestRecordHead = 18;

struct RecordHead {
    /// Of the whole record.
    std::uint64_t size = 0;
    std::uint64_t typeId = 0;
    std::size_t ownSize = 0;
};

/// If the bytes end within it, the size is more than any file has.
[[gnu::always_inline]] inline RecordHead headOf(FileBytes record)
{
    if (record.size() >= 2 && (record[0] | record[1]) < std::byte{0x80}) [[likely]]
        return {static_cast<std::uint64_t>(record[0]), static_cast<std::uint64_t>(record[1]), 2};
    JfrCursor in(record);
    const std::uint64_t size = in.varint();
    const std::uint64_t typeId = in.varint();
    return {in.failed() ? std::numeric_limits<std::uint64_t>::max() : size, typeId, record.size() - in.remaining()};
}

/// Says which records stay.
class RecordSieve {
public:
    RecordSieve(const JfrTypes& types, const std::vector<const JfrType*>& wanted, JfrAllocationRuns* runs)
        : m_runs(runs)
    {
        const auto verdictOn = [this](std::uint64_t id) -> Verdict& {
            return id < m_byId.size() ? m_byId[id] : m_byLargeId[id];
        };
        for (const auto& entry : types)
            verdictOn(entry.first) = Verdict::Drop;
        for (const JfrType* type : wanted)
            verdictOn(type->id) = runs && runs->joins(type->id) ? Verdict::Offer : Verdict::Keep;
        m_byId[jfrMetadataId] = Verdict::Drop;
        m_byId[jfrCheckpointId] = Verdict::Keep;
    }

    struct Sifted {
        /// Where the records that stay end, and where the first that is not whole begins.
        std::byte* keptEnd;
        const std::byte* rest;
    };

    /// Moves the records that stay to the front. Absent after one that cannot be right.
    std::optional<Sifted> sift(std::span<std::byte> bytes)
    {
        std::byte* keptEnd = bytes.data();
        FileBytes rest = bytes;
        while (true) {
            const auto [size, typeId, head] = headOf(rest);
            if (size > rest.size())
                return Sifted{keptEnd, rest.data()};
            const Verdict verdict =
                typeId < m_byId.size() ? m_byId[typeId] : m_byLargeId.value(typeId, Verdict::Unknown);
            if (size < head || verdict == Verdict::Unknown)
                return std::nullopt;
            if (verdict == Verdict::Keep ||
                (verdict == Verdict::Offer && !m_runs->take(typeId, rest.subspan(head, size - head)))) {
                std::memmove(keptEnd, rest.data(), size);
                keptEnd += size;
                ++m_kept;
            }
            rest = rest.subspan(size);
        }
    }

    std::size_t kept() const { return m_kept; }

private:
    enum class Verdict : std::uint8_t { Unknown, Drop, Keep, Offer };

    /// Nearly all ids are small.
    std::array<Verdict, 4096> m_byId{};
    QHash<std::uint64_t, Verdict> m_byLargeId;
    JfrAllocationRuns* m_runs;
    std::size_t m_kept = 0;
};

} // namespace

SiftedChunk::SiftedChunk(JfrFile& file, std::size_t offset, const JfrHeader& header,
                         std::shared_ptr<const JfrTypes> earlierTypes)
    : m_file(file), m_offset(offset), m_header(header), m_size(file.sizeOfChunk(offset, header))
{
    std::shared_ptr<const JfrTypes> types = readStatedTypes(header.metadata);
    m_chunk = types ? std::make_unique<JfrChunk>(FileBytes(), header, std::move(types))
                    : std::make_unique<JfrChunk>(readWhole(), header, std::move(earlierTypes));
}

std::shared_ptr<const JfrTypes> SiftedChunk::readStatedTypes(std::size_t metadata) const
{
    if (metadata < JfrHeader::size || metadata >= m_size)
        return nullptr;
    std::array<std::byte, longestRecordHead> start{};
    const auto [size, typeId, head] = headOf(FileBytes(start).first(m_file.readInto(start, m_offset + metadata)));
    if (typeId != jfrMetadataId || size < head || size > m_size - metadata ||
        size - head > jvm_limits::jfrMetadataBytes)
        return nullptr;
    std::vector<std::byte> body(size - head);
    return m_file.readInto(body, m_offset + metadata + head) == body.size() ? parseJfrMetadata(body) : nullptr;
}

FileBytes SiftedChunk::readWhole()
{
    const FileBytes bytes = m_file.readChunk(m_offset, m_header);
    m_kept.reset();
    m_size = bytes.size();
    m_whole = bytes;
    return bytes;
}

std::optional<FileBytes> SiftedChunk::sift(const std::vector<const JfrType*>& wanted, JfrAllocationRuns* runs)
{
    // Small enough to stay in the processor's cache.
    constexpr std::size_t blockBytes = 128 << 10;
    RecordSieve sieve(*m_chunk->types(), wanted, runs);
    // Each block is read behind what stays of those before it, so the rest of this memory is never touched.
    m_kept = std::make_unique_for_overwrite<std::byte[]>(m_size + JfrAllocationRuns::overrun);
    std::byte* keptEnd = std::fill_n(m_kept.get(), JfrHeader::size, std::byte());
    std::size_t waiting = 0;
    for (std::size_t done = JfrHeader::size; done < m_size; done += blockBytes) {
        const std::span block(keptEnd + waiting, std::min(blockBytes, m_size - done));
        if (m_file.readInto(block, m_offset + done) < block.size())
            return std::nullopt;
        std::fill_n(block.data() + block.size(), JfrAllocationRuns::overrun, std::byte());
        const std::optional<RecordSieve::Sifted> sifted = sieve.sift({keptEnd, waiting + block.size()});
        if (!sifted)
            return std::nullopt;
        keptEnd = sifted->keptEnd;
        waiting = static_cast<std::size_t>(block.data() + block.size() - sifted->rest);
        if (keptEnd != sifted->rest)
            std::memmove(keptEnd, sifted->rest, waiting);
    }
    m_keptRecords = sieve.kept();
    return waiting == 0 ? std::optional(FileBytes(m_kept.get(), keptEnd)) : std::nullopt;
}

std::vector<JfrRecord> SiftedChunk::scan(const std::vector<const JfrType*>& wanted, JfrAllocationRuns* runs)
{
    if (!m_whole) {
        const std::optional<FileBytes> kept = sift(wanted, runs);
        m_chunk->setBytes(kept ? *kept : readWhole());
        m_chunk->setBudget(m_size * JfrChunk::budgetPerByte);
    }
    std::vector<JfrRecord> records = m_chunk->scan(wanted, m_keptRecords);
    if (m_whole && runs) {
        runs->clear();
        const std::byte* end = m_whole->data() + m_whole->size();
        std::erase_if(records, [&](const JfrRecord& record) {
            const auto behind = static_cast<std::size_t>(end - record.body.data()) - record.body.size();
            return runs->joins(record.type->id) && behind >= JfrAllocationRuns::overrun &&
                   runs->take(record.type->id, record.body);
        });
    }
    return records;
}

} // namespace stallview::jvm
