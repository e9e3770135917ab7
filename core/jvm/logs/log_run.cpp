#include "core/jvm/logs/log_run.h"

namespace stallview::jvm {
namespace {

/// A begin that is worked out from a rounded end may lie before that of a short event on the line above.
template <class Event>
void spaceApartAsLogged(std::vector<Event>& events, Duration slack)
{
    Time lastEnd = Time::min();
    for (std::size_t i = 0; i < events.size(); ++i) {
        TimeRange& range = events[i].range;
        const bool endsLater = std::exchange(lastEnd, range.end) <= range.end;
        const Duration lead = i > 0 ? events[i - 1].range.begin - range.begin : 0ns;
        if (endsLater && lead > 0ns && lead <= slack)
            range = shifted(range, lead);
    }
    spaceApart(events);
}

/// A pause's line and its safepoint's line are each rounded, so the pause may seem to stick out or lie beside it.
void fitPausesIntoStops(Jvm& jvm, Duration slack)
{
    spaceApartAsLogged(jvm.stops, slack);
    spaceApartAsLogged(jvm.pauses, slack);
    Time taken = Time::min();
    for (auto pause = jvm.pauses.begin(); pause != jvm.pauses.end(); ++pause) {
        constexpr std::size_t mostCandidates = 64;
        const Duration length = pause->range.length();
        const std::span<const JvmStop> near = eventsOverlapping(jvm.stops, widened(pause->range, slack));
        std::optional<Time> best;
        Duration lowestCost = Duration::max();
        for (const JvmStop& stop : near.first(std::min(near.size(), mostCandidates))) {
            const Time earliest = std::max(taken, stop.range.begin + stop.timeToSafepoint.value_or(0ns));
            const Time latest = stop.range.end - length;
            // Lengths are rounded too, to microseconds.
            if (earliest > latest + 2us)
                continue;
            const Time begin = std::max(earliest, std::min(pause->range.begin, latest));
            // A short pause fits into other stops too. Its own is the one whose line is the next below it.
            const auto number = static_cast<std::uint32_t>(pause - jvm.pauses.begin());
            const bool isOwn =
                stop.firstPause > number && (&stop == jvm.stops.data() || (&stop - 1)->firstPause <= number);
            const Duration cost = std::chrono::abs(begin - pause->range.begin) + (isOwn ? 0ns : 4 * slack);
            if (cost < lowestCost) {
                best = begin;
                lowestCost = cost;
            }
        }
        // One that follows in the same safepoint needs its room.
        const auto next = pause + 1;
        if (best && next != jvm.pauses.end() && !near.empty()) {
            const JvmStop& last = near.back();
            const Time latest = last.range.end - next->range.length() - length;
            if (next->range.length() > slack && next->range.begin + slack < last.range.end &&
                latest >= std::max(taken, last.range.begin))
                best = std::min(*best, latest);
        }
        const Time begin = best.value_or(std::max(taken, pause->range.begin));
        pause->range = {begin, std::max(begin, std::min(begin + length, Time(jvm_limits::latestTime)))};
        taken = pause->range.end;
    }
}

} // namespace

LogRun::LogRun(const LogStamp& first)
{
    recording.source = JvmRecording::Source::HotspotLog;
    recording.jvm.pid = first.pid;
    recording.jvm.timeBase = first.wall ? JvmTimeBase::Epoch : first.steady ? JvmTimeBase::Uptime : JvmTimeBase::None;
    recording.resolution = first.steady ? first.steadyResolution : 1ms;
    if (first.steady)
        recording.origin = first.wall ? *first.wall - *first.steady : Time();
    m_now = first.wall.value_or(Time(first.steady.value_or(0ns)));
    recording.window = {m_now, m_now};
}

bool LogRun::continuesWith(const LogStamp& stamp) const
{
    if (stamp.pid != recording.jvm.pid || stamp.wall.has_value() != (recording.jvm.timeBase == JvmTimeBase::Epoch) ||
        stamp.steady.has_value() != recording.origin.has_value())
        return !stamp.isTimed();
    // A line may wait a while for its turn at the file.
    if (stamp.steady && m_steady)
        return *stamp.steady > *m_steady - std::min<Duration>(10s, *m_steady / 2 + 10ms);
    return !stamp.wall || *stamp.wall > m_now - 10s;
}

Time LogRun::advanceTo(const LogStamp& stamp)
{
    if (stamp.steady && recording.origin) {
        // The time of day can be set, so the steady clock alone orders a run. One odd stamp proves nothing.
        if (stamp.wall) {
            const Duration step = *stamp.wall - *stamp.steady - *recording.origin;
            if (std::chrono::abs(step - recording.clockStep) > 1s && std::chrono::abs(step - m_lastStep) < 1s)
                recording.clockStep = std::chrono::abs(step) > 1s ? step : 0ns;
            m_lastStep = step;
        }
        m_steady = stamp.steady;
        m_now = *recording.origin + *stamp.steady;
    } else if (stamp.wall) {
        m_now = *stamp.wall;
    }
    recording.window = hullOf(recording.window, {m_now, m_now});
    return m_now;
}

TimeRange LogRun::endingNow(Duration length)
{
    return recording.jvm.timeBase == JvmTimeBase::None ? beginningNow(length) : TimeRange{m_now - length, m_now};
}

TimeRange LogRun::beginningNow(Duration length)
{
    const TimeRange range{m_now, m_now + length};
    if (recording.jvm.timeBase == JvmTimeBase::None)
        m_now = std::min(range.end, Time(jvm_limits::latestTime));
    return range;
}

void LogRun::noteHeap(Collection& collection, TimeRange range, const HeapChange& change)
{
    collection.usedBefore = collection.usedBefore.value_or(change.before);
    collection.usedAfter = change.after;
    collection.committed = change.committed;
    recording.jvm.heap.push_back({range.begin, change.before, change.committed, HeapReading::When::BeforeGc});
    recording.jvm.heap.push_back({range.end, change.after, change.committed, HeapReading::When::AfterGc});
}

bool LogRun::readStoppedTime(std::string_view text, const QString& operation)
{
    const std::optional<StoppedTime> stop = takeStoppedTime(text);
    if (stop && recording.jvm.timeBase != JvmTimeBase::None) {
        recording.jvm.stops.push_back({endingNow(stop->total), stop->reaching, operation});
        noteOrderOfStop();
    }
    return stop.has_value();
}

void LogRun::noteOrderOfStop()
{
    recording.jvm.stops.back().firstPause = static_cast<std::uint32_t>(recording.jvm.pauses.size());
}

void LogRun::anticipate(const LogInput& log)
{
    // The last block is not used yet.
    recording.anticipate(log.bytesRead() - LogInput::blockBytes, log.size());
}

bool addLogRecording(JvmReading& reading, JvmRecording recording)
{
    if (!reading.checkRoom())
        return false;
    fitPausesIntoStops(recording.jvm, 2 * recording.resolution + 200us);
    reading.recordings.push_back(std::move(recording));
    return true;
}

} // namespace stallview::jvm
