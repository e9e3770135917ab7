#pragma once

#include "core/ctf/stream_merge.h"
#include "core/source/read_ahead.h"

namespace stallview::ctf {

/// The events of a recording, one by one. The workers are served and their streams merged on a thread of its own,
/// which leaves the caller's thread to the states.
class EventMerger {
public:
    /// Decodes the packets that overlap the range, so events on either side of it come too.
    EventMerger(const Recording& recording, TimeRange range, const DecodeOptions& options, const std::stop_token& stop);
    EventMerger(const EventMerger&) = delete;
    EventMerger& operator=(const EventMerger&) = delete;
    ~EventMerger() { finish(); }

    /// Null at the end, on an error and after a stop. It lasts until the next call.
    const MergedEvent* next() { return m_next != m_end || takeBlock() ? m_next++ : nullptr; }

    /// Whether a gap that has not been taken begins before the time, which is that of the event just returned.
    bool hasGapBefore(Time time) const { return m_firstGapAt < time; }
    Gap takeGap();

    const std::vector<StreamRange>& streams() const { return m_merge.streams(); }
    /// From 0 to 1.
    double progress() const { return m_progress; }
    /// Ends the merge where it is, and gives what it has met.
    const StreamMerge& finish();

private:
    bool takeBlock();

    std::stop_source m_stop;
    std::stop_callback<std::function<void()>> m_onCallersStop;
    StreamMerge m_merge;
    source::ReadAhead<MergedBlock> m_blocks;
    const MergedEvent* m_next = nullptr;
    const MergedEvent* m_end = nullptr;
    std::multimap<Time, Gap> m_gaps;
    Time m_firstGapAt = Time::max();
    double m_progress = 0;
};

} // namespace stallview::ctf
