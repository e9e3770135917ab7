#include "core/analysis/latency.h"

#include "core/analysis/in_parallel.h"
#include "core/analysis/kernel_facts.h"
#include "core/analysis/longest.h"

#include <memory>
#include <tuple>

namespace stallview::analysis {
namespace {

/// Gives the subject under which a case is totalled. LTTng has one event for all the calls that it has no name for,
/// and they are totalled as one, as in its other viewers. Each case keeps the call's number.
class TotalledSubjects {
public:
    TotalledSubjects(const Trace& trace, LatencyKind kind)
    {
        if (kind == LatencyKind::Syscall && hasEventEndingIn(trace, u"_unknown")) {
            m_isUnnamed.resize(trace.names.size());
            for (const NameId call : trace.numberedCalls)
                m_isUnnamed[indexOf(call)] = true;
        }
    }

    std::uint32_t of(const LatencyCase& one) const
    {
        return one.subject < m_isUnnamed.size() && m_isUnnamed[one.subject] ? valueOf(NameId::None) : one.subject;
    }

private:
    /// By NameId.
    std::vector<bool> m_isUnnamed;
};

std::size_t scanParts()
{
    // Each part has its own tallies, which take memory.
    return static_cast<std::size_t>(std::min(QThread::idealThreadCount(), 16));
}

struct ByPlace {
    bool operator()(const LatencyCase& left, const LatencyCase& right) const
    {
        return std::tie(left.thread, left.cpu, left.lane, left.level, left.subject) <
               std::tie(right.thread, right.cpu, right.lane, right.level, right.subject);
    }
};

/// Picks the ShownCases of one part of a scan.
struct CasePicker {
    Longest<LatencyCase, ByPlace> worst;
    LatencyScatter scatter;

    CasePicker(TimeRange range, std::size_t worstCases) : worst(worstCases), scatter(range) {}

    void offer(const LatencyCase& one)
    {
        worst.offer(one);
        scatter.add(one);
    }
};

/// Their order decides among equally long cases, so that the result does not depend on the number of parts.
ShownCases joinedPicks(std::vector<CasePicker> parts)
{
    CasePicker& all = parts.front();
    for (CasePicker& part : std::span(parts).subspan(1)) {
        all.worst.add(part.worst);
        for (const LatencyCase& one : part.scatter.take())
            all.scatter.add(one);
    }
    return {all.worst.take(), all.scatter.take()};
}

/// By subject.
using Tallies = std::vector<std::unique_ptr<LatencyTally>>;

Tallies joinedTallies(std::vector<Tallies> parts)
{
    Tallies joined;
    for (Tallies& part : parts) {
        joined.resize(std::max(joined.size(), part.size()));
        for (std::size_t subject = 0; subject < part.size(); ++subject) {
            if (!joined[subject])
                joined[subject] = std::move(part[subject]);
            else if (part[subject])
                joined[subject]->add(*part[subject]);
        }
    }
    return joined;
}

LatencyStatistics statisticsOfAll(const Tallies& tallies)
{
    LatencyTally whole;
    for (const std::unique_ptr<LatencyTally>& tally : tallies) {
        if (tally)
            whole.add(*tally);
    }
    return whole.statistics();
}

} // namespace

Latencies latencies(const Trace& trace, LatencyKind kind, TimeRange range, std::size_t worstCases,
                    const LatencyFilter& filter, const std::stop_token& stop)
{
    const TotalledSubjects subjects(trace, kind);
    std::vector<Tallies> parts(scanParts());
    std::vector pickers(parts.size(), CasePicker(range, worstCases));
    forEachInParallel(parts.size(), [&](std::size_t part) {
        Tallies& tallies = parts[part];
        CasePicker& picker = pickers[part];
        const auto count = [&](const LatencyCase& one) {
            const std::size_t subject = subjects.of(one);
            if (subject >= tallies.size())
                tallies.resize(subject + 1);
            if (!tallies[subject])
                tallies[subject] = std::make_unique<LatencyTally>();
            tallies[subject]->add(one);
            picker.offer(one);
        };
        forEachLatency(trace, kind, range, count, filter, stop, {part, parts.size()});
    });

    Latencies result{kind};
    if (stop.stop_requested())
        return result;
    const Tallies tallies = joinedTallies(std::move(parts));
    for (std::uint32_t subject = 0; subject < tallies.size(); ++subject) {
        if (tallies[subject])
            result.bySubject.push_back({subject});
    }
    // The whole takes longest, so it comes first.
    forEachInParallel(result.bySubject.size() + 1, [&](std::size_t i) {
        LatencyStatistics& statistics = i == 0 ? result.all : result.bySubject[i - 1];
        const std::uint32_t subject = statistics.subject;
        statistics = i == 0 ? statisticsOfAll(tallies) : tallies[subject]->statistics();
        statistics.subject = subject;
    });
    ShownCases shown = joinedPicks(std::move(pickers));
    result.worst = std::move(shown.worst);
    result.scatter = std::move(shown.scatter);
    std::ranges::sort(result.bySubject, {},
                      [](const LatencyStatistics& each) { return std::pair(-each.max, each.subject); });
    return result;
}

ShownCases casesOfSubject(const Trace& trace, LatencyKind kind, TimeRange range, std::uint32_t subject,
                          std::size_t worstCases, LatencyFilter filter, const std::stop_token& stop)
{
    if (infoOf(kind).subject == LatencySubject::Thread)
        filter.threads.tid = trace.thread(static_cast<ThreadId>(subject)).tid;
    const TotalledSubjects subjects(trace, kind);
    std::vector pickers(scanParts(), CasePicker(range, worstCases));
    forEachInParallel(pickers.size(), [&](std::size_t part) {
        const auto offer = [&](const LatencyCase& one) {
            if (subjects.of(one) == subject)
                pickers[part].offer(one);
        };
        forEachLatency(trace, kind, range, offer, filter, stop, {part, pickers.size()});
    });
    return joinedPicks(std::move(pickers));
}

} // namespace stallview::analysis
