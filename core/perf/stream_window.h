#pragma once

#include "core/perf/perf_record.h"
#include "core/perf/record_stream.h"

#include <future>

namespace stallview::perf {

/// Looks at a stream from start to end through a buffer, while another thread reads what comes next.
class StreamWindow {
public:
    StreamWindow(const RecordStream& stream, std::uint64_t end) : m_stream(stream), m_end(end) {}

    /// Enough for any record, unless the stream ends. It lasts until the next call, whose offset must be no less.
    std::string_view from(std::uint64_t offset)
    {
        if (offset >= m_nextOffset) [[unlikely]]
            moveTo(offset);
        const std::size_t skipped = std::min<std::size_t>(offset - m_offset, m_bytes.size());
        return {m_bytes.data() + skipped, m_bytes.size() - skipped};
    }

private:
    void moveTo(std::uint64_t offset)
    {
        constexpr std::uint64_t step = 2 << 20;
        const auto read = [this](std::uint64_t from, std::string bytes) {
            m_stream.read(from, std::min(step + longestRecord, m_end - std::min(m_end, from)), bytes);
            return bytes;
        };
        std::string ahead = m_reading.valid() ? m_reading.get() : std::string();
        const bool isAhead = !ahead.empty() && offset < m_nextOffset + step;
        m_offset = isAhead ? m_nextOffset : offset;
        std::string spare = std::exchange(m_bytes, isAhead ? std::move(ahead) : read(offset, std::move(ahead)));
        m_nextOffset = m_offset + step;
        if (m_nextOffset < m_end)
            m_reading = std::async(std::launch::async, read, m_nextOffset, std::move(spare));
    }

    const RecordStream& m_stream;
    std::uint64_t m_end;
    std::uint64_t m_offset = 0;
    std::uint64_t m_nextOffset = 0;
    std::string m_bytes;
    std::future<std::string> m_reading;
};

} // namespace stallview::perf
