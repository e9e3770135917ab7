#include "core/jvm/jfr/numbers.h"

namespace stallview::jvm {

/// Narrow integers are stored without their sign's upper bits.
std::int64_t jfrIntegerOf(const JfrField& declared, FileBytes bytes)
{
    JfrCursor in(bytes);
    const std::uint64_t stored = declared.type->storage == JfrType::Storage::Byte ? in.byte() : in.varint();
    const std::string& type = declared.type->name;
    const unsigned unused = type == "int" ? 32 : type == "short" ? 48 : type == "byte" ? 56 : 0;
    return declared.isUnsigned ? static_cast<std::int64_t>(stored << unused >> unused)
                               : static_cast<std::int64_t>(stored << unused) >> unused;
}

std::optional<Duration> jfrLengthOf(std::int64_t count, JfrField::Unit unit, const JfrClock& clock)
{
    using enum JfrField::Unit;
    if (unit == Ticks)
        return clock.lengthOf(count);
    const Duration step = unit == Seconds ? 1s : unit == Millis ? 1ms : unit == Micros ? 1us : 1ns;
    const std::int64_t most = Duration::max() / step;
    return count > -most && count < most ? std::optional(count * step) : std::nullopt;
}

} // namespace stallview::jvm
