#include "core/ctf/event_merger.h"

namespace stallview::ctf {

EventMerger::EventMerger(const Recording& recording, TimeRange range, const DecodeOptions& options,
                         const std::stop_token& stop)
    : m_onCallersStop(stop, [this] { m_stop.request_stop(); }), m_merge(recording, range, options, m_stop.get_token()),
      m_blocks([this](const auto& nextToFill) {
          for (MergedBlock* block = nextToFill(); block && m_merge.fill(*block);)
              block = nextToFill();
      })
{
}

bool EventMerger::takeBlock()
{
    while (m_next == m_end) {
        const MergedBlock* const block = m_stop.stop_requested() ? nullptr : m_blocks.next();
        if (!block)
            return false;
        m_next = block->events.data();
        m_end = m_next + block->count;
        m_progress = block->progress;
        for (const Gap& gap : block->gaps) {
            m_gaps.emplace(gap.range.begin, gap);
            m_firstGapAt = m_gaps.begin()->first;
        }
    }
    return true;
}

Gap EventMerger::takeGap()
{
    const Gap gap = m_gaps.extract(m_gaps.begin()).mapped();
    m_firstGapAt = m_gaps.empty() ? Time::max() : m_gaps.begin()->first;
    return gap;
}

const StreamMerge& EventMerger::finish()
{
    m_stop.request_stop();
    m_blocks.close();
    return m_merge;
}

} // namespace stallview::ctf
