#include "core/analysis/latency.h"

#include "core/analysis/in_parallel.h"
#include "core/analysis/kernel_facts.h"

#include <memory>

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

/// Their order decides among equally long cases, so that the result does not depend on the number of parts.
std::vector<LatencyCase> joinedScatter(std::vector<LatencyScatter> parts)
{
    for (std::size_t part = 1; part < parts.size(); ++part) {
        for (const LatencyCase& one : parts[part].take())
            parts.front().add(one);
    }
    return parts.front().take();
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

} // namespace

Latencies latencies(const Trace& trace, LatencyKind kind, TimeRange range, std::size_t worstCases,
                    const LatencyFilter& filter, const std::stop_token& stop)
{
    const TotalledSubjects subjects(trace, kind);
    std::vector<Tallies> parts(scanParts());
    std::vector scatters(parts.size(), LatencyScatter(range));
    forEachInParallel(parts.size(), [&](std::size_t part) {
        Tallies& tallies = parts[part];
        const auto count = [&](const LatencyCase& one) {
            const std::size_t subject = subjects.of(one);
            if (subject >= tallies.size())
                tallies.resize(subject + 1);
            if (!tallies[subject])
                tallies[subject] = std::make_unique<LatencyTally>(worstCases);
            tallies[subject]->add(one);
            scatters[part].add(one);
        };
        forEachLatency(trace, kind, range, count, filter, stop, {part, parts.size()});
    });

    Latencies result{kind};
    if (stop.stop_requested())
        return result;
    const Tallies tallies = joinedTallies(std::move(parts));
    LatencyTally whole(worstCases);
    for (std::uint32_t subject = 0; subject < tallies.size(); ++subject) {
        if (tallies[subject]) {
            whole.add(*tallies[subject]);
            result.bySubject.push_back({subject});
        }
    }
    // The whole takes longest, so it comes first.
    forEachInParallel(result.bySubject.size() + 1, [&](std::size_t i) {
        LatencyStatistics& statistics = i == 0 ? result.all : result.bySubject[i - 1];
        const std::uint32_t subject = statistics.subject;
        statistics = (i == 0 ? whole : *tallies[subject]).finish();
        statistics.subject = subject;
    });
    result.scatter = joinedScatter(std::move(scatters));
    std::ranges::sort(result.bySubject, {},
                      [](const LatencyStatistics& each) { return std::pair(-each.max, each.subject); });
    return result;
}

std::vector<LatencyCase> latencyScatter(const Trace& trace, LatencyKind kind, TimeRange range, std::uint32_t subject,
                                        LatencyFilter filter, const std::stop_token& stop)
{
    if (infoOf(kind).subject == LatencySubject::Thread)
        filter.threads.tid = trace.thread(static_cast<ThreadId>(subject)).tid;
    const TotalledSubjects subjects(trace, kind);
    std::vector scatters(scanParts(), LatencyScatter(range));
    forEachInParallel(scatters.size(), [&](std::size_t part) {
        const auto offer = [&](const LatencyCase& one) {
            if (subjects.of(one) == subject)
                scatters[part].add(one);
        };
        forEachLatency(trace, kind, range, offer, filter, stop, {part, scatters.size()});
    });
    return joinedScatter(std::move(scatters));
}

} // namespace stallview::analysis
