#include "core/perf/records_ahead.h"

#include <algorithm>
#include <utility>

namespace stallview::perf {

std::span<const PerfRecord> RecordsAhead::next()
{
    Batch spent = std::exchange(m_current, m_filling.valid() ? m_filling.get() : filled({}));
    if (!m_current.records.empty())
        m_filling = std::async(std::launch::async, &RecordsAhead::filled, this, std::move(spent));
    return m_current.records;
}

RecordsAhead::Batch RecordsAhead::filled(Batch batch)
{
    constexpr std::size_t largestBatch = 16'384;
    const std::size_t usualBytes = 64 * m_batchSize;
    batch.records.clear();
    batch.bytes.resize(usualBytes + longestRecord);
    char* end = batch.bytes.data();
    const auto keep = [&](std::string_view& bytes) {
        const char* const begin = std::exchange(end, std::ranges::copy(bytes, end).out);
        bytes = {begin, bytes.size()};
    };
    while (batch.records.size() < m_batchSize && end <= batch.bytes.data() + usualBytes) {
        const PerfRecord* const record = m_records.next();
        if (!record)
            break;
        PerfRecord& copy = batch.records.emplace_back(*record);
        keep(copy.data);
        keep(copy.callChain);
    }
    m_batchSize = std::min(2 * m_batchSize, largestBatch);
    return batch;
}

} // namespace stallview::perf
