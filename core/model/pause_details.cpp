#include "core/model/pause_details.h"

#include <algorithm>
#include <map>

namespace stallview {
namespace {

void addByName(std::vector<PausePhase>& sums, const PausePhase& phase)
{
    const auto known = std::ranges::find(sums, phase.name, &PausePhase::name);
    if (known == sums.end())
        sums.emplace_back(phase).offset = std::nullopt;
    else
        known->length += phase.length;
}

std::vector<PausePhase> meanWorkerPhases(const Jvm& jvm, TimeRange pause)
{
    constexpr std::size_t mostNames = 64;
    std::vector<PausePhase> means;
    // A worker's phases may nest, and each moment counts once.
    std::map<JvmThreadId, Time> busyUntil;
    auto phase = std::ranges::partition_point(jvm.workerPhases,
                                              [&](const WorkerPhase& each) { return each.range.begin < pause.begin; });
    for (; phase != jvm.workerPhases.end() && phase->range.begin < pause.end && means.size() < mostNames; ++phase) {
        // The VM Thread does a little of the work under a worker's number.
        const JvmThread* thread = jvm.thread(phase->thread);
        if (!thread || thread->role == JvmRole::VmThread)
            continue;
        Time& until = busyUntil.try_emplace(phase->thread, pause.begin).first->second;
        if (const TimeRange fresh = phase->range.clippedTo({until, pause.end}); !fresh.empty()) {
            addByName(means, {.length = fresh.length(), .name = phase->name, .isWorkerMean = true});
            until = fresh.end;
        }
    }
    for (PausePhase& mean : means)
        mean.length /= std::ssize(busyUntil);
    std::ranges::stable_sort(means, std::greater(), &PausePhase::length);
    return means;
}

} // namespace

PauseCollection collectionAround(const Jvm& jvm, const GcPause& pause)
{
    const Collection* collection = jvm.collectionOf(pause);
    if (!collection)
        return {};
    // A collection's record reaches a little beyond its only pause.
    const Duration length = pause.range.length();
    const bool hasOtherPauses = collection->pauseTotal != collection->longestPause;
    return {collection->cause, collection->usedBefore, collection->usedAfter,
            hasOtherPauses || collection->range.length() > 2 * length + 3ms, collection->evacuationFailed};
}

QString phaseTitle(const Jvm& jvm, const PausePhase& phase)
{
    return phase.isWorkerMean ? jvm.text(phase.name) + " (workers' mean)" : jvm.text(phase.name);
}

Duration timeInPhases(std::span<const PausePhase> phases)
{
    Duration total{};
    for (const PausePhase& phase : phases)
        total = saturatedSum(total, phase.level == 0 ? phase.length : 0ns);
    return total;
}

std::vector<PausePhase> phasesOf(const Jvm& jvm, const GcPause& pause)
{
    const std::span<const PausePhase> own = jvm.phasesIn(pause);
    std::vector<PausePhase> phases;
    if (!jvm.workerPhases.empty() && timeInPhases(own) < pause.range.length() / 2)
        phases = meanWorkerPhases(jvm, pause.range);
    phases.insert(phases.end(), own.begin(), own.end());
    return phases;
}

std::vector<PausePhase> longestPhases(std::span<const PausePhase> phases)
{
    std::vector<PausePhase> sums;
    for (const PausePhase& phase : phases) {
        if (phase.level == 0)
            addByName(sums, phase);
    }
    std::ranges::stable_sort(sums, std::greater(), &PausePhase::length);
    return sums;
}

} // namespace stallview
