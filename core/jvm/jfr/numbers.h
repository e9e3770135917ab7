#pragma once

#include "core/jvm/jfr/placed_chunk.h"

namespace stallview::jvm {

/// The number in a field of any integer type, or of a boolean or character.
std::int64_t jfrIntegerOf(const JfrField& declared, FileBytes bytes);

/// For a unit of time. Absent for the least long, which is the JDK's "none", and the greatest, its "forever".
std::optional<Duration> jfrLengthOf(std::int64_t count, JfrField::Unit unit, const JfrClock& clock);

} // namespace stallview::jvm
