#include "core/perf/ordered_records.h"

namespace stallview::perf {
namespace {

/// Twice the most CPUs.
constexpr std::size_t mostOpenBlocks = 16'384;

std::pair<Duration, std::int64_t> placeInOrder(const PerfRecord& record, std::int64_t position)
{
    return {record.time, record.isBackward() ? -position : position};
}

} // namespace

const PerfRecord* OrderedRecords::next()
{
    if (m_current && !m_current->waiting.empty())
        enqueue(std::move(m_current));
    for (; m_nextBlock < m_file.blocks.size() && !m_failure; ++m_nextBlock) {
        const RecordBlock& block = m_file.blocks[m_nextBlock];
        // The process list has no times, and its blocks are in order already.
        if (!m_queue.empty() && (m_queue.front().place.first < block.earliest || m_queue.front().place.first == 0ns))
            break;
        if (block.latest >= m_from)
            open(block);
    }
    if (m_queue.empty() || m_failure)
        return nullptr;
    std::ranges::pop_heap(m_queue, std::greater(), &Queued::place);
    m_current = std::move(m_queue.back().block);
    m_queue.pop_back();
    const PerfRecord* const record = m_current->waiting.back();
    m_current->waiting.pop_back();
    return record;
}

void OrderedRecords::enqueue(std::unique_ptr<OpenBlock> block)
{
    const auto place = placeInOrder(*block->waiting.back(), block->number);
    m_queue.push_back({place, std::move(block)});
    std::ranges::push_heap(m_queue, std::greater(), &Queued::place);
}

void OrderedRecords::open(const RecordBlock& block)
{
    auto opened = std::make_unique<OpenBlock>();
    opened->number = block.number;
    block.stream->read(block.offset, block.size, opened->bytes);
    opened->records.reserve(block.size / 80);
    bool isAsBefore = opened->bytes.size() == block.size;
    for (std::string_view rest = opened->bytes; !rest.empty() && isAsBefore;) {
        ByteCursor in = m_file.header.cursor(rest);
        const RecordHead head = readRecordHead(in);
        isAsBefore = head.isPlausible() && head.size <= rest.size();
        if (isAsBefore && head.isKernels())
            isAsBefore = parseRecord(m_file.header, rest.substr(0, head.size), opened->records.emplace_back()) &&
                         opened->records.back().time >= block.earliest;
        rest.remove_prefix(std::min<std::size_t>(head.size, rest.size()));
    }
    if (!isAsBefore || opened->records.empty())
        m_failure = Error{"has changed while it was being read. Open it again."};
    else if (m_queue.size() == mostOpenBlocks)
        m_failure = Error{"has its records too far out of time order: over 1 GiB of them span one moment."};
    if (m_failure)
        return;

    opened->waiting.reserve(opened->records.size());
    for (std::size_t i = opened->records.size(); i-- > 0;)
        opened->waiting.push_back(&opened->records[i]);
    const auto placeOf = [first = opened->records.data()](const PerfRecord* record) {
        return placeInOrder(*record, record - first);
    };
    if (!std::ranges::is_sorted(opened->waiting, std::greater(), placeOf))
        std::ranges::stable_sort(opened->waiting, std::greater(), placeOf);
    enqueue(std::move(opened));
}

} // namespace stallview::perf
