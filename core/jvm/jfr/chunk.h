#pragma once

#include "core/model/time.h"

#include <QHash>
#include <QString>

#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace stallview::jvm {

using FileBytes = std::span<const std::byte>;

/// Reads forward. Past the end it gives zeros and stays failed.
class JfrCursor {
public:
    explicit JfrCursor(FileBytes bytes) : m_at(bytes.data()), m_end(bytes.data() + bytes.size()) {}

    bool failed() const { return m_failed; }
    std::size_t remaining() const { return static_cast<std::size_t>(m_end - m_at); }
    FileBytes rest() const { return {m_at, m_end}; }
    void fail()
    {
        m_at = m_end;
        m_failed = true;
    }

    std::uint8_t byte()
    {
        if (m_at != m_end) [[likely]]
            return static_cast<std::uint8_t>(*m_at++);
        fail();
        return 0;
    }

    [[gnu::always_inline]] std::uint64_t varint()
    {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 56; shift += 7) {
            const std::uint64_t group = byte();
            value |= (group & 0x7fU) << shift;
            if (group < 0x80)
                return value;
        }
        return value | std::uint64_t{byte()} << 56U;
    }

    /// A number of items that each take a byte or more.
    std::size_t count()
    {
        const std::uint64_t claimed = varint();
        if (claimed > remaining())
            fail();
        return m_failed ? 0 : claimed;
    }

    FileBytes take(std::size_t size)
    {
        if (size > remaining())
            fail();
        const FileBytes taken(m_at, m_failed ? 0 : size);
        m_at += taken.size();
        return taken;
    }

    /// What follows a string's tag, for every tag but a pool key's.
    QString stringBody(std::uint8_t tag);
    void skipString();

private:
    const std::byte* m_at;
    const std::byte* m_end;
    bool m_failed = false;
};

/// The first byte of a string says how it is stored.
inline constexpr std::uint8_t jfrPooledStringTag = 2;
inline constexpr std::uint8_t jfrUtf8Tag = 3;
inline constexpr std::uint8_t jfrUtf16Tag = 4;
inline constexpr std::uint8_t jfrLatin1Tag = 5;
/// The types of the two records that are no events.
inline constexpr std::uint64_t jfrMetadataId = 0;
inline constexpr std::uint64_t jfrCheckpointId = 1;

struct JfrType;

struct JfrField {
    /// What its annotations say that a number is.
    enum class Unit : std::uint8_t {
        None,
        Bytes,
        Address,
        Ticks,
        Nanos,
        Micros,
        Millis,
        Seconds,
        TimeInTicks,
        TimeInMillis
    };

    std::string name;
    const JfrType* type = nullptr;
    bool isKey = false;
    bool isArray = false;
    bool isUnsigned = false;
    Unit unit = Unit::None;

    /// Of one element, if it is an array.
    bool isVarint() const;
};

struct JfrType {
    enum class Storage : std::uint8_t { Fields, Byte, Varint, Float, Double, String };

    std::uint64_t id = 0;
    std::string name;
    Storage storage = Storage::Fields;
    std::vector<JfrField> fields;
};

inline bool JfrField::isVarint() const
{
    return isKey || type->storage == JfrType::Storage::Varint;
}

/// By id. The types point at each other, so the map is shared and never copied.
using JfrTypes = std::unordered_map<std::uint64_t, JfrType>;

/// Takes a metadata record after its size and type. Null if it is damaged.
std::shared_ptr<const JfrTypes> parseJfrMetadata(FileBytes record);

struct JfrHeader {
    static constexpr std::size_t size = 68;
    static constexpr std::string_view magic{"FLR\0\0\2", 6};

    std::uint64_t chunkSize = 0;
    std::uint64_t lastCheckpoint = 0;
    std::uint64_t metadata = 0;
    Time start;
    Duration duration{};
    std::int64_t startTicks = 0;
    std::int64_t ticksPerSecond = 0;
    bool isFinished = false;

    /// Absent unless the bytes start with a plausible header of format 2.
    static std::optional<JfrHeader> parse(FileBytes bytes);
};

/// An event, constant or nested structure, with its fields located.
struct JfrObject {
    /// Null when it is absent or damaged. Its fields then read as absent.
    const JfrType* type = nullptr;
    std::vector<FileBytes> fields;

    // Inlined, these compare a literal name in an instruction or two.

    [[gnu::always_inline]] std::optional<std::size_t> find(std::string_view field) const
    {
        const std::span<const JfrField> declared = type ? type->fields : std::span<const JfrField>();
        for (std::size_t index = 0; index < declared.size(); ++index) {
            const std::string& name = declared[index].name;
            if (name.size() == field.size() && std::memcmp(name.data(), field.data(), field.size()) == 0 &&
                !declared[index].isArray)
                return index;
        }
        return std::nullopt;
    }

    /// A number, a boolean or a pool key.
    [[gnu::always_inline]] std::optional<std::int64_t> integer(std::string_view field) const
    {
        const std::optional<std::size_t> index = find(field);
        if (!index ||
            !(type->fields[*index].isVarint() || type->fields[*index].type->storage == JfrType::Storage::Byte))
            return std::nullopt;
        return integerAt(*index);
    }

private:
    std::int64_t integerAt(std::size_t index) const;
};

struct JfrRecord {
    const JfrType* type = nullptr;
    /// What follows the size and type.
    FileBytes body;
};

/// The types, constant pools and records of one chunk.
class JfrChunk {
public:
    static constexpr std::size_t budgetPerByte = 64;

    /// `bytes` may be shorter than the header claims. `earlierTypes` stand in when the chunk's own are unreadable.
    JfrChunk(FileBytes bytes, const JfrHeader& header, std::shared_ptr<const JfrTypes> earlierTypes);

    /// Null when the chunk cannot be decoded.
    const std::shared_ptr<const JfrTypes>& types() const { return m_types; }
    /// Before scan(), for a chunk that was made of its types alone.
    void setBytes(FileBytes bytes) { m_bytes = bytes; }
    /// Before scan(), which otherwise passes over the largest pool.
    void keepStacks() { m_keepsStacks = true; }
    /// Loads the constant pools, and returns the events of the wanted types. It makes room for `expected` of them.
    std::vector<JfrRecord> scan(const std::vector<const JfrType*>& wanted, std::size_t expected = 0);
    /// After a scan() without keepStacks(), loads just the wanted stacks.
    void recallStacks(const std::function<bool(std::uint64_t key)>& isWanted);
    bool isDamaged() const { return m_damaged; }

    /// For a reader that keeps the chunk and comes back to it: how many bytes may be decoded from now on.
    void setBudget(std::size_t bytes) { m_budget = bytes; }
    /// Reuses the object's memory.
    void locate(const JfrRecord& record, JfrObject& object);
    /// The structure in a field, whether in place or in a pool.
    JfrObject object(const JfrObject& owner, std::string_view field);
    /// The structures in a field that is an array of them, for locate().
    static std::vector<JfrRecord> elements(const JfrObject& owner, std::string_view field);
    /// A string, or what wraps one, such as a symbol or a collector's name.
    QString text(const JfrObject& owner, std::string_view field);

private:
    template <class Visit>
    std::size_t forEachRecord(std::size_t offset, Visit visit) const;
    std::vector<std::size_t> checkpointChain() const;
    void loadPools(FileBytes checkpoint);
    FileBytes valueOf(const JfrField& field, FileBytes stored) const;
    QString textOf(const JfrType& type, FileBytes value, int depth);

    FileBytes m_bytes;
    JfrHeader m_header;
    std::shared_ptr<const JfrTypes> m_types;
    std::unordered_map<const JfrType*, QHash<std::uint64_t, FileBytes>> m_pools;
    /// Bytes that may still be decoded. It keeps a few huge constants with many users from taking quadratic time.
    std::size_t m_budget;
    /// Noting where they lie is far cheaper than a pool of them.
    std::vector<std::pair<std::uint64_t, FileBytes>> m_passedStacks;
    const JfrType* m_stackType = nullptr;
    bool m_keepsStacks = false;
    bool m_damaged = false;
};

} // namespace stallview::jvm
