#include "core/jvm/merge.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <unordered_map>

namespace stallview {
namespace {

using Source = JvmRecording::Source;

/// How sure it is that a recording belongs to a run.
enum class Kinship : std::uint8_t { None, SameFileName, Continues, Certain };

/// "logs/gc.log" for "logs/gc.log.3.current".
QString rotationFamily(const JvmRecording& recording)
{
    static const QRegularExpression counters(R"(\.?\d+|\.current)");
    const QFileInfo file(recording.jvm.files.value(0));
    return file.path() + '/' + file.fileName().remove(counters);
}

/// What to add to the later recording's times to put them on the run's clock.
Duration shiftOntoRun(const JvmRecording& run, const JvmRecording& later)
{
    if (!run.origin || !later.origin)
        return 0ns;
    const Duration step = *run.origin - *later.origin;
    // A larger step means that the time of day was set, or that the machine slept.
    return run.jvm.timeBase != later.jvm.timeBase || std::chrono::abs(step) < 1s ? step : 0ns;
}

template <class Event, class Other>
bool mostCoincide(const std::vector<Event>& events, const std::vector<Other>& others, TimeRange common, Duration shift)
{
    std::size_t compared = 0;
    std::size_t found = 0;
    for (const Event& event : events) {
        const TimeRange range = shifted(event.range, shift);
        if (!common.contains(range.end))
            continue;
        ++compared;
        const std::span<const Other> near = eventsOverlapping(others, {range.end - 2ms, range.end + 2ms});
        found += std::any_of(near.begin(), near.end(), [&](const Other& other) {
            const Duration excess = other.range.length() - range.length();
            return excess > -10us && (excess < 10us || !std::is_same_v<Event, Other>);
        });
    }
    return compared > 0 && found * 10 >= compared * 9;
}

/// Whether two logs that overlap in time show the same pauses, or one the safepoints of the other's pauses.
bool showSameEvents(const JvmRecording& run, const JvmRecording& later, Duration shift)
{
    const TimeRange common = widened(run.window.clippedTo(shifted(later.window, shift)), 2ms);
    if (!run.jvm.pauses.empty() && !later.jvm.pauses.empty())
        return mostCoincide(later.jvm.pauses, run.jvm.pauses, common, shift);
    if (!later.jvm.pauses.empty())
        return mostCoincide(later.jvm.pauses, run.jvm.stops, common, shift);
    if (!run.jvm.pauses.empty())
        return mostCoincide(run.jvm.pauses, later.jvm.stops, shifted(common, -shift), -shift);
    return mostCoincide(later.jvm.stops, run.jvm.stops, common, shift);
}

Kinship kinshipOfFlights(const JvmRecording& run, const JvmRecording& later)
{
    if (run.startMark && later.startMark)
        return run.startMark == later.startMark ? Kinship::Certain : Kinship::None;
    const Duration step = std::chrono::abs(run.origin.value_or(Time()) - later.origin.value_or(Time()));
    const bool follows = std::chrono::abs(later.window.begin - run.window.end) < 1s;
    return step < 2ms ? Kinship::Certain : step < 1s && follows ? Kinship::Continues : Kinship::None;
}

Kinship kinshipOf(const JvmRecording& run, const JvmRecording& later)
{
    const bool havePids = run.jvm.pid != Tid::Unknown && later.jvm.pid != Tid::Unknown;
    if (run.source != later.source || (havePids && run.jvm.pid != later.jvm.pid))
        return Kinship::None;
    if (run.source == Source::Jfr)
        return kinshipOfFlights(run, later);
    const bool sameBase = run.jvm.timeBase == later.jvm.timeBase;
    if (!sameBase && (!run.origin || !later.origin))
        return Kinship::None;

    const Duration shift = shiftOntoRun(run, later);
    const bool haveStarts = sameBase && run.jvm.timeBase == JvmTimeBase::Epoch && run.origin && later.origin;
    const Duration step = std::chrono::abs(run.origin.value_or(Time()) - later.origin.value_or(Time()));
    if (haveStarts && havePids && step < 1s)
        return Kinship::Certain;
    const bool overlaps =
        later.window.begin + shift < run.window.end - 5ms || later.window.begin + shift == run.window.begin;
    if (overlaps && run.jvm.timeBase != JvmTimeBase::None)
        return showSameEvents(run, later, shift) ? Kinship::Certain : Kinship::None;
    if (later.startsRun || !sameBase)
        return Kinship::None;
    if (haveStarts && step < 5ms)
        return Kinship::Certain;
    if (run.serials && later.serials) {
        if (later.serials->second < run.serials->second)
            return Kinship::None;
        if (later.serials->first <= run.serials->second + 3 && (!haveStarts || step < 1s))
            return Kinship::Continues;
    }
    return (!haveStarts || step < 1s) && rotationFamily(run) == rotationFamily(later) ? Kinship::SameFileName
                                                                                      : Kinship::None;
}

void completeCollection(Collection& earlier, const Collection& later, bool isRepeat)
{
    if (earlier.kind.isEmpty())
        earlier.range = later.range;
    else if (!later.kind.isEmpty())
        earlier.range = hullOf(earlier.range, later.range);
    if (!later.kind.isEmpty() && (earlier.kind.isEmpty() || later.kind != unnamedCycleKind)) {
        earlier.kind = later.kind;
        earlier.isGlobal = later.isGlobal;
    }
    if (earlier.cause.isEmpty())
        earlier.cause = later.cause;
    earlier.usedBefore = earlier.usedBefore ? earlier.usedBefore : later.usedBefore;
    earlier.usedAfter = later.usedAfter ? later.usedAfter : earlier.usedAfter;
    earlier.committed = later.committed ? later.committed : earlier.committed;
    if (isRepeat) {
        earlier.pauseTotal = std::max(earlier.pauseTotal, later.pauseTotal);
        earlier.longestPause = std::max(earlier.longestPause, later.longestPause);
        earlier.statistics.fillFrom(later.statistics);
    } else {
        if (later.pauseTotal)
            earlier.addPauseTime(*later.pauseTotal, later.longestPause.value_or(0ns));
        earlier.statistics.add(later.statistics);
    }
}

/// Takes the collections that the run already has a part of out of the later recording.
void joinCollections(JvmRecording& run, JvmRecording& later, bool overlaps)
{
    // A collection that is still going on began no more than this many others ago.
    constexpr std::size_t longestOvertaking = 4096;
    std::vector<Collection>& known = run.jvm.collections;
    std::unordered_map<GcId, Collection*> byId;
    for (std::size_t i = overlaps ? 0 : known.size() - std::min(known.size(), longestOvertaking); i < known.size();
         ++i) {
        if (const std::optional<GcId> id = known[i].gcId)
            byId[*id] = &known[i];
    }
    std::erase_if(later.jvm.collections, [&](const Collection& collection) {
        const auto earlier = collection.gcId ? byId.find(*collection.gcId) : byId.end();
        if (earlier != byId.end())
            completeCollection(*earlier->second, collection, overlaps);
        return earlier != byId.end();
    });
}

void appendToRun(JvmRecording& run, JvmRecording& later, std::vector<Diagnostic>& diagnostics)
{
    if (run.jvm.timeBase == JvmTimeBase::Uptime && later.jvm.timeBase == JvmTimeBase::Epoch) {
        retime(run, {.offset = -shiftOntoRun(run, later)});
        run.jvm.timeBase = JvmTimeBase::Epoch;
    }
    if (run.jvm.timeBase == JvmTimeBase::None && !run.jvm.pauses.empty())
        retime(later, {.offset = run.jvm.pauses.back().range.end - Time()});
    else
        retime(later, {.offset = shiftOntoRun(run, later)});

    const bool isFlight = run.source == Source::Jfr;
    const bool overlaps =
        run.jvm.timeBase != JvmTimeBase::None &&
        (later.window.begin < run.window.end - (isFlight ? 50ms : 5ms) || later.window.begin == run.window.begin);
    const bool skipsSerials = run.serials && later.serials && later.serials->first > run.serials->second + 3;
    if (skipsSerials || (isFlight && later.window.begin > run.window.end + 1s)) {
        diagnostics.push_back({Diagnostic::Kind::Lost, later.jvm.files.value(0) +
                                                           ": a part of the run before this file is missing, so "
                                                           "throughput and totals across the gap are too favourable"});
    }
    joinCollections(run, later, overlaps);
    moveEvents(later, run, [&](auto list) {
        Time known = Time::min();
        for (std::size_t i = 0; overlaps && i < (run.jvm.*list).size(); ++i)
            known = std::max(known, extentOf((run.jvm.*list)[i]).end + (isFlight ? 0ms : 2ms));
        return [known](const auto& event) { return extentOf(event).end > known; };
    });
    run.stopsAreExact = later.jvm.stops.empty() && run.stopsAreExact;
    run.regionsByAddress |= later.regionsByAddress;
    run.resolution = std::max(run.resolution, later.resolution);
    if (later.serials)
        run.noteSerial(later.serials->second);
    mergeFacts(later, run);
}

} // namespace

void mergeFacts(const JvmRecording& from, JvmRecording& into)
{
    Jvm& jvm = into.jvm;
    for (const QString& file : from.jvm.files) {
        if (!jvm.files.contains(file))
            jvm.files.append(file);
    }
    jvm.parts.insert(jvm.parts.end(), from.jvm.parts.begin(), from.jvm.parts.end());
    for (QString Jvm::*text : {&Jvm::name, &Jvm::version, &Jvm::collector}) {
        if ((jvm.*text).isEmpty())
            jvm.*text = from.jvm.*text;
    }
    jvm.recorded.add(from.jvm.recorded);
    jvm.pid = jvm.pid == Tid::Unknown ? from.jvm.pid : jvm.pid;
    jvm.regionBytes = jvm.regionBytes ? jvm.regionBytes : from.jvm.regionBytes;
    into.startMark = into.startMark ? into.startMark : from.startMark;
    into.startsRun |= from.startsRun;
    into.window = hullOf(into.window, from.window);
}

std::vector<JvmRecording> mergeRecordings(std::vector<JvmRecording> recordings, std::vector<Diagnostic>& diagnostics)
{
    // By content, never by file name: a rotated set goes round.
    const auto position = [](const JvmRecording& recording) {
        return std::tuple(recording.window.begin, !recording.startsRun, recording.serials,
                          Time() - recording.window.end);
    };
    std::stable_sort(recordings.begin(), recordings.end(), [&](const JvmRecording& left, const JvmRecording& right) {
        return position(left) < position(right);
    });

    constexpr std::size_t mostLiveRuns = 256;
    std::vector<JvmRecording> runs;
    for (JvmRecording& recording : recordings) {
        JvmRecording* best = nullptr;
        Kinship closest = Kinship::SameFileName;
        for (JvmRecording& run : std::span(runs).last(std::min(runs.size(), mostLiveRuns))) {
            if (const Kinship kinship = kinshipOf(run, recording); kinship >= closest) {
                best = &run;
                closest = kinship;
            }
        }
        if (best)
            appendToRun(*best, recording, diagnostics);
        else
            runs.push_back(std::move(recording));
        recording = {};
    }

    std::vector<bool> isAbsorbed(runs.size());
    for (JvmRecording& flight : runs) {
        for (std::size_t i = 0; flight.source == Source::Jfr && i < runs.size(); ++i) {
            if (runs[i].source == Source::HotspotLog && !isAbsorbed[i])
                isAbsorbed[i] = absorbLog(flight, runs[i]);
        }
    }
    std::vector<JvmRecording> merged;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        if (!isAbsorbed[i])
            merged.push_back(std::move(runs[i]));
    }
    return merged;
}

} // namespace stallview
