#include "core/analysis/latency.h"

#include "core/model/unnamed_call.h"

#include <memory>

namespace stallview::analysis {
namespace {

/// Gives the subject under which a case is totalled. LTTng has one event for all the calls that it has no name for,
/// and they are totalled as one, as in its other viewers. Each case keeps the call's number.
class TotalledSubjects {
public:
    TotalledSubjects(const Trace& trace, LatencyKind kind)
    {
        const auto isUnknown = [](const EventCount& each) { return each.name.endsWith("_unknown"); };
        if (kind == LatencyKind::Syscall && std::ranges::any_of(trace.eventCounts, isUnknown)) {
            for (const QString& name : trace.names)
                m_isUnnamed.push_back(isUnnamedCall(name));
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

} // namespace

Latencies latencies(const Trace& trace, LatencyKind kind, TimeRange range, std::size_t worstCases,
                    const LatencyFilter& filter, const std::stop_token& stop)
{
    // By subject.
    std::vector<std::unique_ptr<LatencyTally>> tallies;
    const TotalledSubjects subjects(trace, kind);
    LatencyScatter scatter(range);
    const auto count = [&](const LatencyCase& one) {
        const std::size_t subject = subjects.of(one);
        if (subject >= tallies.size())
            tallies.resize(subject + 1);
        if (!tallies[subject])
            tallies[subject] = std::make_unique<LatencyTally>(worstCases);
        tallies[subject]->add(one);
        scatter.add(one);
    };
    forEachLatency(trace, kind, range, count, filter, stop);

    Latencies result{kind};
    if (stop.stop_requested())
        return result;
    LatencyTally whole(worstCases);
    for (std::uint32_t subject = 0; subject < tallies.size(); ++subject) {
        if (!tallies[subject])
            continue;
        result.bySubject.push_back(tallies[subject]->finish(&whole));
        result.bySubject.back().subject = subject;
    }
    result.all = whole.finish();
    result.scatter = scatter.take();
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
    LatencyScatter scatter(range);
    const auto offer = [&](const LatencyCase& one) {
        if (subjects.of(one) == subject)
            scatter.add(one);
    };
    forEachLatency(trace, kind, range, offer, filter, stop);
    return scatter.take();
}

} // namespace stallview::analysis
