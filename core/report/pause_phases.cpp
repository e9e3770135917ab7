#include "core/report/pause_phases.h"

#include "core/model/pause_details.h"
#include "core/model/text.h"

namespace stallview::report {
namespace {

/// All of the pause where the phase's place in it is unknown.
TimeRange rangeOfPhase(const GcPause& pause, const PausePhase& phase)
{
    const Time begin = pause.range.begin + phase.offset.value_or(0ns);
    return phase.offset ? TimeRange{begin, begin + phase.length} : pause.range;
}

} // namespace

JvmRows pausePhaseRows()
{
    return {{{"pause_begin_ns", "Pause"},
             {"gc_id", "GC"},
             {"begin_ns", ""},
             {"end_ns", ""},
             {"duration_ns", "Length"},
             {"level", "Level"},
             {"name", "Phase"},
             {"worker_mean", "Workers' mean"}},
            [](const analysis::JvmScope& scope, const JvmRows::Sink& sink) {
                const Jvm& jvm = *scope.jvm;
                for (const GcPause& pause : eventsOverlapping(jvm.pauses, scope.range)) {
                    for (const PausePhase& phase : phasesOf(jvm, pause)) {
                        const TimeRange range = rangeOfPhase(pause, phase);
                        sink({{timeCell(jvm, pause.range.begin), cellOf(pause.gcId.get()),
                               phase.offset ? timeCell(jvm, range.begin) : Cell(),
                               phase.offset ? timeCell(jvm, range.end) : Cell(), phase.length,
                               std::int64_t{phase.level}, jvm.text(phase.name), phase.isWorkerMean},
                              placeOf(jvm, range)});
                    }
                }
            }};
}

Table stopPhasesTable(const Jvm& jvm, const JvmStop& stop)
{
    Table table{{{"name", "Phase"}, {"duration_ns", "Length"}, {"share", "Share"}}};
    const auto add = [&](const QString& name, int level, Duration length, TimeRange range) {
        table.rows.push_back({{QString(level, u'\u2003') + name, length,
                               Share{toSeconds(length) / toSeconds(std::max(stop.range.length(), 1ns))}},
                              placeOf(jvm, range)});
    };
    if (const std::optional<Duration> reaching = stop.timeToSafepoint)
        add("Reaching the safepoint", 0, *reaching, {stop.range.begin, stop.range.begin + *reaching});
    bool hasPhases = false;
    const int depth = stop.pauseCount > 1 ? 1 : 0;
    for (const GcPause& pause : jvm.pausesIn(stop)) {
        if (depth > 0)
            add(pause.name, 0, pause.range.length(), pause.range);
        const std::vector<PausePhase> phases = phasesOf(jvm, pause);
        for (const PausePhase& phase : phases)
            add(phaseTitle(jvm, phase), depth + phase.level, phase.length, rangeOfPhase(pause, phase));
        const Duration rest = pause.range.length() - timeInPhases(phases);
        if (!phases.empty() && rest > pause.range.length() / 50)
            add("In no recorded phase", depth, rest, pause.range);
        hasPhases |= !phases.empty();
    }
    if (!hasPhases)
        table.rows.clear();
    return table;
}

QString stopCollectionText(const Jvm& jvm, const JvmStop& stop)
{
    const GcPause* pause = jvm.longestPauseIn(stop);
    if (!pause)
        return {};
    const PauseCollection collection = collectionAround(jvm, *pause);
    QStringList facts{pause->gcId ? "GC " + QString::number(*pause->gcId) : QString(), pause->name, collection.cause};
    if (collection.usedBefore && collection.usedAfter) {
        facts << "heap " + formatBytes(*collection.usedBefore) + " → " + formatBytes(*collection.usedAfter) +
                     (collection.isPartOfCycle ? " over its cycle" : "");
    }
    if (collection.evacuationFailed)
        facts << "evacuation failed";
    facts.removeAll(QString());
    return facts.join("  ·  ");
}

} // namespace stallview::report
