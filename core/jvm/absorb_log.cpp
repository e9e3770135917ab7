#include "core/jvm/merge.h"

#include "core/model/pause_details.h"

#include <unordered_map>
#include <unordered_set>

namespace stallview::jvm {
namespace {

/// One pause as the flight recording and as the log have it.
struct PausePair {
    GcPause* flight = nullptr;
    const GcPause* log = nullptr;

    Duration lag() const { return flight->range.end - log->range.end; }
};

/// Pairs by collection id, or by length where the log has no ids, and among those by time.
std::vector<PausePair> pairPauses(Jvm& flight, const Jvm& log, const ClockFit& guess, Duration reach)
{
    std::unordered_multimap<GcId, std::size_t> byId;
    for (std::size_t i = 0; i < log.pauses.size(); ++i) {
        if (const std::optional<GcId> id = log.pauses[i].gcId)
            byId.emplace(*id, i);
    }
    std::vector<bool> isTaken(log.pauses.size());
    std::vector<PausePair> pairs;
    for (GcPause& pause : flight.pauses) {
        constexpr std::size_t mostCandidates = 32;
        const Time expected = pause.range.end - guess.shiftAt(pause.range.end - guess.offset);
        std::optional<std::size_t> best;
        Duration lowestCost = Duration::max();
        const auto consider = [&](std::size_t index) {
            const GcPause& candidate = log.pauses[index];
            const Duration distance = std::chrono::abs(candidate.range.end - expected);
            const Duration cost = std::chrono::abs(candidate.range.length() - pause.range.length()) +
                                  distance / (reach > 100ms ? 200 : 1);
            const bool isNamesake = !byId.empty() && candidate.name == pause.name;
            if (!isTaken[index] && (distance <= reach || !byId.empty()) && cost - (isNamesake ? 1h : 0h) < lowestCost) {
                best = index;
                lowestCost = cost - (isNamesake ? 1h : 0h);
            }
        };
        if (!byId.empty()) {
            const auto same = byId.equal_range(pause.gcId.value_or(-1));
            std::size_t seen = 0;
            for (auto entry = same.first; entry != same.second && seen++ < mostCandidates; ++entry)
                consider(entry->second);
        } else {
            const auto next = static_cast<std::size_t>(
                std::partition_point(log.pauses.begin(), log.pauses.end(),
                                     [&](const GcPause& other) { return other.range.end < expected; }) -
                log.pauses.begin());
            for (std::size_t i = next - std::min(next, mostCandidates);
                 i < std::min(log.pauses.size(), next + mostCandidates); ++i)
                consider(i);
        }
        if (best) {
            isTaken[*best] = true;
            pairs.push_back({&pause, &log.pauses[*best]});
        }
    }
    return pairs;
}

/// The line through the middles of the pairs' two halves. It takes the log's times to the flight recording's.
ClockFit lineThrough(std::span<const PausePair> pairs, bool mayDrift)
{
    const auto middleOf = [](std::span<const PausePair> some) {
        std::vector<Duration> lags;
        for (const PausePair& pair : some)
            lags.push_back(pair.lag());
        return ClockFit{.offset = medianOf(std::move(lags)), .pivot = some[some.size() / 2].log->range.end};
    };
    ClockFit line = middleOf(pairs);
    if (mayDrift && pairs.size() >= 4) {
        constexpr double steepest = 0.01;
        const ClockFit early = middleOf(pairs.first(pairs.size() / 2));
        const ClockFit late = middleOf(pairs.subspan(pairs.size() / 2));
        if (late.pivot - early.pivot > 1s)
            line = {.offset = early.offset,
                    .rate = std::clamp(toSeconds(late.offset - early.offset) / toSeconds(late.pivot - early.pivot),
                                       -steepest, steepest),
                    .pivot = early.pivot};
    }
    return line;
}

std::size_t countAgreeing(std::span<const PausePair> pairs, const ClockFit& line)
{
    return static_cast<std::size_t>(std::count_if(pairs.begin(), pairs.end(), [&](const PausePair& pair) {
        const Duration length = pair.flight->range.length();
        const Duration tolerance = 3ms + length / 5;
        return std::chrono::abs(pair.lag() - line.shiftAt(pair.log->range.end)) < tolerance &&
               std::chrono::abs(pair.log->range.length() - length) < tolerance - 2ms;
    }));
}

/// Corrects the line so that the log's exactly spaced safepoints hold the flight recording's pauses.
void centreOnSafepoints(ClockFit& line, std::span<const PausePair> pairs, const Jvm& log)
{
    Duration lowest = Duration::min();
    Duration highest = Duration::max();
    for (const PausePair& pair : pairs) {
        const std::span<const JvmStop> around = eventsOverlapping(log.stops, pair.log->range);
        if (around.size() == 1) {
            const TimeRange stop = around[0].range;
            lowest = std::max(lowest, pair.flight->range.end - stop.end);
            highest =
                std::min(highest, pair.flight->range.begin - stop.begin - around[0].timeToSafepoint.value_or(0ns));
        }
    }
    if (lowest != Duration::min() && lowest <= highest + 10us)
        line.offset = std::clamp(line.offset, std::min(lowest, highest), std::max(lowest, highest));
}

/// Absent when the two are not of one run.
std::optional<ClockFit> logOntoFlight(JvmRecording& flight, const JvmRecording& log)
{
    const bool havePids = flight.jvm.pid != Tid::Unknown && log.jvm.pid != Tid::Unknown;
    const bool haveCollectors = !flight.jvm.collectorName().isEmpty() && !log.jvm.collectorName().isEmpty();
    if ((havePids && flight.jvm.pid != log.jvm.pid) ||
        (haveCollectors && flight.jvm.collectorName() != log.jvm.collectorName()))
        return std::nullopt;
    const Time start = flight.origin.value_or(flight.window.begin);
    const bool hasTimeOfDay = log.jvm.timeBase == JvmTimeBase::Epoch;
    const ClockFit guess{.offset = hasTimeOfDay ? 0ns : start - Time()};
    const Duration reach = 2s + (flight.mayDrift ? (flight.window.end - start) / 100 : 0ns);
    if (hasTimeOfDay && (log.origin ? std::chrono::abs(*log.origin - start) > 10s + reach : log.window.end < start))
        return std::nullopt;

    const std::vector<PausePair> pairs = pairPauses(flight.jvm, log.jvm, guess, reach);
    if (pairs.empty()) {
        const Duration tolerance = havePids ? reach : flight.mayDrift ? 200ms : 10ms;
        const bool sameStart = hasTimeOfDay && log.origin && std::chrono::abs(*log.origin - start) < tolerance;
        return sameStart || (havePids && !hasTimeOfDay && flight.jvm.pauses.empty() && log.origin)
                   ? std::optional(guess)
                   : std::nullopt;
    }
    if (log.jvm.timeBase == JvmTimeBase::None) {
        const auto alike = std::count_if(pairs.begin(), pairs.end(), [](const PausePair& pair) {
            return std::chrono::abs(pair.log->range.length() - pair.flight->range.length()) <
                   200us + pair.flight->range.length() / 50;
        });
        return static_cast<std::size_t>(alike) * 4 >= pairs.size() * 3 ? std::optional(guess) : std::nullopt;
    }
    ClockFit line = lineThrough(pairs, flight.mayDrift);
    // The "timenanos" decorator counts from the machine's start, so enough pauses may overrule the guess.
    // A few agree by chance too easily, and must bear it out closely.
    const bool isAsGuessed =
        std::chrono::abs(line.offset - guess.offset) < (pairs.size() < 4 && !flight.mayDrift ? 50ms : reach);
    if (countAgreeing(pairs, line) * 3 < pairs.size() * 2 || (!isAsGuessed && (hasTimeOfDay || pairs.size() < 8)))
        return std::nullopt;
    if (log.stopsAreExact && !flight.mayDrift)
        centreOnSafepoints(line, pairs, log.jvm);
    return line;
}

/// A flight recording has one name for G1's young and mixed collections, and one for all of Shenandoah's.
bool logHasFinerKind(Collector collector, const Collection& logged)
{
    return logged.type == GcType::Mixed ||
           (collector == Collector::Shenandoah && !logged.kind.isEmpty() && logged.type != GcType::Unnamed);
}

/// The flight recording's collections stay. They take what they lack from the log, and lend their names to its others.
void dropLoggedCollections(Jvm& flight, Jvm& log)
{
    std::unordered_map<GcId, Collection*> byId;
    for (Collection& collection : flight.collections)
        byId[collection.gcId.value_or(-1)] = &collection;
    QHash<QString, QString> flightKinds;
    std::erase_if(log.collections, [&](const Collection& logged) {
        Collection* same = nullptr;
        if (logged.gcId) {
            const auto found = byId.find(*logged.gcId);
            same = found == byId.end() ? nullptr : found->second;
        } else {
            const TimeRange begins = widened({logged.range.begin, logged.range.begin}, 3ms + logged.range.length() / 4);
            auto near = std::partition_point(flight.collections.begin(), flight.collections.end(),
                                             [&](const Collection& other) { return other.range.begin < begins.begin; });
            for (int left = 32; !same && left > 0 && near != flight.collections.end() && near->range.begin < begins.end;
                 ++near, --left)
                same = near->isGlobal == logged.isGlobal ? &*near : nullptr;
        }
        if (!same)
            return false;
        same->statistics.fillFrom(logged.statistics);
        same->spaces.fillFrom(logged.spaces);
        same->evacuationFailed |= logged.evacuationFailed;
        for (const auto size : {&Collection::usedBefore, &Collection::usedAfter, &Collection::committed})
            same->*size = same->*size ? same->*size : logged.*size;
        if (same->kind.isEmpty()) {
            *same = logged;
        } else if (logHasFinerKind(flight.collector, logged)) {
            same->kind = logged.kind;
            same->type = logged.type;
            same->isGlobal = logged.isGlobal;
        } else if (!logged.kind.isEmpty()) {
            flightKinds[logged.kind] = same->kind;
        }
        return true;
    });
    for (std::vector<Collection>* collections : {&flight.collections, &log.collections}) {
        for (Collection& collection : *collections)
            collection.kind = flightKinds.value(collection.kind, collection.kind);
    }
}

/// Usual settings leave most safepoints out of a flight recording, or all but their operations.
void dropLoggedStops(JvmRecording& flight, Jvm& log)
{
    std::vector<JvmStop>& stops = flight.jvm.stops;
    sortByBegin(stops);
    std::erase_if(stops, [&](const JvmStop& stop) {
        return !stop.isSafepoint && !eventsOverlapping(log.stops, stop.range).empty();
    });
    if (stops.empty())
        return;
    for (JvmStop& stop : stops) {
        const std::span<const JvmStop> logged = eventsOverlapping(log.stops, stop.range);
        // A threshold hid the operation, and with it the end.
        if (stop.operation.isEmpty() && logged.size() == 1 && !logged[0].operation.isEmpty()) {
            stop.operation = logged[0].operation;
            stop.range.end = std::max(stop.range.end, logged[0].range.end);
        }
    }
    const TimeRange extent = widened({stops.front().range.begin, stops.back().range.end}, 1ms);
    const bool hasAll = stops.size() * 10 >= eventsOverlapping(log.stops, extent).size() * 9;
    std::erase_if(log.stops, [&](const JvmStop& stop) {
        return hasAll ? extent.overlaps(stop.range) : !eventsOverlapping(stops, widened(stop.range, 1ms)).empty();
    });
}

/// Both have ZGC's allocation stalls, from the flight recording's first on. Only a log has the other kinds.
void dropLoggedStalls(const JvmRecording& flight, Jvm& log)
{
    if (flight.jvm.allocationStalls.empty())
        return;
    TimeRange known{flight.window.end, flight.window.end};
    for (const AllocationStall& stall : flight.jvm.allocationStalls) {
        if (stall.kind == AllocationStall::Kind::Allocation)
            known = hullOf(known, widened({stall.range.end, stall.range.end}, 3ms));
    }
    std::erase_if(log.allocationStalls, [&](const AllocationStall& stall) {
        return stall.kind == AllocationStall::Kind::Allocation && known.contains(stall.range.end);
    });
}

/// A thread that the log only names is the flight recording's of that name, if there is just one.
void lendTids(const Jvm& flight, Jvm& log)
{
    QMultiHash<QString, Tid> tids;
    for (const JvmThread& thread : flight.threads)
        tids.insert(thread.name, thread.osTid);
    for (JvmThread& thread : log.threads) {
        if (thread.osTid == Tid::Unknown && tids.count(thread.name) == 1)
            thread.osTid = tids.value(thread.name);
    }
}

void takePhases(GcPause& flown, JvmRecording& flight, const GcPause& logged, const Jvm& log)
{
    flown.firstPhase = logged.firstPhase;
    flown.phaseCount = logged.phaseCount;
    copyPhases(log, flown, flight);
}

} // namespace

bool absorbLog(JvmRecording& flight, JvmRecording& log)
{
    sortByBegin(flight.jvm.pauses);
    const std::optional<ClockFit> line = logOntoFlight(flight, log);
    if (!line)
        return false;
    retime(log, *line);
    sortByBegin(flight.jvm.collections);

    std::unordered_set<const GcPause*> repeats;
    for (const PausePair& pair : pairPauses(flight.jvm, log.jvm, {}, 50ms)) {
        pair.flight->name = pair.log->name;
        pair.flight->type = pair.log->type;
        if (!pair.flight->cpuTimes)
            pair.flight->cpuTimes = pair.log->cpuTimes;
        // A flight recording times its phases better, but leaves out the main ones of G1's young pauses.
        if (timeInPhases(log.jvm.phasesIn(*pair.log)) / 2 > timeInPhases(flight.jvm.phasesIn(*pair.flight)))
            takePhases(*pair.flight, flight, *pair.log, log.jvm);
        repeats.insert(pair.log);
    }
    if (log.jvm.timeBase == JvmTimeBase::None) {
        // The rest has no place in time.
        flight.jvm.files.append(log.jvm.files);
        return true;
    }
    std::vector<GcPause> others;
    for (const GcPause& pause : log.jvm.pauses) {
        if (!repeats.contains(&pause) && (pause.gcId || eventsOverlapping(flight.jvm.pauses, pause.range).empty()))
            others.push_back(pause);
    }
    log.jvm.pauses = std::move(others);
    dropLoggedCollections(flight.jvm, log.jvm);
    dropLoggedStops(flight, log.jvm);
    dropLoggedStalls(flight, log.jvm);
    lendTids(flight.jvm, log.jvm);
    if (flight.jvm.regionEvents.empty())
        flight.regionsByAddress = log.regionsByAddress;
    else
        log.jvm.regionEvents.clear();

    moveEvents(log, flight, [&](auto list) {
        using Event = typename std::remove_reference_t<decltype(flight.jvm.*list)>::value_type;
        const bool isRepeated = std::is_same_v<Event, HeapReading> || std::is_same_v<Event, ConcurrentPhase>;
        const TimeRange known = isRepeated && !(flight.jvm.*list).empty() ? flight.window : TimeRange();
        return [known](const Event& event) { return !known.contains(extentOf(event).end); };
    });
    flight.resolution = log.resolution;
    mergeFacts(log, flight);
    return true;
}

} // namespace stallview::jvm
