#include "core/analysis/wait_pieces.h"

#include "core/analysis/lock_holders.h"

namespace stallview::analysis {

std::optional<Interlude> interludeFrom(const Trace& trace, ThreadId thread, Time time,
                                       const std::function<bool(NameId)>& allowsCall)
{
    constexpr int mostIntervals = 200;
    const Track& states = trace.thread(thread).states;
    Interlude interlude;
    std::vector<NameId> calls;
    int intervals = 0;
    states.forEach({time, states.extent().end}, [&](const Interval& interval) {
        if (interval.state() == State::Blocked && interval.range.end > time) {
            interlude.next = segmentOf(trace, thread, interval, interval.range);
            return false;
        }
        if (interval.state() == State::Running)
            interlude.inUserSpace += interval.range.end - std::max(time, interval.range.begin);
        else if (interval.state() == State::Syscall)
            calls.push_back(trace.activity(interval.label).name);
        return interval.state() != State::Unknown && ++intervals < mostIntervals;
    });
    if (interlude.next.range.empty())
        return std::nullopt;
    const NameId waitsIn = trace.activity(interlude.next.label).name;
    interlude.madeOtherCalls =
        std::ranges::any_of(calls, [&](NameId call) { return call != waitsIn && !(allowsCall && allowsCall(call)); });
    return interlude;
}

std::optional<Interlude> interludeAfterPiece(const Trace& trace, const PathSegment& piece)
{
    const NameId call = trace.activity(piece.label).name;
    const std::optional<Interlude> interlude =
        call == NameId::None ? std::nullopt : interludeFrom(trace, piece.thread, piece.range.end);
    if (!interlude || interlude->madeOtherCalls || interlude->inUserSpace > piece.range.length())
        return std::nullopt;
    const PathSegment& next = interlude->next;
    if (trace.activity(next.label).name != call || next.file != piece.file)
        return std::nullopt;
    const LockCall* const before = futexWaitOf(trace, piece);
    const LockCall* const after = futexWaitOf(trace, next);
    const bool isSame = before && after ? isSameFutex(*before, *after) : before == after;
    return isSame ? interlude : std::nullopt;
}

} // namespace stallview::analysis
