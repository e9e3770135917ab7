#include "core/perf/loss_finder.h"

#include "core/kernel/event.h"

namespace stallview::perf {

LossFinder::Ring& LossFinder::ringOf(int cpu)
{
    const std::size_t position = cpu >= 0 && cpu < kernel::maxCpus ? std::size_t(cpu) + 1 : 0;
    if (position >= m_rings.size())
        m_rings.resize(position + 1);
    return m_rings[position];
}

[[gnu::flatten]] void LossFinder::add(const PerfHeader& header, const PerfRecord& record)
{
    using enum tracepoints::Loss::Cause;
    constexpr unsigned droppedByFilter = 1U << 15U;
    ByteCursor fields = header.cursor(record.data);
    // No count can be that large, and sums of these do not overflow.
    const auto count = [&] { return std::min<std::uint64_t>(fields.u64(), std::uint64_t{1} << 36U); };
    if (record.head.type == PERF_RECORD_LOST_SAMPLES && (record.head.misc & droppedByFilter) == 0)
        (record.time != 0ns ? m_lostSamples : ringOf(record.counter ? record.counter->cpu : -1).lostByTotals) +=
            count();
    if (record.time == 0ns)
        return;

    Ring& ring = ringOf(record.cpu);
    const int cpu = int(&ring - m_rings.data()) - 1;
    if (ring.holes != m_holes && record.isEvent()) [[unlikely]] {
        // With no record before the hole, it may hide all that came earlier or, in a backward ring, later.
        const Duration other = ring.last == 0ns && record.isBackward() ? Duration::max() : ring.last;
        m_losses.push_back({Unreadable, cpu, std::min(other, record.time), std::max(other, record.time)});
        ring.holes = m_holes;
    }
    if (ring.awaitingBegin && record.time < ring.awaitingBegin->before) [[unlikely]] {
        ring.awaitingBegin->after = record.time;
        m_losses.push_back(*std::exchange(ring.awaitingBegin, std::nullopt));
    }
    if (record.head.type == PERF_RECORD_LOST) [[unlikely]] {
        fields.u64();
        const RecordLoss loss{Dropped, cpu, std::min(ring.last, record.time), record.time, count()};
        ring.lostByNotices += loss.count;
        if (record.isBackward())
            ring.awaitingBegin = loss;
        else
            m_losses.push_back(loss);
    }
    // The records that tell of processes may have a ring of their own, which is not overwritten.
    if (!record.isEvent())
        return;
    ring.hasSamples = true;
    ring.isBackward |= record.isBackward();
    ring.last = record.time;
    ring.earliest = std::min(ring.earliest, record.time);
    ring.latest = std::max(ring.latest, record.time);
}

void LossFinder::noteHole()
{
    ++m_holes;
}

void LossFinder::finish(PerfFile& file)
{
    using enum tracepoints::Loss::Cause;
    // A hole may hide all the records of a CPU.
    for (const auto& [id, counter] : file.header.counters)
        ringOf(counter.cpu);
    const bool knowsCpusOfTotals = m_rings.size() > 1 && m_rings.front().lostByTotals == 0;
    std::uint64_t byNotices = 0;
    for (std::size_t i = 0; i < m_rings.size(); ++i) {
        const Ring& ring = m_rings[i];
        const int cpu = int(i) - 1;
        byNotices += ring.lostByNotices;

        if (ring.hasSamples && cpu >= 0)
            file.cpus[cpu] = ring.latest;
        if (!ring.hasSamples && cpu < 0)
            continue;
        if (ring.isBackward)
            m_losses.push_back({ring.holes == m_holes ? Overwritten : Unreadable, cpu, 0ns, ring.earliest});
        else if (ring.holes != m_holes)
            m_losses.push_back({Unreadable, cpu, ring.latest});
        // A notice is written with the next record that fits, so a loss at the very end has none.
        else if (knowsCpusOfTotals && ring.lostByTotals > ring.lostByNotices)
            m_losses.push_back({Dropped, cpu, ring.latest, Duration::max(), ring.lostByTotals - ring.lostByNotices});
    }
    // Of these, neither the time nor the CPU is known.
    const std::uint64_t byTotals = m_rings.empty() ? 0 : m_rings.front().lostByTotals;
    if (const std::uint64_t others = m_lostSamples + std::max(byTotals, byNotices) - byNotices; others > 0)
        m_losses.push_back({Dropped, -1, 0ns, 0ns, others});
    file.losses = std::move(m_losses);
}

} // namespace stallview::perf
