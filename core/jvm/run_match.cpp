#include "core/jvm/run_match.h"

#include <algorithm>
#include <map>

namespace stallview::jvm {
namespace {

/// Two logs of one JVM give its start to within this.
constexpr Duration startTolerance = 5ms;

struct Agreement {
    std::size_t compared = 0;
    std::size_t found = 0;

    bool isNearlyFull() const { return compared > 0 && found * 10 >= compared * 9; }
};

template <class Event, class Other>
Agreement agreementOf(const std::vector<Event>& events, const std::vector<Other>& others, TimeRange common,
                      Duration shift)
{
    Agreement agreement;
    for (const Event& event : events) {
        const TimeRange range = shifted(event.range, shift);
        if (!common.contains(range.end))
            continue;
        ++agreement.compared;
        const std::span<const Other> near = eventsOverlapping(others, {range.end - 2ms, range.end + 2ms});
        agreement.found += std::any_of(near.begin(), near.end(), [&](const Other& other) {
            const Duration excess = other.range.length() - range.length();
            return excess > -10us && (std::chrono::abs(excess) < 2us || !std::is_same_v<Event, Other>);
        });
    }
    return agreement;
}

/// How far two logs that overlap in time show the same pauses, or one the safepoints of the other's pauses.
Agreement agreementOfLogs(const JvmRecording& run, const JvmRecording& later, Duration shift)
{
    const TimeRange common = widened(run.window.clippedTo(shifted(later.window, shift)), 2ms);
    if (!run.jvm.pauses.empty() && !later.jvm.pauses.empty())
        return agreementOf(later.jvm.pauses, run.jvm.pauses, common, shift);
    if (!later.jvm.pauses.empty())
        return agreementOf(later.jvm.pauses, run.jvm.stops, common, shift);
    if (!run.jvm.pauses.empty())
        return agreementOf(run.jvm.pauses, later.jvm.stops, shifted(common, -shift), -shift);
    return agreementOf(later.jvm.stops, run.jvm.stops, common, shift);
}

Duration distanceOfStarts(const JvmRecording& left, const JvmRecording& right)
{
    return std::chrono::abs(left.origin.value_or(Time()) - right.origin.value_or(Time()));
}

bool havePids(const JvmRecording& left, const JvmRecording& right)
{
    return left.jvm.pid != Tid::Unknown && right.jvm.pid != Tid::Unknown;
}

bool haveOtherWriters(const JvmRecording& left, const JvmRecording& right)
{
    return !left.writer.isEmpty() && !right.writer.isEmpty() && left.writer != right.writer;
}

/// For each recording its name, and the number of its rotated set.
std::vector<std::pair<RotatedName, std::size_t>> setsOf(const std::vector<JvmRecording>& recordings)
{
    QStringList paths;
    for (const JvmRecording& recording : recordings)
        paths << recording.path;
    std::map<std::pair<QString, QString>, std::size_t> numbers;
    std::vector<std::pair<RotatedName, std::size_t>> sets;
    for (const RotatedName& name : rotatedNamesOf(paths))
        sets.emplace_back(name, numbers.try_emplace({name.folder, name.stem}, numbers.size()).first->second);
    return sets;
}

TimeRange uptimesOf(const JvmRecording& recording)
{
    return shifted(recording.window, Time() - recording.origin.value_or(Time()));
}

bool goesOnByUptimeAndId(const JvmRecording& earlier, const JvmRecording& later)
{
    return earlier.serials && later.serials && !later.startsRun &&
           later.serials->first <= earlier.serials->second + 1 && later.serials->first + 3 >= earlier.serials->second &&
           later.serials->second >= earlier.serials->second &&
           uptimesOf(later).begin >= uptimesOf(earlier).end - startTolerance &&
           (!havePids(earlier, later) || earlier.jvm.pid == later.jvm.pid) && !haveOtherWriters(earlier, later);
}

} // namespace

Duration shiftOntoRun(const JvmRecording& run, const JvmRecording& later)
{
    if (!run.origin || !later.origin)
        return 0ns;
    const Duration step = *run.origin - *later.origin;
    // A larger step means that the time of day was set, or that the machine slept.
    return run.jvm.timeBase != later.jvm.timeBase || std::chrono::abs(step) < 1s ? step : 0ns;
}

void forEachClockStep(std::vector<JvmRecording>& recordings,
                      const std::function<void(const JvmRecording&, Duration, std::span<JvmRecording* const>)>& visit)
{
    const std::vector<std::pair<RotatedName, std::size_t>> sets = setsOf(recordings);
    std::map<std::size_t, std::vector<JvmRecording*>> bySet;
    for (std::size_t i = 0; i < recordings.size(); ++i) {
        JvmRecording& recording = recordings[i];
        if (recording.source == JvmRecording::Source::HotspotLog && recording.origin &&
            recording.jvm.timeBase == JvmTimeBase::Epoch)
            bySet[sets[i].second].push_back(&recording);
    }
    for (auto& entry : bySet) {
        std::vector<JvmRecording*>& set = entry.second;
        std::ranges::sort(set, std::greater(), [](const JvmRecording* one) { return uptimesOf(*one).begin; });
        for (auto later = set.begin(); later != set.end(); ++later) {
            const auto startsWith = [](const JvmRecording* one) {
                return [one](const JvmRecording* other) { return distanceOfStarts(*one, *other) < 1s; };
            };
            if ((*later)->startsRun || std::any_of(later + 1, set.end(), startsWith(*later)))
                continue;
            const auto last = std::find_if(later + 1, set.end(), [&](const JvmRecording* earlier) {
                return earlier->path != (*later)->path && goesOnByUptimeAndId(*earlier, **later);
            });
            if (last == set.end() || std::any_of(set.begin(), last, startsWith(*last)))
                continue;
            std::vector<JvmRecording*> earlier;
            std::copy_if(last, set.end(), std::back_inserter(earlier), startsWith(*last));
            visit(**later, (*later)->origin.value_or(Time()) - (*last)->origin.value_or(Time()), earlier);
        }
    }
}

RunFinder::RunFinder(const std::vector<JvmRecording>& recordings) : m_recordings(recordings)
{
    for (auto& entry : setsOf(recordings))
        m_parts.push_back({std::move(entry.first), entry.second, recordings[m_parts.size()].window});
}

std::size_t RunFinder::assign(std::size_t recording, const std::vector<JvmRecording>& runs)
{
    const Part& part = m_parts[recording];
    std::size_t best = runs.size();
    // After a restart, one set holds several runs. The next in number or else the nearest in time goes on with each.
    std::tuple closest(RunMatch::None, true, Duration::max());
    constexpr std::size_t mostLiveRuns = 1024;
    for (std::size_t run = runs.size() - std::min(runs.size(), mostLiveRuns); run < runs.size(); ++run) {
        const std::optional<qint64> counter = m_parts[m_runs[run].last].name.counter;
        const std::tuple rank(runMatchOf(runs[run], m_runs[run], recording),
                              counter && part.name.counter && *part.name.counter - 1 == *counter,
                              runs[run].window.end - part.window.begin);
        if (rank > closest) {
            best = run;
            closest = rank;
        }
    }
    RunParts& parts = best < m_runs.size() ? m_runs[best] : m_runs.emplace_back();
    if (std::ranges::find(parts.sets, part.set) == parts.sets.end())
        parts.sets.push_back(part.set);
    parts.last = recording;
    return best;
}

bool RunFinder::setCovers(std::size_t set, TimeRange window) const
{
    return std::ranges::any_of(m_parts, [&](const Part& part) {
        return part.set == set && part.window.clippedTo(window).length() > startTolerance;
    });
}

RunFinder::RunMatch RunFinder::runMatchOfFlights(const JvmRecording& run, const JvmRecording& later)
{
    if (run.startMark && later.startMark)
        return run.startMark == later.startMark ? RunMatch::Certain : RunMatch::None;
    const Duration step = distanceOfStarts(run, later);
    const bool follows = std::chrono::abs(later.window.begin - run.window.end) < 1s;
    return step < 2ms ? RunMatch::Certain : step < 1s && follows ? RunMatch::Continues : RunMatch::None;
}

RunFinder::RunMatch RunFinder::runMatchOf(const JvmRecording& run, const RunParts& parts, std::size_t recording) const
{
    const JvmRecording& later = m_recordings[recording];
    if (run.source != later.source || (havePids(run, later) && run.jvm.pid != later.jvm.pid))
        return RunMatch::None;
    if (run.source == JvmRecording::Source::Jfr)
        return runMatchOfFlights(run, later);
    const bool sameBase = run.jvm.timeBase == later.jvm.timeBase;
    const bool haveStarts = sameBase && run.jvm.timeBase == JvmTimeBase::Epoch && run.origin && later.origin;
    const Duration step = distanceOfStarts(run, later);
    if ((!sameBase && (!run.origin || !later.origin)) || (haveStarts && step >= 1s))
        return RunMatch::None;

    const Part& part = m_parts[recording];
    const Part& last = m_parts[parts.last];
    const bool isSameSet = std::ranges::find(parts.sets, part.set) != parts.sets.end();
    const bool startsAlike = haveStarts && (step < startTolerance || (isSameSet && havePids(run, later)));
    const Duration shift = shiftOntoRun(run, later);
    const bool overlaps =
        later.window.begin + shift < run.window.end - 5ms || later.window.begin + shift == run.window.begin;
    if (overlaps && run.jvm.timeBase != JvmTimeBase::None) {
        const Agreement agreement = agreementOfLogs(run, later, shift);
        // One or two events of two replicas may agree by chance.
        const std::size_t fewest = std::min({std::size_t{3}, run.jvm.pauses.size(), later.jvm.pauses.size()});
        if (agreement.isNearlyFull() && (isSameSet || agreement.found >= fewest))
            return RunMatch::Certain;
        // In containers, every JVM may have the same pid.
        const bool pausesDiffer = !run.jvm.pauses.empty() && !later.jvm.pauses.empty() &&
                                  (!isSameSet || agreement.found * 2 < agreement.compared);
        const bool isSameProcess =
            haveStarts && havePids(run, later) && !haveOtherWriters(run, later) && last.name.folder == part.name.folder;
        return isSameProcess && !pausesDiffer ? (isSameSet ? RunMatch::SameSet : RunMatch::SameStart) : RunMatch::None;
    }
    if (later.startsRun || !sameBase || haveOtherWriters(run, later))
        return RunMatch::None;
    if (startsAlike && isSameSet)
        return RunMatch::Certain;

    const bool haveSerials = run.serials && later.serials;
    if (haveSerials && later.serials->second < run.serials->second && !startsAlike)
        return RunMatch::None;
    const bool continues = haveSerials && later.serials->first <= run.serials->second + 3;
    if (isSameSet)
        return continues ? RunMatch::Continues : RunMatch::SameSet;
    if (startsAlike)
        return (!haveSerials || goesOnByUptimeAndId(run, later)) && !setCovers(last.set, later.window)
                   ? RunMatch::SameStart
                   : RunMatch::None;
    return (continues || !haveSerials) && last.name.differsOnlyInDigits(part.name) ? RunMatch::SimilarName
                                                                                   : RunMatch::None;
}

} // namespace stallview::jvm
