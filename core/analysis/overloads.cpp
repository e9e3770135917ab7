#include "core/analysis/overloads.h"

#include "core/analysis/disk_queue.h"
#include "core/analysis/finding_text.h"
#include "core/analysis/habit.h"
#include "core/analysis/in_parallel.h"
#include "core/analysis/kernel_facts.h"
#include "core/model/text.h"

#include <cmath>
#include <map>
#include <set>

namespace stallview::analysis {
namespace {

/// The range in equal bins, so that the work does not grow with the events.
class Bins {
public:
    explicit Bins(TimeRange range)
    {
        constexpr std::int64_t fewest = 200;
        constexpr std::int64_t most = 2000;
        const std::int64_t count = std::clamp(range.length() / noticeableDelay, fewest, most);
        m_width = range.length() / count + 1ns;
        for (Time edge = range.begin; edge < range.end; edge += m_width)
            m_edges.push_back(edge);
        m_edges.push_back(range.end);
    }

    std::size_t count() const { return m_edges.size() - 1; }
    TimeRange operator[](std::size_t index) const { return {m_edges[index], m_edges[index + 1]}; }
    std::size_t indexAt(Time time) const { return static_cast<std::size_t>((time - m_edges.front()) / m_width); }

    std::vector<StateTotals> totalsOf(const Track& track) const
    {
        std::vector<StateTotals> totals(count());
        track.bucketTotals(m_edges, totals);
        return totals;
    }

    /// The runs of bins that pass the test, but for those that are over too soon to be more than a burst.
    template <class Test>
    std::vector<TimeRange> stretchesWhere(Test test) const
    {
        std::vector<TimeRange> stretches;
        for (std::size_t i = 0; i < count(); ++i) {
            if (test(i))
                appendJoined(stretches, (*this)[i], m_width);
        }
        const Duration least = std::min(2 * noticeableDelay, (m_edges.back() - m_edges.front()) / 4);
        std::erase_if(stretches, [&](TimeRange stretch) { return stretch.length() < least; });
        return stretches;
    }

private:
    std::vector<Time> m_edges;
    Duration m_width{};
};

template <class Visit>
void forEachMoment(TimeRange range, Visit visit)
{
    constexpr int moments = 8;
    for (int i = 0; i < moments; ++i)
        visit(range.begin + range.length() * (2 * i + 1) / (2 * moments));
}

/// Counts how often each name is met.
class Suspects {
public:
    void add(const Culprit& culprit)
    {
        ++m_byName.try_emplace(culprit.name, 0, culprit).first->second.first;
        ++m_total;
    }

    void add(const Suspects& others)
    {
        for (const auto& [name, tally] : others.m_byName)
            m_byName.try_emplace(name, 0, tally.second).first->second.first += tally.first;
        m_total += others.m_total;
    }

    /// Those with a fifth or more, the largest first.
    std::vector<Culprit> chief() const
    {
        std::multimap<std::int64_t, Culprit, std::greater<>> ranked;
        for (const auto& [name, tally] : m_byName) {
            if (!name.isEmpty() && tally.first * 5 >= m_total)
                ranked.insert(tally);
        }
        std::vector<Culprit> culprits;
        for (const auto& [count, culprit] : ranked)
            culprits.push_back(culprit);
        return culprits;
    }

private:
    std::map<QString, std::pair<std::int64_t, Culprit>> m_byName;
    std::int64_t m_total = 0;
};

Culprit culpritOf(const Trace& trace, ThreadId thread)
{
    return {isThread(thread) ? trace.thread(thread).name : QString(), isThread(thread) ? thread : ThreadId::Unknown};
}

QString culpritsText(const Trace& trace, const std::vector<Culprit>& culprits)
{
    QStringList names;
    for (const Culprit& culprit : culprits)
        names << blamedName(trace, culprit);
    return namesText(names);
}

TimeRange longestOf(const std::vector<TimeRange>& stretches)
{
    return std::ranges::max(stretches, {}, &TimeRange::length);
}

/// The sentence is the opening, how often and how long, and the ending.
Finding factOf(const QString& victim, Cause cause, const std::vector<Culprit>& culprits,
               std::vector<TimeRange> stretches, const QString& opening, const QString& ending, const QString& advice)
{
    const TimeRange worst = longestOf(stretches);
    Finding finding{.victim = victim, .worst = {.range = worst, .subject = victim}, .advice = advice};
    for (const TimeRange stretch : stretches)
        finding.lost += stretch.length();
    finding.sentence = opening + (stretches.size() > 1 ? ' ' + timesText(stretches.size()) + ',' : QString()) +
                       " for about " + formatDuration(finding.lost) + (stretches.size() > 1 ? " in all" : "") + ending +
                       '.';
    finding.cases = std::move(stretches);
    finding.worst.timeByCause[indexOf(cause)] = worst.length();
    finding.worst.chain = {{.range = worst,
                            .time = worst.length(),
                            .cause = cause,
                            .culprit = culprits.empty() ? Culprit() : culprits.front(),
                            .object = victim}};
    finding.worst.sentence = finding.sentence;
    finding.worst.advice = advice;
    finding.worst.isEstimated = true;
    return finding;
}

/// Where some CPUs of a host were overloaded in one way.
struct CpuOverload {
    /// "CPU 3", "4 CPUs".
    QString cpus;
    bool areSeveral = false;
    bool areAll = false;
    /// Whether some of the host's CPUs never were.
    bool isConfined = false;
    /// Whether at most half of them were at once.
    bool isMinor = false;
    std::vector<TimeRange> stretches;
    Suspects suspects;
};

/// The overloaded stretches of one host's CPUs that have the same chief suspect.
struct OverloadedStretches {
    std::vector<TimeRange> stretches;
    std::set<CpuId> cpus;
    Suspects suspects;

    CpuOverload summed(const Trace& trace, std::size_t cpusOfHost)
    {
        CpuOverload overload{.suspects = suspects};
        std::ranges::sort(stretches, {}, &TimeRange::begin);
        double cpuSeconds = 0;
        double seconds = 0;
        for (const TimeRange stretch : stretches) {
            appendJoined(overload.stretches, stretch);
            cpuSeconds += toSeconds(stretch.length());
        }
        for (const TimeRange stretch : overload.stretches)
            seconds += toSeconds(stretch.length());
        // CPUs that take turns are not all overloaded.
        const auto atOnce = static_cast<std::size_t>(std::lround(cpuSeconds / seconds));
        overload.areSeveral = atOnce > 1;
        overload.areAll = atOnce == cpusOfHost;
        overload.isConfined = cpus.size() < cpusOfHost;
        overload.isMinor = atOnce * 2 <= cpusOfHost;
        const QString host = trace.hosts.value(valueOf(trace.cpu(*cpus.begin()).host));
        overload.cpus = cpus.size() == 1 ? trace.cpuName(*cpus.begin())
                                         : counted(atOnce, "CPU") + (trace.hosts.size() > 1 ? " of " + host : "");
        return overload;
    }
};

struct CpuStretch {
    TimeRange range;
    CpuId cpu = CpuId::Unknown;
    Suspects suspects;
};

/// `isOver(cpu, bin, totals)` judges a bin of one CPU, and `blame(cpu, time)` says who had it at a moment.
template <class IsOver, class Blame>
std::vector<CpuOverload> cpuOverloads(const Trace& trace, TimeRange range, IsOver isOver, Blame blame,
                                      const std::stop_token& stop = {})
{
    const Bins bins(range);
    std::vector<std::vector<CpuStretch>> byCpu(trace.cpus.size());
    forEachInParallel(byCpu.size(), [&](std::size_t index) {
        const Cpu& cpu = trace.cpus[index];
        const std::vector<StateTotals> totals = bins.totalsOf(cpu.states);
        const auto isOverIn = [&](std::size_t i) { return !stop.stop_requested() && isOver(cpu, bins[i], totals[i]); };
        for (const TimeRange stretch : bins.stretchesWhere(isOverIn)) {
            Suspects suspects;
            for (std::size_t i = bins.indexAt(stretch.begin);
                 i <= bins.indexAt(stretch.end - 1ns) && !stop.stop_requested(); ++i)
                forEachMoment(bins[i], [&](Time time) { blame(cpu, time, suspects); });
            byCpu[index].push_back({stretch, static_cast<CpuId>(index), std::move(suspects)});
        }
    });
    std::map<HostId, std::vector<CpuStretch>> byHost;
    for (std::vector<CpuStretch>& ofCpu : byCpu) {
        for (CpuStretch& stretch : ofCpu)
            byHost[trace.cpu(stretch.cpu).host].push_back(std::move(stretch));
    }
    // An episode lasts while any CPU is overloaded. Each has suspects of its own.
    std::map<std::pair<HostId, QString>, OverloadedStretches> bySuspect;
    for (auto& [host, all] : byHost) {
        std::ranges::sort(all, {}, [](const CpuStretch& each) { return each.range.begin; });
        for (auto first = all.begin(), next = first; first != all.end(); first = next) {
            Suspects suspects;
            for (Time end = first->range.end; next != all.end() && next->range.begin <= end; ++next) {
                end = std::max(end, next->range.end);
                suspects.add(next->suspects);
            }
            const std::vector<Culprit> chief = suspects.chief();
            OverloadedStretches& same = bySuspect[{host, chief.empty() ? QString() : chief.front().name}];
            same.suspects.add(suspects);
            for (auto each = first; each != next; ++each) {
                same.stretches.push_back(each->range);
                same.cpus.insert(each->cpu);
            }
        }
    }
    std::vector<CpuOverload> overloads;
    overloads.reserve(bySuspect.size());
    for (auto& [key, same] : bySuspect)
        overloads.push_back(same.summed(trace, std::ranges::count(trace.cpus, key.first, &Cpu::host)));
    return overloads;
}

/// For each bin, the time that requests spent waiting for the disk to take them, added up.
std::vector<Duration> queuedTimes(const Disk& disk, const Bins& bins, TimeRange range)
{
    std::vector<Duration> queued(bins.count());
    forEachRequestIn(disk, range, [&](const DiskRequest& request) {
        if (!request.isTimed() || request.issued == DiskRequest::unseen)
            return;
        const TimeRange wait = TimeRange{request.queued, request.issued}.clippedTo(range);
        for (std::size_t i = bins.indexAt(wait.begin); i < bins.count() && bins[i].begin < wait.end; ++i)
            queued[i] += wait.clippedTo(bins[i]).length();
    });
    return queued;
}

} // namespace

std::vector<Finding> saturatedCpus(const Trace& trace, TimeRange range, const std::stop_token& stop)
{
    const auto isSaturated = [&](const Cpu& cpu, TimeRange bin, const StateTotals& totals) {
        int balance = 0;
        // A CPU that was taken offline seems to go on running the thread that did it.
        if (totals.onCpu() * 20 >= bin.length() * 19 &&
            !culpritOf(trace, cpu.threadAt(bin.begin)).name.startsWith("cpuhp/")) {
            forEachMoment(bin, [&](Time time) {
                const CpuQueue* const queue = cpu.queue.latestAt(time);
                balance += queue && queue->waitingThreads > 0 ? 1 : -1;
            });
        }
        return balance > 0;
    };
    const auto blame = [&](const Cpu& cpu, Time time, Suspects& suspects) {
        suspects.add(culpritOf(trace, cpu.threadAt(time)));
    };
    std::vector<Finding> findings;
    for (const CpuOverload& overload : cpuOverloads(trace, range, isSaturated, blame, stop)) {
        // With most CPUs to spare, the scheduler was only slow to spread the load, unless it goes on and on.
        if (overload.isMinor && longestOf(overload.stretches).length() < range.length() / 4)
            continue;
        const std::vector<Culprit> culprits = overload.suspects.chief();
        findings.push_back(factOf(overload.cpus, Cause::CpuContention, culprits, overload.stretches,
                                  (culprits.empty() ? "Many programs" : culpritsText(trace, culprits)) + " saturated " +
                                      (overload.areAll && overload.areSeveral ? "all " : "") + overload.cpus,
                                  ", and threads queued to run",
                                  !overload.isConfined
                                      ? "Run less at once, lower the priority of what can wait, or add CPUs."
                                      : "The other CPUs were not saturated: check the threads' affinity and cpusets."));
    }
    return findings;
}

std::vector<Finding> interruptStorms(const Trace& trace, TimeRange range)
{
    const auto isStorm = [](const Cpu&, TimeRange bin, const StateTotals& totals) {
        return (totals[State::Irq] + totals[State::Softirq]) * 2 > bin.length();
    };
    const auto blame = [&](const Cpu& cpu, Time time, Suspects& suspects) {
        const std::optional<Interval> now = cpu.states.at(time);
        if (now && (now->state() == State::Irq || now->state() == State::Softirq))
            suspects.add({trace.name(trace.activity(now->label).name)});
    };
    std::vector<Finding> findings;
    for (const CpuOverload& overload : cpuOverloads(trace, range, isStorm, blame)) {
        const std::vector<Culprit> culprits = overload.suspects.chief();
        findings.push_back(
            factOf(overload.cpus, Cause::Interrupts, culprits, overload.stretches,
                   "Interrupts took more than half of " + overload.cpus,
                   culprits.empty() ? QString() : ", most of all " + culpritsText(trace, culprits),
                   "Spread the interrupts over more CPUs, coalesce them, or keep urgent threads on other CPUs."));
    }
    return findings;
}

std::vector<Finding> fullDiskQueues(const Trace& trace, TimeRange range)
{
    // Depth alone says little, since some disks serve hundreds at once. What they have not yet taken does.
    constexpr int fewestQueued = 2;
    const Bins bins(range);
    std::vector<Finding> findings;
    for (std::size_t i = 0; i < trace.io.disks.size(); ++i) {
        const auto disk = static_cast<DiskId>(i);
        const std::vector<Duration> queued = queuedTimes(trace.io.disk(disk), bins, range);
        const std::vector<TimeRange> stretches =
            bins.stretchesWhere([&](std::size_t bin) { return queued[bin] >= fewestQueued * bins[bin].length(); });
        if (stretches.empty())
            continue;
        std::vector<Culprit> culprits;
        const std::vector<QueueShare> shares = queueShares(trace, disk, longestOf(stretches));
        if (!shares.empty() && shares.front().share > 0.5 && isThread(shares.front().thread)) {
            const ThreadId asker = shares.front().thread;
            culprits.push_back(isKernelHelper(trace, asker) ? Culprit{"the kernel's write-back"}
                                                            : culpritOf(trace, asker));
        }
        const QString name = diskName(trace, disk);
        findings.push_back(
            factOf(name, Cause::Disk, culprits, stretches, "The queue of " + name + " was full",
                   culprits.empty() ? QString()
                                    : (stretches.size() > 1 ? ", at worst" : ",") +
                                          (" mostly with requests of " + culpritsText(trace, culprits)),
                   "If anything urgent shares the disk, limit the bulk work with ionice or io.max, or move it."));
    }
    return findings;
}

std::vector<Finding> forkStorms(const Trace& trace, TimeRange range)
{
    constexpr Duration slowestPace = 1ms;
    constexpr std::ptrdiff_t fewestForks = 500;
    std::map<std::pair<HostId, QString>, std::vector<std::pair<Time, ThreadId>>> forksByName;
    for (const Thread& thread : trace.threads) {
        if (thread.marks.empty() || !range.contains(thread.marks[0].time))
            continue;
        const SchedMark& first = thread.marks[0];
        const std::optional<Interval> wait = thread.states.at(first.time);
        if (first.kind == SchedMark::Kind::Wake && first.waker == Waker::Thread && isThread(first.wakerThread()) &&
            wait && trace.activity(wait->label).reason == Reason::Forked)
            forksByName[{thread.host, trace.thread(first.wakerThread()).name}].emplace_back(first.time,
                                                                                            first.wakerThread());
    }
    std::vector<Finding> findings;
    for (auto& [forker, forks] : forksByName) {
        std::ranges::sort(forks);
        std::vector<TimeRange> stretches;
        for (auto last = forks.begin() + std::min(fewestForks - 1, std::ssize(forks)); last != forks.end(); ++last) {
            if (const TimeRange window{(last - (fewestForks - 1))->first, last->first + 1ns};
                window.length() <= fewestForks * slowestPace)
                appendJoined(stretches, window);
        }
        if (stretches.empty())
            continue;
        const TimeRange worst = longestOf(stretches);
        const auto inWorst = [&](const auto& fork) { return worst.contains(fork.first); };
        const std::vector culprits{culpritOf(trace, std::ranges::find_if(forks, inWorst)->second)};
        findings.push_back(factOf(
            forker.second, Cause::OwnWork, culprits, stretches, culpritsText(trace, culprits) + " forked in a storm",
            ", in which it started " + formatCount(std::ranges::count_if(forks, inWorst)) + " processes or threads",
            "Keep a pool of workers, or give each more to do."));
    }
    return findings;
}

std::vector<Finding> recordingGaps(const Trace& trace, TimeRange range)
{
    std::vector<TimeRange> losses;
    QString remedy;
    for (const Diagnostic& diagnostic : trace.diagnostics) {
        const std::vector<TimeRange> places = diagnostic.placesIn(range);
        if (diagnostic.kind == Diagnostic::Kind::Lost && !places.empty()) {
            losses.insert(losses.end(), places.begin(), places.end());
            remedy = diagnostic.remedy.isEmpty() ? remedy : diagnostic.remedy;
        }
    }
    if (losses.empty() || trace.lostEvents == 0)
        return {};
    Finding finding = factOf("the recording", Cause::Unknown, {}, {longestOf(losses)}, {}, {},
                             remedy.isEmpty() ? "Record with larger buffers, or fewer events."
                                              : "Record with larger buffers: " + remedy);
    finding.sentence = (trace.countsLostEvents ? "The tracer lost " : "The tracer lost at least ") +
                       counted(trace.lostEvents, "event") + " of this recording, so a stall in the gaps is not seen.";
    finding.worst.sentence = finding.sentence;
    finding.lost = 0ns;
    return {finding};
}

} // namespace stallview::analysis
