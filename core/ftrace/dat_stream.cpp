#include "core/ftrace/dat_stream.h"

#include "core/ftrace/libtracecmd.h"

namespace stallview::ftrace {

using tracepoints::Loss;

std::uint64_t DatStream::pageSize() const
{
    return tracecmd_page_size(m_input);
}

std::optional<Loss> DatStream::seek(Time from)
{
    tracecmd_free_record(std::exchange(m_record, nullptr));
    m_time = {};
    const off_t size = tracecmd_get_cpu_file_size(m_input, m_cpu);
    tep_record* first = size > 0 ? tracecmd_read_cpu_first(m_input, m_cpu) : nullptr;
    if (!first)
        return size > off_t(pageSize()) ? arriveAt(nullptr, true) : std::nullopt;
    m_end = first->offset - first->offset % pageSize() + size;
    tracecmd_free_record(first);
    if (tep_record* last = tracecmd_read_at(m_input, m_end - pageSize(), nullptr)) {
        m_lastPageTime = last->ts;
        tracecmd_free_record(last);
    }
    first = tracecmd_read_cpu_first(m_input, m_cpu);
    if (first && from > Time() && first->ts < std::uint64_t(toNs(from))) {
        tracecmd_free_record(first);
        tracecmd_set_cpu_to_timestamp(m_input, m_cpu, toNs(from));
        first = tracecmd_read_data(m_input, m_cpu);
    }
    return arriveAt(first, false);
}

std::optional<Loss> DatStream::advance(bool isRecordDamaged)
{
    const std::uint64_t offset = m_record->offset;
    tracecmd_free_record(m_record);
    tep_record* next = tracecmd_read_data(m_input, m_cpu);
    if (next && next->offset > offset)
        return arriveAt(next, isRecordDamaged);
    // Damage can make the library go round in circles.
    tracecmd_free_record(std::exchange(next, nullptr));

    // The library ends a stream at a bad page. The last page may simply hold no events.
    constexpr int mostTries = 256;
    const std::uint64_t afterNext = offset - offset % pageSize() + 2 * pageSize();
    for (int tries = 0; !next && tries < mostTries && afterNext + tries * pageSize() < m_end; ++tries)
        next = tracecmd_read_at(m_input, afterNext + tries * pageSize(), nullptr);
    if (next && (next->cpu != m_cpu || next->offset <= offset))
        tracecmd_free_record(std::exchange(next, nullptr));
    return arriveAt(next, isRecordDamaged || afterNext < m_end);
}

void DatStream::letGo()
{
    m_resumeAt = m_record ? std::optional<std::uint64_t>(m_record->offset) : std::nullopt;
    tracecmd_free_record(std::exchange(m_record, nullptr));
}

bool DatStream::resumeIn(tracecmd_input* input)
{
    m_input = input;
    m_record = input && m_resumeAt ? tracecmd_read_at(input, *m_resumeAt, nullptr) : nullptr;
    return input && (!m_resumeAt || (m_record && m_record->offset == m_resumeAt));
}

std::optional<Loss> DatStream::arriveAt(tep_record* record, bool followsDamage)
{
    const Time before = m_time;
    const auto latest = std::uint64_t(toNs(tracepoints::latestTime));
    const long long missed = record ? record->missed_events : 0;
    // Only damage takes a CPU's time back, or far ahead of a later page's.
    const auto isOutOfOrder = [&, ns = std::uint64_t(toNs(before))] {
        const bool isAhead = record->offset < m_end - pageSize() && record->ts > ns + 1'000'000'000 &&
                             record->ts > m_lastPageTime.value_or(latest);
        return isAhead || record->ts >= latest || record->ts + 1'000'000 < ns;
    };
    while (record && isOutOfOrder()) {
        followsDamage = true;
        tracecmd_free_record(record);
        record = tracecmd_read_data(m_input, m_cpu);
    }
    m_record = record;
    if (record)
        m_time = timeFromNs(std::int64_t(record->ts));
    if (!followsDamage && missed == 0)
        return std::nullopt;
    using enum Loss::Cause;
    return Loss{followsDamage      ? Unreadable
                : before == Time() ? Overwritten
                                   : Dropped,
                m_cpu,
                {before, record ? m_time : tracepoints::latestTime},
                std::uint64_t(followsDamage ? 0 : std::max(missed, 0LL))};
}

} // namespace stallview::ftrace
