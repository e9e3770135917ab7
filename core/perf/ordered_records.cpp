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

OrderedRecords::OrderedRecords(const PerfFile& file, Duration from) : m_header(file.header)
{
    for (const RecordBlock& block : file.blocks) {
        if (block.latest >= from)
            m_blocks.push_back(&block);
    }
}

const PerfRecord* OrderedRecords::next()
{
    for (;;) {
        if (!m_current || m_current->waiting.empty() || m_current->waiting.back()->time >= m_othersFrom)
            turnToEarliest();
        if (!m_current)
            return nullptr;
        const PerfRecord* const record = m_current->waiting.back();
        m_current->waiting.pop_back();
        // On a busy machine, perf now and then writes a stretch of a CPU's buffer twice.
        if (!isRepeatedNext(*record))
            return record;
    }
}

bool OrderedRecords::isRepeatedNext(const PerfRecord& record) const
{
    const auto repeats = [&](const OpenBlock& block) {
        const PerfRecord& other = *block.waiting.back();
        return other.time == record.time && other == record;
    };
    return (!m_current->waiting.empty() && repeats(*m_current)) ||
           (record.time == m_othersFrom && !m_queue.empty() && repeats(*m_queue.front().block));
}

void OrderedRecords::turnToEarliest()
{
    if (m_current && m_current->waiting.empty())
        m_spent.push_back(std::move(m_current));
    else if (m_current)
        enqueue(std::move(m_current));
    const auto queuedFrom = [&] { return m_queue.empty() ? Duration::max() : m_queue.front().place.first; };
    const auto unopenedFrom = [&] {
        return m_nextBlock < m_blocks.size() ? m_blocks[m_nextBlock]->earliest : Duration::max();
    };
    // The process list has no times, and its blocks are in order already.
    while (m_nextBlock < m_blocks.size() && unopenedFrom() <= queuedFrom() && queuedFrom() != 0ns && !m_failure)
        openNextBlock();
    if (m_queue.empty() || m_failure)
        return;
    std::ranges::pop_heap(m_queue, std::greater(), &Queued::place);
    m_current = std::move(m_queue.back().block);
    m_queue.pop_back();
    m_othersFrom = std::min(queuedFrom(), unopenedFrom());
}

void OrderedRecords::enqueue(std::unique_ptr<OpenBlock> block)
{
    const Place place = block->nextPlace();
    m_queue.push_back({place, std::move(block)});
    std::ranges::push_heap(m_queue, std::greater(), &Queued::place);
}

void OrderedRecords::openNextBlock()
{
    std::unique_ptr<OpenBlock> block = m_spent.empty() ? std::make_unique<OpenBlock>() : std::move(m_spent.back());
    if (!m_spent.empty())
        m_spent.pop_back();
    block->parse(m_header, *m_blocks[m_nextBlock++]);
    if (block->waiting.empty())
        m_failure = Error{"has changed while it was being read. Open it again."};
    else if (m_queue.size() == mostOpenBlocks)
        m_failure = Error{"has its records too far out of time order: over 1 GiB of them span one moment."};
    else
        enqueue(std::move(block));
}

OrderedRecords::Place OrderedRecords::OpenBlock::nextPlace() const
{
    return placeInOrder(*waiting.back(), number);
}

void OrderedRecords::OpenBlock::parse(const PerfHeader& header, const RecordBlock& block)
{
    number = block.number;
    block.stream->read(block.offset, block.size, bytes);
    records.resize(block.records);
    std::size_t count = 0;
    for (std::string_view rest = bytes; !rest.empty();) {
        ByteCursor in = header.cursor(rest);
        const RecordHead head = readRecordHead(in);
        if (!head.isPlausible() || head.size > rest.size())
            return;
        if (head.isKernels() &&
            (count == records.size() || !parseRecord(header, {rest.data(), head.size}, records[count]) ||
             records[count++].time < block.earliest))
            return;
        rest.remove_prefix(head.size);
    }
    if (count != records.size())
        return;

    waiting.resize(count);
    for (std::size_t i = 0; i < count; ++i)
        waiting[i] = &records[count - 1 - i];
    const auto isLater = [first = records.data()](const PerfRecord* left, const PerfRecord* right) {
        return left->time != right->time ? left->time > right->time
                                         : placeInOrder(*left, left - first) > placeInOrder(*right, right - first);
    };
    if (!std::is_sorted(waiting.begin(), waiting.end(), isLater))
        std::stable_sort(waiting.begin(), waiting.end(), isLater);
}

} // namespace stallview::perf
