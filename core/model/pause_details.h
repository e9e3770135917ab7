#pragma once

#include "core/model/jvm.h"

namespace stallview {

/// What a pause's collection says about it.
struct PauseCollection {
    /// Why the collector ran: "G1 Evacuation Pause", "System.gc()".
    QString cause;
    std::optional<std::int64_t> usedBefore;
    std::optional<std::int64_t> usedAfter;
    /// Whether the pause is only a step of its collection, so that the sizes are those around the whole cycle.
    bool isPartOfCycle = false;
    bool evacuationFailed = false;
};

/// Says nothing where the files do not tell of the collection.
PauseCollection collectionAround(const Jvm& jvm, const GcPause& pause);

/// The pause's own phases. Where those explain less than half of it, as in a flight recording of G1, they follow the
/// mean time that a worker spent in each of its phases.
std::vector<PausePhase> phasesOf(const Jvm& jvm, const GcPause& pause);

/// Its name, marked if it is the workers' mean.
QString phaseTitle(const Jvm& jvm, const PausePhase& phase);

/// The time in the outermost of the phases.
Duration timeInPhases(std::span<const PausePhase> phases);

/// The outermost phases, longest first, with those of one name added up.
std::vector<PausePhase> longestPhases(std::span<const PausePhase> phases);

} // namespace stallview
