#include "core/jvm/merge.h"

#include "core/jvm/run_match.h"
#include "core/model/text.h"

#include <unordered_map>

namespace stallview::jvm {
namespace {

using Source = JvmRecording::Source;

void completeCollection(Collection& earlier, const Collection& later, bool isRepeat)
{
    const bool wasMixed = earlier.type == GcType::Mixed;
    if (earlier.kind.isEmpty())
        earlier.range = later.range;
    else if (!later.kind.isEmpty())
        earlier.range = hullOf(earlier.range, later.range);
    if (!later.kind.isEmpty() && (earlier.kind.isEmpty() || later.type != GcType::Unnamed)) {
        earlier.type = later.type;
        earlier.kind = later.kind;
        earlier.isGlobal = later.isGlobal;
    }
    if (earlier.cause.isEmpty())
        earlier.cause = later.cause;
    earlier.evacuationFailed |= later.evacuationFailed;
    earlier.usedBefore = earlier.usedBefore ? earlier.usedBefore : later.usedBefore;
    earlier.usedAfter = later.usedAfter ? later.usedAfter : earlier.usedAfter;
    earlier.committed = later.committed ? later.committed : earlier.committed;
    if (wasMixed || later.type == GcType::Mixed)
        earlier.type = GcType::Mixed;
    earlier.spaces.fillFrom(later.spaces);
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
    // OpenJ9 numbers its elements, of which some are not read.
    const int step = run.source == Source::VerboseGc ? 3 : 1;
    const bool skipsSerials = run.serials && later.serials && later.serials->first > run.serials->second + step;
    if (skipsSerials || (isFlight && later.window.begin > run.window.end + 1s)) {
        run.jvm.recorded.isIncomplete = true;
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
    if (run.writer.isEmpty())
        run.writer = later.writer;
    mergeFacts(later, run);
}

/// Moves each run's times by as much as the time of day was set in it, so that it has one clock: its last.
void followClockSteps(std::vector<JvmRecording>& recordings, std::vector<Diagnostic>& diagnostics)
{
    const auto warn = [&](const JvmRecording& recording, Duration step) {
        diagnostics.push_back({Diagnostic::Kind::Inconsistent,
                               recording.jvm.files.value(0) + ": the time of day jumps " +
                                   (step < 0ns ? "back" : "forward") + " by " + formatDuration(std::chrono::abs(step)) +
                                   " against the uptime, so the earlier times are moved by as much"});
    };
    for (JvmRecording& recording : recordings) {
        if (recording.clockStep == 0ns)
            continue;
        warn(recording, recording.clockStep);
        retime(recording, {.offset = recording.clockStep});
    }
    forEachClockStep(recordings, [&](const JvmRecording& later, Duration step, std::span<JvmRecording* const> earlier) {
        if (std::chrono::abs(step - later.clockStep) > 1s)
            warn(later, step);
        for (JvmRecording* recording : earlier)
            retime(*recording, {.offset = step});
    });
}

} // namespace

void copyPhases(const Jvm& from, GcPause& pause, JvmRecording& into)
{
    const std::span<const PausePhase> phases = from.phasesIn(pause);
    pause.firstPhase = static_cast<std::uint32_t>(into.jvm.pausePhases.size());
    for (const PausePhase& phase : phases)
        into.jvm.pausePhases.emplace_back(phase).name = into.intern(from.text(phase.name));
}

void mergeFacts(const JvmRecording& from, JvmRecording& into)
{
    Jvm& jvm = into.jvm;
    for (const QString& file : from.jvm.files) {
        if (!jvm.files.contains(file))
            jvm.files.append(file);
    }
    jvm.parts.insert(jvm.parts.end(), from.jvm.parts.begin(), from.jvm.parts.end());
    jvm.chunks.insert(jvm.chunks.end(), from.jvm.chunks.begin(), from.jvm.chunks.end());
    for (QString Jvm::*text : {&Jvm::name, &Jvm::version, &Jvm::gcPolicy}) {
        if ((jvm.*text).isEmpty())
            jvm.*text = from.jvm.*text;
    }
    jvm.collector = jvm.collector == Collector::Unknown ? from.jvm.collector : jvm.collector;
    if (jvm.settings.byName.empty() || from.jvm.settings.extent > jvm.settings.extent)
        jvm.settings = from.jvm.settings;
    if (from.window.end >= into.window.end)
        jvm.endsInPause = from.jvm.endsInPause;
    jvm.recorded.add(from.jvm.recorded);
    jvm.pid = jvm.pid == Tid::Unknown ? from.jvm.pid : jvm.pid;
    jvm.regionBytes = jvm.regionBytes ? jvm.regionBytes : from.jvm.regionBytes;
    into.startMark = into.startMark ? into.startMark : from.startMark;
    into.startsRun |= from.startsRun;
    into.window = hullOf(into.window, from.window);
}

std::vector<JvmRecording> mergeRecordings(std::vector<JvmRecording> recordings, std::vector<Diagnostic>& diagnostics)
{
    followClockSteps(recordings, diagnostics);
    // By content, never by file name: a rotated set goes round.
    const auto position = [](const JvmRecording& recording) {
        return std::tuple(recording.window.begin, !recording.startsRun, recording.serials,
                          Time() - recording.window.end);
    };
    std::stable_sort(recordings.begin(), recordings.end(), [&](const JvmRecording& left, const JvmRecording& right) {
        return position(left) < position(right);
    });

    RunFinder finder(recordings);
    std::vector<JvmRecording> runs;
    for (std::size_t i = 0; i < recordings.size(); ++i) {
        if (const std::size_t run = finder.assign(i, runs); run < runs.size())
            appendToRun(runs[run], recordings[i], diagnostics);
        else
            runs.push_back(std::move(recordings[i]));
        recordings[i] = {};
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

} // namespace stallview::jvm
