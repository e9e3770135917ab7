#include "core/jvm/gc_phases.h"

#include <QHash>

namespace stallview::jvm {

std::optional<GcStatistic> statisticOfPhase(const QString& name)
{
    using enum GcStatistic;
    // No phase here runs inside another of the same statistic.
    static const QHash<QString, GcStatistic> statistics{
        {"phase 1: mark live objects", MarkTime},
        {"marking phase", MarkTime},
        {"finalize marking", MarkTime},
        {"concurrent mark", MarkTime},
        {"concurrent mark continue", MarkTime},
        {"concurrent mark from roots", MarkTime},
        {"concurrent marking", MarkTime},
        {"concurrent marking roots", MarkTime},
        {"concurrent sweep", SweepTime},
        {"phase 2: compute new object addresses", CompactTime},
        {"phase 2: prepare compaction", CompactTime},
        {"phase 2: prepare for compaction", CompactTime},
        {"phase 3: adjust pointers", CompactTime},
        {"phase 4: compact heap", CompactTime},
        {"phase 4: move objects", CompactTime},
        {"summary phase", CompactTime},
        {"forward", CompactTime},
        {"adjust pointers", CompactTime},
        {"adjust roots", CompactTime},
        {"compaction phase", CompactTime},
        {"scavenge", CopyTime},
        {"evacuate collection set", CopyTime},
        {"concurrent evacuation", CopyTime},
        {"concurrent relocate", CopyTime},
        {"class unloading", ClassUnloadTime},
        {"phase 1: class unloading and cleanup", ClassUnloadTime},
        {"concurrent class unloading", ClassUnloadTime},
    };
    const auto found = statistics.constFind(name.section(" (", 0, 0).trimmed().toLower());
    return found == statistics.constEnd() ? std::nullopt : std::optional(*found);
}

} // namespace stallview::jvm
