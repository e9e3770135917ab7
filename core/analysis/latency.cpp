#include "core/analysis/latency.h"

#include "core/analysis/exact_ranks.h"
#include "core/analysis/length_bins.h"
#include "core/analysis/longest.h"

#include <memory>

namespace stallview {
namespace {

LatencyBin emptyBinFor(Duration length)
{
    const std::span<const Duration> edges = lengthBinEdges();
    const auto to = std::upper_bound(edges.begin(), edges.end() - 1, length);
    return {*(to - 1), *to};
}

/// By NameId. LTTng has one event for all the calls that it has no name for, and they are totalled as one, as in
/// its other viewers. Each case keeps the call's number.
std::vector<bool> unnamedSyscalls(const Trace& trace)
{
    std::vector<bool> isUnnamed;
    if (std::ranges::any_of(trace.eventCounts, [](const EventCount& each) { return each.name.endsWith("_unknown"); })) {
        for (const QString& name : trace.names)
            isUnnamed.push_back(name.startsWith("syscall "));
    }
    return isUnnamed;
}

class LatencyTally {
public:
    explicit LatencyTally(std::size_t worstCases) : m_worst(worstCases) {}

    void add(const LatencyCase& one)
    {
        m_sofar.total += one.range.length();
        m_ranks.add(one.range.length());
        m_worst.offer(one);
        addToBin(one, 1);
    }

    /// Also adds everything to `whole`, if there is one. The tally is spent afterwards.
    LatencyStatistics finish(LatencyTally* whole)
    {
        LatencyStatistics result = std::move(m_sofar);
        result.worst = m_worst.take();
        if (result.count == 0)
            return result;
        const auto percentile = [&](int percent) { return m_ranks.at((result.count * percent + 99) / 100 - 1); };
        result.min = m_ranks.at(0);
        result.p50 = percentile(50);
        result.p90 = percentile(90);
        result.p99 = percentile(99);
        result.max = result.histogram.back().worst.range.length();
        if (whole) {
            whole->m_sofar.total += result.total;
            whole->m_ranks.add(m_ranks);
            for (const LatencyCase& one : result.worst)
                whole->m_worst.offer(one);
            for (const LatencyBin& bin : result.histogram)
                whole->addToBin(bin.worst, bin.count);
        }
        m_ranks = {};
        return result;
    }

private:
    void addToBin(const LatencyCase& worst, std::int64_t count)
    {
        const Duration length = worst.range.length();
        // Cases crowd into a few bins, so the search starts at that of the case before.
        std::vector<LatencyBin>& bins = m_sofar.histogram;
        auto bin = bins.begin() + m_lastBin;
        while (bin != bins.begin() && length < (bin - 1)->to)
            --bin;
        while (bin != bins.end() && length >= bin->to)
            ++bin;
        if (bin == bins.end() || length < bin->from)
            bin = bins.insert(bin, emptyBinFor(length));
        m_lastBin = bin - bins.begin();
        if (bin->count == 0 || length > bin->worst.range.length())
            bin->worst = worst;
        bin->count += count;
        m_sofar.count += count;
    }

    LatencyStatistics m_sofar;
    std::ptrdiff_t m_lastBin = 0;
    ExactRanks m_ranks;
    Longest<LatencyCase> m_worst;
};

} // namespace

Latencies latencies(const Trace& trace, LatencyKind kind, TimeRange range, std::size_t worstCases,
                    const std::stop_token& stop)
{
    // By subject.
    std::vector<std::unique_ptr<LatencyTally>> tallies;
    const std::vector<bool> isUnnamed = kind == LatencyKind::Syscall ? unnamedSyscalls(trace) : std::vector<bool>();
    const auto count = [&](const LatencyCase& one) {
        const bool hasName = one.subject >= isUnnamed.size() || !isUnnamed[one.subject];
        const std::size_t subject = hasName ? one.subject : indexOf(NameId::None);
        if (subject >= tallies.size())
            tallies.resize(subject + 1);
        if (!tallies[subject])
            tallies[subject] = std::make_unique<LatencyTally>(worstCases);
        tallies[subject]->add(one);
    };
    forEachLatency(trace, kind, range, count, stop);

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
    result.all = whole.finish(nullptr);
    std::ranges::sort(result.bySubject, {},
                      [](const LatencyStatistics& each) { return std::pair(-each.max, each.subject); });
    return result;
}

} // namespace stallview
