#include "core/jvm/logs/unified_title.h"

#include "core/jvm/gc_phases.h"

#include <QStringList>

namespace stallview::jvm {
namespace {

/// Splits "Pause Young (Normal) (System.gc())" into "Pause Young", "Normal" and "System.gc()".
QStringList titleParts(const QString& title)
{
    QStringList parts = title.split(" (");
    for (qsizetype i = 1; i < parts.size(); ++i)
        parts[i].chop(parts[i].endsWith(')') ? 1 : 0);
    return parts;
}

} // namespace

UnifiedTitle interpretTitle(const QString& text)
{
    using Role = UnifiedTitle::Role;
    const QStringList parts = titleParts(text);
    const QString& head = parts.front();
    UnifiedTitle title{.name = text};
    static const QStringList generations{"Young", "Old", "Global"};
    const QString generation = generations.contains(parts.value(1)) ? parts[1] : QString();
    if (!generation.isEmpty()) {
        title.generationKind = "Concurrent " + generation;
        title.type = generation == u"Old" ? GcType::OldCycle : GcType::Other;
        title.isGlobal = generation == u"Global";
    }
    if (head.startsWith(u"Pause ")) {
        static const QStringList stages{"Normal", "Concurrent Start", "Prepare Mixed", "Mixed"};
        title.role = Role::Pause;
        const bool hasStage = stages.contains(parts.value(1));
        // Before JDK 11, G1's Initial Mark is a young collection, and has a cause. CMS's has none.
        const bool isYoung = head == u"Pause Young" || (head == u"Pause Initial Mark" && parts.size() > 1);
        if (isYoung || head == u"Pause Mixed" || head == u"Pause Full") {
            title.name = hasStage ? head + " (" + parts[1] + ')' : head;
            title.cause = parts.value(hasStage ? 2 : 1);
            title.kind = parts.value(1) == u"Mixed" ? parts[1] : isYoung ? QString("Young") : head.section(' ', 1);
            title.isGlobal = head == u"Pause Full";
            title.type = title.isGlobal                          ? GcType::Full
                         : isYoung && parts.value(1) != u"Mixed" ? GcType::Young
                                                                 : GcType::Mixed;
            title.evacuationFailed = parts.back().startsWith(u"Evacuation Failure");
        } else if (head == u"Pause Incremental GC" || head == u"Pause Full GC") {
            // GraalVM's native images.
            title.name = head;
            title.cause = parts.value(1);
            title.kind = head.section(' ', 1, 1);
            title.isGlobal = head == u"Pause Full GC";
        } else if (head == u"Pause Degenerated GC") {
            title.kind = generation.isEmpty() ? "Degenerated" : "Degenerated " + generation;
            title.type = GcType::Other;
        }
    } else if (head.endsWith(u" Cycle") && head.startsWith(u"Concurrent")) {
        title.role = Role::Cycle;
        title.kind = head;
    } else if (head == u"Garbage Collection" || head == u"Major Collection" || head == u"Minor Collection") {
        title.role = Role::Cycle;
        title.kind = head == u"Garbage Collection" ? QString("ZGC") : "ZGC " + head.section(' ', 0, 0);
        title.cause = parts.value(1);
        title.isGlobal = head != u"Minor Collection";
    } else {
        title.role = head.startsWith(u"Concurrent ") ? Role::ConcurrentPhase : Role::Phase;
        title.statistic = statisticOfPhase(text);
    }
    return title;
}

} // namespace stallview::jvm
