#pragma once

#include "core/model/ids.h"
#include "core/model/time.h"

#include <bit>
#include <optional>

namespace stallview {

/// A named value that belongs to a span or to a counter's point.
struct Field {
    enum class Type : std::uint32_t { Absent, Integer, Real, Boolean, Bytes, Duration, Name };

    NameId name = NameId::None;
    Type type = Type::Absent;
    std::int64_t bits = 0;

    static Field integer(NameId name, std::optional<std::int64_t> value) { return of(name, Type::Integer, value); }
    static Field bytes(NameId name, std::optional<std::int64_t> value) { return of(name, Type::Bytes, value); }
    static Field real(NameId name, double value) { return {name, Type::Real, std::bit_cast<std::int64_t>(value)}; }
    static Field boolean(NameId name, bool value) { return {name, Type::Boolean, value ? 1 : 0}; }
    static Field duration(NameId name, std::optional<Duration> value)
    {
        return value ? Field{name, Type::Duration, value->count()} : Field{name};
    }
    static Field text(NameId name, NameId value)
    {
        return value == NameId::None ? Field{name} : Field{name, Type::Name, valueOf(value)};
    }

    bool operator==(const Field&) const = default;

private:
    static Field of(NameId name, Type type, std::optional<std::int64_t> value)
    {
        return value ? Field{name, type, *value} : Field{name};
    }
};

} // namespace stallview
