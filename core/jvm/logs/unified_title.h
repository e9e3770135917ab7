#pragma once

#include "core/model/jvm_events.h"

namespace stallview {

/// What the title of a "GC(n)" line means, such as "Pause Young (Normal) (G1 Evacuation Pause)".
struct UnifiedTitle {
    enum class Role : std::uint8_t { Phase, Pause, ConcurrentPhase, Cycle };

    Role role = Role::Phase;
    QString name;
    /// Set when the line names its collection.
    QString kind;
    QString cause;
    bool isGlobal = true;
    std::optional<GcStatistic> statistic;
};

UnifiedTitle interpretTitle(const QString& text);

} // namespace stallview
