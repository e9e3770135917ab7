#pragma once

#include "core/model/host_clock.h"
#include "core/model/result.h"
#include "core/model/time.h"

#include <QUuid>

#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace stallview::ctf {

inline constexpr qint64 maxMetadataBytes = 64 << 20;
inline constexpr std::size_t maxEventClasses = 65'535;
inline constexpr int maxTypeDepth = 32;
/// Fields in one type, with aliases and arrays written out.
inline constexpr std::uint64_t maxFieldsInType = 1 << 20;
inline constexpr std::uint64_t maxFieldsInMetadata = 1 << 23;

/// Thrown inside the metadata parsers only.
struct MetadataFault : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct FieldType;
using TypePtr = std::shared_ptr<const FieldType>;

struct Member {
    /// As TSDL spells it, where one leading underscore is not part of the name.
    std::string name;
    TypePtr type;

    std::string_view plainName() const { return std::string_view(name).substr(name.starts_with('_') ? 1 : 0); }
};

struct EnumRange {
    std::string label;
    std::int64_t low = 0;
    std::int64_t high = 0;
};

struct FieldType {
    enum class Kind : std::uint8_t { Integer, Float, String, Struct, Variant, Array, Sequence };

    Kind kind = Kind::Integer;
    /// In bits, like the sizes.
    unsigned alignment = 1;

    // Integer and Float
    unsigned bits = 0;
    /// Unset for the trace's byte order.
    std::optional<bool> isBigEndian;
    bool isSigned = false;
    bool isCharacter = false;
    bool isTimestamp = false;
    unsigned base = 10;
    std::vector<EnumRange> labels;

    // Struct and Variant
    std::vector<Member> members;
    // Array and Sequence
    TypePtr element;
    std::uint64_t length = 0;
    /// The field that holds a sequence's length or a variant's tag.
    std::string reference;

    // Set by finishType()
    int depth = 1;
    std::uint64_t fieldCount = 1;
    /// Set where the size depends on neither data nor padding.
    std::optional<std::uint64_t> packedBits;

    bool isText() const { return kind == Kind::String || (element && element->isCharacter && element->bits == 8); }
};

/// Works out what follows from the type's parts. Throws MetadataFault for a type that is absurd or past the limits.
TypePtr finishType(FieldType type);

struct StreamClass {
    TypePtr packetContext;
    TypePtr eventHeader;
    TypePtr eventContext;
};

struct EventClass {
    std::string name;
    std::uint64_t id = 0;
    std::uint64_t streamClass = 0;
    TypePtr context;
    TypePtr payload;
};

struct Clock {
    std::uint64_t frequency = 1'000'000'000;
    std::int64_t offsetSeconds = 0;
    std::int64_t offsetCycles = 0;
    /// Not declared, but set where the trace is opened with other hosts.
    ClockCorrection correction;

    /// Nothing for a time outside the years 1970 to 2116, beyond which sums of times could overflow.
    [[gnu::always_inline]] std::optional<Time> timeOf(std::uint64_t cycles) const
    {
        const Wide ns = nsOf(cycles);
        if (ns < 0 || ns >= Wide(1) << 62)
            return std::nullopt;
        return correction.placed(timeFromNs(static_cast<std::int64_t>(ns)));
    }

    /// The first count of cycles whose time is not before this one.
    std::uint64_t cyclesAt(Time time) const;

    bool operator==(const Clock&) const = default;

private:
    __extension__ using Wide = __int128;

    [[gnu::always_inline]] Wide nsOf(std::uint64_t cycles) const
    {
        constexpr std::int64_t second = 1'000'000'000;
        const Wide sinceOffset = Wide(offsetCycles) + cycles;
        return Wide(offsetSeconds) * second + (frequency == second ? sinceOffset : sinceOffset * second / frequency);
    }
};

/// What a trace's metadata declares, from either CTF 1.8 or CTF 2. Absent scopes are null.
struct Metadata {
    bool isBigEndian = false;
    QUuid uuid;
    std::map<std::string, QString> environment;
    Clock clock;
    QUuid clockUuid;
    TypePtr packetHeader;
    std::map<std::uint64_t, StreamClass> streams;
    std::vector<EventClass> events;
    /// Whether the text broke off after these declarations, as that of a running session can.
    bool isCut = false;

    QString env(const std::string& key) const;
    bool isUserSpace() const { return env("domain") == "ust"; }
    bool isPerf() const { return env("tracer_name") == "perf"; }
    /// Whether events, or at least their packets, say when they happened.
    bool hasTimestamps() const;
    /// Whether its packets say how many events the tracer dropped. perf's have the field, but always 0 in it.
    bool countsLostEvents() const;
};

/// Begins each fragment of CTF 2 metadata.
inline constexpr char ctf2Separator = '\x1e';

/// A metadata file's text as UTF-8, without packet headers. Throws MetadataFault for a bad one.
QByteArray plainTextOf(const QByteArray& content);

/// Reads a metadata file's content, plain or in packets. The error gives the cause, without a file name.
Result<Metadata> parseMetadata(const QByteArray& content);

} // namespace stallview::ctf
