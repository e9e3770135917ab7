#pragma once

#include "core/model/ids.h"
#include "core/model/time.h"

#include <bit>
#include <optional>

namespace stallview {

/// A named value that belongs to a span or to a counter's point.
struct Field {
    enum class Type : std::uint16_t {
        Absent,
        Integer,
        Address,
        Real,
        Boolean,
        Bytes,
        Duration,
        Name,   ///< a NameId, for a text that recurs
        Text,   ///< see SpanLaneBuilder::keepText()
        Thread, ///< a ThreadId
    };
    /// Whether the timeline writes it beside the span's name, as it does a message or a lock's class.
    enum class Use : std::uint16_t { Detail, Label };

    NameId name = NameId::None;
    Type type = Type::Absent;
    Use use = Use::Detail;
    std::int64_t bits = 0;

    static Field integer(NameId name, std::optional<std::int64_t> value) { return of(name, Type::Integer, value); }
    static Field bytes(NameId name, std::optional<std::int64_t> value) { return of(name, Type::Bytes, value); }
    static Field real(NameId name, double value) { return of(name, Type::Real, std::bit_cast<std::int64_t>(value)); }
    static Field boolean(NameId name, bool value) { return of(name, Type::Boolean, value ? 1 : 0); }
    static Field duration(NameId name, std::optional<Duration> value)
    {
        return value ? of(name, Type::Duration, value->count()) : Field{name};
    }
    static Field text(NameId name, NameId value)
    {
        return value == NameId::None ? Field{name} : of(name, Type::Name, valueOf(value));
    }

    static Field address(NameId name, std::uint64_t value) { return of(name, Type::Address, value); }
    static Field thread(NameId name, ThreadId value)
    {
        return isThread(value) ? of(name, Type::Thread, valueOf(value)) : Field{name};
    }

    Field asLabel() const { return {name, type, Use::Label, bits}; }
    bool operator==(const Field&) const = default;

private:
    static Field of(NameId name, Type type, std::optional<std::int64_t> value)
    {
        return value ? Field{name, type, Use::Detail, *value} : Field{name};
    }
};

} // namespace stallview
