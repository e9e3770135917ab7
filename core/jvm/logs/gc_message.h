#pragma once

#include "core/jvm/logs/unified_line.h"

namespace stallview::jvm {

/// As much of a unified line's meaning as it takes to find its JVM, and to notice that it was not read.
struct GcMessage {
    enum class Kind : std::uint8_t {
        Other,
        Start, ///< "Using G1"
        Pause, ///< its first line or its last
        Safepoint,
        StoppedTime,
    };

    Kind kind = Kind::Other;
    std::optional<GcId> id;
    /// Of a pause: "Young", "Full".
    std::string_view pauseName;
    bool hasLength = false;
    /// What followed the length.
    std::string_view tail;

    /// Cuts the line's message off after its length, since collectors of logs append fields.
    static GcMessage take(UnifiedLine& line);

    bool isFromVmThread() const { return kind != Kind::Other && kind != Kind::Start; }
};

} // namespace stallview::jvm
