#include "core/jvm/finish.h"

#include <future>
#include <map>

namespace stallview::jvm {
namespace {

/// Finds collections by id.
class CollectionIndex {
public:
    explicit CollectionIndex(std::vector<Collection>& collections)
    {
        for (Collection& collection : collections) {
            if (collection.gcId)
                m_entries.emplace_back(*collection.gcId, &collection);
        }
        if (!std::is_sorted(m_entries.begin(), m_entries.end()))
            std::sort(m_entries.begin(), m_entries.end());
    }

    Collection* find(std::optional<GcId> id) const
    {
        // Ids nearly always count up by one, which gives the place without a search.
        if (id && !m_entries.empty()) {
            const auto at = static_cast<std::size_t>(*id) - static_cast<std::size_t>(m_entries.front().first);
            if (at < m_entries.size() && m_entries[at].first == id && (at == 0 || m_entries[at - 1].first != id))
                return m_entries[at].second;
        }
        const auto found = std::lower_bound(m_entries.begin(), m_entries.end(), Entry{id.value_or(-1), nullptr});
        return found != m_entries.end() && found->first == id ? found->second : nullptr;
    }

private:
    using Entry = std::pair<GcId, Collection*>;
    std::vector<Entry> m_entries;
};

/// Unites the safepoints and pauses that overlap.
void nestPausesInStops(Jvm& jvm)
{
    std::vector<JvmStop> stops;
    stops.reserve(std::max(jvm.stops.size(), jvm.pauses.size()));
    auto safepoint = jvm.stops.begin();
    for (std::uint32_t pause = 0; safepoint != jvm.stops.end() || pause < jvm.pauses.size();) {
        const bool takesPause = safepoint == jvm.stops.end() ||
                                (pause < jvm.pauses.size() && jvm.pauses[pause].range.begin < safepoint->range.begin);
        JvmStop next =
            takesPause ? JvmStop{.range = jvm.pauses[pause].range, .isSafepoint = false} : std::move(*safepoint++);
        next.firstPause = pause;
        next.pauseCount = takesPause ? 1 : 0;
        pause += next.pauseCount;
        if (stops.empty() || next.range.begin >= stops.back().range.end) {
            stops.push_back(std::move(next));
            continue;
        }
        JvmStop& stop = stops.back();
        if (!takesPause && (!stop.isSafepoint || next.range.end - stop.range.end > stop.range.length())) {
            stop.operation = next.operation;
            stop.timeToSafepoint = next.timeToSafepoint;
            stop.isSafepoint = next.isSafepoint;
        }
        stop.range.end = std::max(stop.range.end, next.range.end);
        stop.pauseCount += next.pauseCount;
    }
    jvm.stops = std::move(stops);
}

void numberRegions(JvmRecording& recording)
{
    std::vector<RegionEvent>& events = recording.jvm.regionEvents;
    std::uint32_t first = recording.regionsByAddress ? std::numeric_limits<std::uint32_t>::max() : 0;
    for (const RegionEvent& event : events)
        first = std::min(first, event.region);
    std::erase_if(events, [&](const RegionEvent& event) { return event.region - first >= jvm_limits::regions; });
    for (RegionEvent& event : events) {
        event.region -= first;
        recording.jvm.regionCount = std::max(recording.jvm.regionCount, event.region + 1);
    }
}

/// JDK 8's logs have no ids. A collection there is of one pause, and has its length and nearly its begin.
Collection* collectionLike(const GcPause& pause, std::vector<Collection>& collections, std::size_t& next)
{
    constexpr Duration reach = 50ms;
    constexpr std::size_t mostCandidates = 256;
    while (next < collections.size() && collections[next].range.begin < pause.range.begin - reach)
        ++next;
    for (std::size_t i = next; i < std::min(collections.size(), next + mostCandidates); ++i) {
        Collection& candidate = collections[i];
        if (candidate.range.begin > pause.range.begin + reach)
            break;
        if (!candidate.gcId && candidate.longestPause == pause.range.length()) {
            next = i + 1;
            return &candidate;
        }
    }
    return nullptr;
}

/// Works out what follows from the sizes that the files give.
void completeSpaces(Jvm& jvm)
{
    const bool isG1 = jvm.collector == Collector::G1;
    const auto complete = [isG1](PackedBytes used, PackedBytes& young, PackedBytes& old) {
        if (used && young && !old)
            old = std::max<std::int64_t>(0, *used - *young);
        else if (used && old && !young)
            young = std::max<std::int64_t>(0, *used - *old);
        // A G1 log counts whole regions, of which some are partly filled. The others' generations are finer than
        // their total, which is rounded down to megabytes.
        for (PackedBytes* generation : {&young, &old}) {
            if (isG1 && used && *generation)
                *generation = std::min(**generation, *used);
        }
    };
    for (Collection& collection : jvm.collections) {
        CollectionSpaces& spaces = collection.spaces;
        complete(collection.usedBefore, spaces.young.before, spaces.old.before);
        complete(collection.usedAfter, spaces.young.after, spaces.old.after);
        // Collecting the old generation hides what it gained, and G1 frees humongous objects in any collection.
        const bool onlyAddsToOld = !collection.isGlobal && collection.type != GcType::Mixed;
        if (!onlyAddsToOld && isG1)
            spaces.promoted = std::nullopt;
        else if (onlyAddsToOld && !isG1 && !spaces.promoted && spaces.old.before &&
                 spaces.old.after >= spaces.old.before)
            spaces.promoted = *spaces.old.after - *spaces.old.before;
    }
}

void describePauses(Jvm& jvm, const CollectionIndex& collections)
{
    static const QString youngPause = "Pause Young";
    static const QString fullPause = "Pause Full";
    std::vector<bool> isSummed(jvm.collections.size());
    std::size_t nextWithoutId = 0;
    for (GcPause& pause : jvm.pauses) {
        Collection* collection =
            pause.gcId ? collections.find(pause.gcId) : collectionLike(pause, jvm.collections, nextWithoutId);
        if (!collection)
            continue;
        if (pause.type == GcType::Unnamed) {
            pause.name = collection->isGlobal ? fullPause : youngPause;
            pause.type = collection->isGlobal ? GcType::Full : GcType::Young;
        }
        const auto index = static_cast<std::size_t>(collection - jvm.collections.data());
        pause.collection = static_cast<CollectionId>(index);
        if (!collection->pauseTotal || isSummed[index]) {
            isSummed[index] = true;
            collection->addPauseTime(pause.range.length(), pause.range.length());
        }
    }
}

/// From the first worker's start to the last one's end in each pause: the time that a worker spent in no phase, or
/// in the one that waits for the others.
void deriveIdleTime(const Jvm& jvm, const CollectionIndex& collections)
{
    if (jvm.workerPhases.empty())
        return;
    auto phase = jvm.workerPhases.begin();
    for (const GcPause& pause : jvm.pauses) {
        std::map<JvmThreadId, Coverage> busy;
        TimeRange parallel;
        for (; phase != jvm.workerPhases.end() && phase->range.begin < pause.range.end; ++phase) {
            // The VM Thread does a little of the work under a worker's number, and sleeps through the rest.
            const JvmThread* thread = jvm.thread(phase->thread);
            if (phase->range.begin < pause.range.begin || !thread || thread->role == JvmRole::VmThread)
                continue;
            parallel = parallel.united(phase->range.clippedTo(pause.range));
            busy[phase->thread].add(phase->isWaiting ? TimeRange() : phase->range);
        }
        Collection* collection = collections.find(pause.gcId);
        if (!collection || collection->statistics.value(GcStatistic::StallTime))
            continue;
        for (const auto& worker : busy)
            collection->statistics.add(GcStatistic::DerivedIdleTime,
                                       (parallel.length() - worker.second.within(parallel)).count());
    }
}

/// A class goes to the innermost cycle that unloads any, since a full collection can run inside a concurrent one.
void countUnloadedClasses(Jvm& jvm)
{
    if (!jvm.recorded.classUnloads)
        return;
    std::vector<Collection*> unloading;
    for (Collection& collection : jvm.collections) {
        if (collection.isGlobal && collection.statistics.value(GcStatistic::ClassUnloadTime)) {
            collection.statistics.add(GcStatistic::ClassesUnloaded, 0);
            unloading.push_back(&collection);
        }
    }
    std::vector<Collection*> open;
    auto next = unloading.begin();
    for (const Time time : jvm.classUnloads) {
        for (; next != unloading.end() && (*next)->range.begin <= time; ++next)
            open.push_back(*next);
        while (!open.empty() && open.back()->range.end < time)
            open.pop_back();
        if (!open.empty())
            open.back()->statistics.add(GcStatistic::ClassesUnloaded, 1);
    }
}

/// Adds what only the whole run shows to what the readers know of their own files.
void settleWhatIsRecorded(Jvm& jvm, JvmRecording::Source source)
{
    Jvm::Recorded& recorded = jvm.recorded;
    recorded.collections |= !jvm.collections.empty() || source == JvmRecording::Source::VerboseGc;
    // A collector that does all its copying in pauses never stalls a single thread.
    const auto isYoung = [](const GcPause& pause) {
        return pause.type == GcType::Young || pause.type == GcType::Mixed;
    };
    recorded.allocationStalls |=
        jvm.collector == Collector::Unknown ? std::ranges::any_of(jvm.pauses, isYoung) : !jvm.copiesConcurrently();
    // The others never report one.
    recorded.evacuationFailures &= !jvm.copiesConcurrently();
    recorded.evacuationFailures |= std::ranges::any_of(jvm.collections, &Collection::evacuationFailed);
}

template <class Event>
Coverage coverageOf(const std::vector<Event>& events)
{
    Coverage coverage;
    coverage.reserve(events.size());
    for (const Event& event : events)
        coverage.add(event.range);
    return coverage;
}

Coverage coverageOfStalls(const std::vector<AllocationStall>& stalls)
{
    Coverage coverage;
    for (const AllocationStall& stall : stalls) {
        if (stall.kind != AllocationStall::Kind::Pacing)
            coverage.add(stall.range);
    }
    return coverage;
}

} // namespace

void tidyRecording(JvmRecording& recording)
{
    Jvm& jvm = recording.jvm;
    std::erase_if(jvm.collections, [](const Collection& collection) { return collection.kind.isEmpty(); });
    forEachEventList([&](auto list) { sortByBegin(jvm.*list); });
    spaceApart(jvm.pauses);
    nestPausesInStops(jvm);
    numberRegions(recording);
    // The first sum of pacing reaches back to before the files begin.
    for (AllocationStall& stall : jvm.allocationStalls) {
        if (stall.kind == AllocationStall::Kind::Pacing)
            stall.range.begin = std::min(std::max(stall.range.begin, recording.window.begin), stall.range.end);
    }
    sortByBegin(jvm.allocationStalls);
}

Jvm finishJvm(JvmRecording recording)
{
    Jvm jvm = std::move(recording.jvm);
    // This reads only the events' times, which the rest leaves alone. A thread pays only for a long log.
    constexpr std::size_t manyPauses = 10'000;
    const auto measure = [&jvm, extent = recording.window]() mutable {
        forEachEventList([&](auto list) {
            for (const auto& event : jvm.*list)
                extent = hullOf(extent, extentOf(event));
        });
        jvm.extent = {extent.begin, extent.end + 1ns};
        jvm.covered = {coverageOf(jvm.stops), coverageOf(jvm.pauses), coverageOfStalls(jvm.allocationStalls)};
    };
    std::future<void> measuring = std::async(
        jvm.pauses.size() < manyPauses ? std::launch::deferred : std::launch::async | std::launch::deferred, measure);

    const CollectionIndex collections(jvm.collections);
    describePauses(jvm, collections);
    settleWhatIsRecorded(jvm, recording.source);
    // OpenJ9 counts the nursery's empty half as used, so nothing follows from its total.
    if (recording.source != JvmRecording::Source::VerboseGc)
        completeSpaces(jvm);
    deriveIdleTime(jvm, collections);
    countUnloadedClasses(jvm);
    measuring.get();
    return jvm;
}

} // namespace stallview::jvm
