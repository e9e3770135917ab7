#pragma once

#include "core/model/jvm_events.h"

namespace stallview::jvm {

/// What the title of a "GC(n)" line means, such as "Pause Young (Normal) (G1 Evacuation Pause)".
struct UnifiedTitle {
    enum class Role : std::uint8_t { Phase, Pause, ConcurrentPhase, Cycle };

    Role role = Role::Phase;
    QString name;
    /// Set when the line names its collection.
    QString kind;
    GcType type = GcType::Other;
    QString cause;
    bool isGlobal = true;
    bool evacuationFailed = false;
    /// Generational Shenandoah names no cycle, only the generation of its phases. This is the kind that follows.
    QString generationKind;
    std::optional<GcStatistic> statistic;
    /// Of `name`, once it has named a phase of a pause.
    JvmTextId phaseName = JvmTextId::None;
};

UnifiedTitle interpretTitle(const QString& text);

} // namespace stallview::jvm
