#include "core/jvm/clock/placement.h"

#include "core/jvm/clock/line_fit.h"
#include "core/jvm/clock/processes.h"
#include "core/jvm/clock/stop_match.h"
#include "core/jvm/clock/wait_match.h"
#include "core/model/text.h"

namespace stallview::jvm {
namespace {

using ClockMethod = ClockFit::Method;

/// Two recordings of one machine's time of day mostly agree this well. A fit must do better.
constexpr Duration timeOfDayError = 1ms;
/// Time-stamp counters have been seen 0.2 % off their stated frequency.
constexpr double steepestDrift = 0.005;

struct Placement {
    ClockFit clock;
    const CandidateProcess* process = nullptr;
    /// Orders the processes that fit.
    double merit = 0;
};

QString countOf(std::size_t count)
{
    return formatCount(static_cast<std::int64_t>(count));
}

/// Takes a time of day on the host to the timeline.
ClockFit timeOfDayOn(const Trace& trace, HostId host)
{
    const ClockCorrection correction = trace.network.clockOf(host).correction;
    return {ClockMethod::WallClock, correction.offset, correction.drift, correction.origin};
}

class Placer {
public:
    Placer(const Trace& trace, const JvmRecording& recording, const CandidateProcess& process)
        : m_trace(trace), m_recording(recording), m_process(process), m_stoppers(process.stoppers(trace)),
          m_timeOfDay(timeOfDayOn(trace, process.host))
    {
    }

    /// By the recording's own account of the time.
    std::optional<Placement> nearStatedTime()
    {
        if (m_recording.jvm.timeBase == JvmTimeBase::LocalTime) {
            std::vector<Duration> zones;
            for (Duration zone = -14h; zone <= 12h; zone += 15min)
                zones.push_back(zone + m_timeOfDay.offset);
            const std::optional<StopMatch> match = stops().bestOf(zones);
            return match ? std::optional(refined(*match, true)) : std::nullopt;
        }
        if (m_recording.jvm.timeBase != JvmTimeBase::Epoch ||
            !shifted(m_recording.window, m_timeOfDay.offset).overlaps(widened(m_trace.extent, 2s)))
            return std::nullopt;
        if (std::optional<Placement> placement = byEvents(m_timeOfDay.offset))
            return placement;
        const StopMatch match = stops().at(m_timeOfDay.offset);
        m_isContradicted = match.compared >= 2 && match.awake * 2 < match.compared;
        return match.agrees() && (m_process.isIdentified || match.evidence > 1) ? std::optional(refined(match, true))
                                                                                : std::nullopt;
    }

    std::optional<Placement> anywhere()
    {
        const std::optional<StopMatch> match = stops().search();
        if (!match)
            return byWaits();
        const std::optional<Placement> placement = byEvents(match->offset);
        return placement ? placement : refined(*match, false);
    }

    std::optional<Placement> at(Duration offset)
    {
        const StopMatch match = stops().at(offset);
        const bool fits = m_process.isIdentified || (match.agrees() && match.evidence > 1);
        return fits ? std::optional(Placement{{}, &m_process, match.evidence}) : std::nullopt;
    }

    /// Whether its threads slept through the stops, at the stated time of day.
    bool isContradicted() const { return m_isContradicted; }

private:
    const StopMatcher& stops()
    {
        if (!m_stops)
            m_stops = std::make_unique<StopMatcher>(m_trace, m_stoppers, m_recording.jvm.stops, m_recording.resolution);
        return *m_stops;
    }

    std::vector<CpuClaim> claimsOfEvents() const
    {
        std::vector<CpuClaim> claims;
        for (const ClockReading& clockReading : m_recording.clockReadings) {
            if (const ThreadId thread = m_process.matches[indexOf(clockReading.thread)]; isThread(thread))
                claims.push_back({clockReading.time, &m_trace.thread(thread).states});
        }
        return claims;
    }

    /// For a trace that holds too few stops.
    std::optional<Placement> byWaits()
    {
        const std::optional<Duration> offset = offsetByWaits(claimsOfEvents(), m_trace.extent);
        if (!offset)
            return std::nullopt;
        const StopMatch match = stops().at(*offset);
        return match.compared == 0 || match.agrees() ? byEvents(*offset) : std::nullopt;
    }

    std::optional<Placement> byEvents(Duration guess) const
    {
        const std::vector<CpuClaim> claims = claimsOfEvents();
        const auto explainsAll = [](const std::optional<LineFit>& fit) { return fit && fit->borneOut == fit->claims; };
        std::optional<LineFit> best = fitLine(claims, m_trace.extent, {guess, 3ms});
        if (!best && claims.size() >= 100)
            best = fitLine(claims, m_trace.extent, {guess, std::min<Duration>(200ms, m_trace.extent.length() / 8)});
        // Nanosecond ticks are the kernel's own clock, unless the events say otherwise. But NTP does not steer the
        // scheduler's clock, which perf and ftrace use.
        const bool mayDrift = m_recording.mayDrift || m_timeOfDay.rate != 0 || m_trace.clock != TraceClock::TimeOfDay;
        if (mayDrift || !explainsAll(best)) {
            const Duration sinceAnchor =
                std::clamp<Duration>(m_trace.extent.end - guess - m_recording.window.begin, 0s, 200s);
            const Duration reach =
                std::min<Duration>(best ? 3ms : 10ms + sinceAnchor / 200, m_trace.extent.length() / 8);
            const double steepest = std::min(steepestDrift, (best ? 0.01 : 1.0) / toSeconds(m_trace.extent.length()));
            const std::optional<LineFit> drifting =
                fitLine(claims, m_trace.extent, {best ? best->clock.offset : guess, reach, steepest});
            const auto misses = [](const LineFit& fit) { return fit.claims - fit.borneOut; };
            if (drifting &&
                (!best || (mayDrift ? misses(*drifting) <= misses(*best) : misses(*drifting) * 2 + 5 < misses(*best))))
                best = drifting;
        }
        if (!best || best->clock.uncertainty > timeOfDayError)
            return std::nullopt;
        best->clock.explanation = QString("%1 of %2 timestamps fall where their thread was on a CPU.")
                                      .arg(countOf(best->borneOut), countOf(best->claims));
        return Placement{best->clock, &m_process, static_cast<double>(best->borneOut)};
    }

    /// The VM Thread reads the clock at both ends of a stop.
    Placement refined(const StopMatch& match, bool isStated) const
    {
        std::vector<CpuClaim> claims;
        const auto vmThread = std::find_if(m_stoppers.begin(), m_stoppers.end(), [&](ThreadId id) {
            return roleOfThread(m_trace.thread(id).name) == JvmRole::VmThread;
        });
        if (vmThread != m_stoppers.end()) {
            for (const JvmStop& stop :
                 eventsOverlapping(m_recording.jvm.stops, shifted(m_trace.extent, -match.offset))) {
                if (stop.isSafepoint || !m_recording.stopsAreExact) {
                    claims.push_back({stop.range.begin, &m_trace.thread(*vmThread).states});
                    claims.push_back({stop.range.end, &m_trace.thread(*vmThread).states});
                }
            }
        }
        const Duration rounding = m_recording.resolution / 2;
        const Duration slack = m_recording.stopsAreExact ? 0ns : rounding + 10us;
        const Duration reach = 10ms + 4 * match.error;
        const std::optional<LineFit> fit = fitLine(std::move(claims), m_trace.extent, {match.offset, reach, 0, slack});

        ClockFit clock{.method = ClockMethod::Threads,
                       .offset = match.offset,
                       .uncertainty = 2 * match.error + m_recording.resolution};
        if (fit && (!isStated || fit->clock.uncertainty < timeOfDayError + rounding)) {
            clock = fit->clock;
        } else if (isStated) {
            clock.method = ClockMethod::WallClock;
            clock.rate = m_timeOfDay.rate;
            clock.pivot = m_timeOfDay.pivot;
            clock.uncertainty = timeOfDayError + rounding + match.error;
        }
        clock.explanation = QString("The threads that carry out a stop were awake during %1 of %2 stops.")
                                .arg(countOf(match.awake), countOf(match.compared));
        return {clock, &m_process, match.evidence};
    }

    const Trace& m_trace;
    const JvmRecording& m_recording;
    const CandidateProcess& m_process;
    std::vector<ThreadId> m_stoppers;
    ClockFit m_timeOfDay;
    std::unique_ptr<StopMatcher> m_stops;
    bool m_isContradicted = false;
};

template <class Attempt>
std::optional<Placement> bestPlacement(std::vector<Placer>& placers, Attempt attempt)
{
    std::optional<Placement> best;
    for (Placer& placer : placers) {
        const std::optional<Placement> placement = attempt(placer);
        const auto rank = [](const Placement& one) { return std::pair(one.merit, one.process->isIdentified); };
        if (placement && (!best || rank(*placement) > rank(*best)))
            best = placement;
    }
    return best;
}

QString whyUnplaced(const Trace& trace, const JvmRecording& recording, bool hasCandidates)
{
    const TimeRange window = recording.window;
    if (trace.clock != TraceClock::TimeOfDay)
        return hasCandidates ? "The kernel trace has no time of day, and no JVM's threads in it fit the pauses and "
                               "waits at any one offset."
                             : "The kernel trace has no time of day, and shows no threads of such a JVM.";
    if (recording.jvm.timeBase == JvmTimeBase::Epoch && !window.overlaps(trace.extent)) {
        const bool isEarlier = window.end <= trace.extent.begin;
        const Duration distance = isEarlier ? trace.extent.begin - window.end : window.begin - trace.extent.end;
        const QString apart = distance > 48h  ? counted(distance / 24h, "day")
                              : distance > 2h ? counted(distance / 1h, "hour")
                                              : formatDuration(distance);
        return isEarlier ? "It ends " + apart + " before the kernel trace begins."
                         : "It begins " + apart + " after the kernel trace ends.";
    }
    const QString lack = recording.jvm.timeBase == JvmTimeBase::Uptime      ? "It has no time of day, and "
                         : recording.jvm.timeBase == JvmTimeBase::LocalTime ? "It has no time zone, and "
                                                                            : "It has a time of day, but ";
    return lack + (hasCandidates ? "its pauses fit no JVM's threads in the kernel trace at any one offset."
                                 : "the kernel trace shows no threads of such a JVM.");
}

/// When no evidence speaks for a process. The time of day stands unless the trace speaks against it.
Placement placeWithoutEvidence(const Trace& trace, const JvmRecording& recording,
                               const std::vector<CandidateProcess>& processes, const std::vector<Placer>& placers)
{
    const bool isIdentified = !processes.empty() && processes.front().isIdentified;
    const bool isContradicted =
        isIdentified ? placers.front().isContradicted()
                     : !placers.empty() && std::all_of(placers.begin(), placers.end(),
                                                       [](const Placer& placer) { return placer.isContradicted(); });
    const bool isUnique = isIdentified && (processes.size() == 1 || !processes[1].isIdentified);
    ClockFit clock = timeOfDayOn(trace, isUnique ? processes.front().host : HostId{});
    if (recording.jvm.timeBase != JvmTimeBase::Epoch ||
        !shifted(recording.window, clock.offset).overlaps(trace.extent) || isContradicted)
        return {{.method = ClockMethod::Unplaced, .explanation = whyUnplaced(trace, recording, !processes.empty())}};

    clock.explanation = isUnique
                            ? "Too few of its events lie in the kernel trace to check the time of day."
                            : "Its process was not found in the kernel trace, so nothing confirms the time of day.";
    return {clock, isUnique ? &processes.front() : nullptr};
}

} // namespace

ClockFit manualClock(Duration offset)
{
    return {.method = ClockMethod::Manual, .offset = offset, .explanation = "The offset was set by hand."};
}

void placeOnTrace(Trace& trace, JvmRecording& recording, std::optional<Duration> offset)
{
    std::vector<CandidateProcess> processes =
        candidateProcesses(trace, recording.jvm, recording.source == JvmRecording::Source::VerboseGc);
    std::vector<Placer> placers;
    placers.reserve(processes.size());
    for (const CandidateProcess& process : processes)
        placers.emplace_back(trace, recording, process);

    std::optional<Placement> placement;
    if (offset) {
        placement = bestPlacement(placers, [&](Placer& placer) { return placer.at(*offset); }).value_or(Placement());
        placement->clock = manualClock(*offset);
    } else {
        placement = bestPlacement(placers, [](Placer& placer) { return placer.nearStatedTime(); });
        if (!placement) {
            const Placement fallback = placeWithoutEvidence(trace, recording, processes, placers);
            if (!fallback.process)
                placement = bestPlacement(placers, [](Placer& placer) { return placer.anywhere(); });
            placement = placement.value_or(fallback);
        }
    }
    recording.jvm.clock = placement->clock;
    retime(recording, placement->clock);
    if (placement->process)
        adoptProcess(trace, recording.jvm, *placement->process);
}

} // namespace stallview::jvm
