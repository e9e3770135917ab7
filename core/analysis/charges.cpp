#include "core/analysis/charges.h"

#include "core/analysis/cpu_waits.h"
#include "core/analysis/memory_waits.h"

namespace stallview::analysis {
namespace {

Charge chargeOfWait(ThreadId thread, const CpuWait& wait)
{
    if (wait.movedUnseen)
        return {.thread = thread, .movedUnseen = true};
    if (wait.isThrottled)
        return {Spent::Throttled, thread};
    if (wait.interrupt != NameId::None)
        return {.spent = Spent::Interrupts, .thread = thread, .name = wait.interrupt};
    if (isThread(wait.holder))
        return {Spent::Contention, thread, wait.holder};
    return {wait.holder == ThreadId::Idle ? Spent::Waking : Spent::Unknown, thread};
}

Charge chargeOf(const Trace& trace, const PathSegment& segment)
{
    const NameId name = trace.activity(segment.label).name;
    if (segment.state() == State::Irq || segment.state() == State::Softirq)
        return {.spent = Spent::Interrupts, .thread = segment.thread, .name = name};
    if (isOnCpu(segment.state()))
        return {Spent::Work, segment.thread};
    if (segment.state() != State::Blocked || !trace.recordedFor(segment.thread).wakeups)
        return {Spent::Unknown, segment.thread};
    if (waitsForMemory(trace, segment.thread, segment.range.begin))
        return {Spent::Memory, segment.thread};
    const Waker waker = segment.wake ? segment.wake->waker : Waker::Unknown;
    const ThreadId other = waker == Waker::Thread ? segment.wake->wakerThread() : ThreadId::Unknown;
    return {Spent::Blocked, segment.thread, other, name, segment.file, waker};
}

/// A thread that needs pages may have to free them itself, on its CPU.
void visitWorkAndReclaim(const Trace& trace, const PathSegment& segment,
                         const std::function<void(const ChargedStretch&)>& visit)
{
    Time from = segment.range.begin;
    const auto visitUntil = [&](Time until, Spent spent) {
        if (until > from)
            visit({{std::exchange(from, until), until}, {spent, segment.thread}});
    };
    for (const MemoryWait& stall : memoryStalls(trace, segment.thread, segment.range)) {
        visitUntil(stall.range.begin, Spent::Work);
        visitUntil(std::min(stall.range.end, segment.range.end), Spent::Memory);
    }
    visitUntil(segment.range.end, Spent::Work);
}

} // namespace

void forEachCharge(const Trace& trace, const PathSegment& segment,
                   const std::function<void(const ChargedStretch&)>& visit)
{
    if (segment.range.empty())
        return;
    const bool works = segment.state() == State::Running || segment.state() == State::Syscall;
    if (works && trace.memory.hasStalls)
        return visitWorkAndReclaim(trace, segment, visit);
    if (segment.state() != State::WaitCpu)
        return visit({segment.range, chargeOf(trace, segment)});
    for (const CpuWait& wait : cpuWaits(trace, segment))
        visit({wait.range, chargeOfWait(segment.thread, wait), wait.cpu});
}

ChargeShares accountFor(const Trace& trace, ThreadId thread, TimeRange range)
{
    ChargeShares account;
    trace.thread(thread).states.forEach(range, [&](const Interval& interval) {
        forEachCharge(trace, segmentOf(trace, thread, interval, range), [&](const ChargedStretch& stretch) {
            account[stretch.charge] += toSeconds(stretch.range.length()) / toSeconds(range.length());
        });
        return true;
    });
    return account;
}

std::map<ThreadId, ThreadId> groupHolders(const Trace& trace, const std::map<ThreadId, double>& shareByHolder,
                                          const std::function<bool(ThreadId)>& isVictimsOwn)
{
    std::map<ThreadId, ThreadId> groups;
    std::map<Tid, ThreadId> byPid;
    std::map<QString, ThreadId> byName;
    for (const auto& [holder, share] : largestFirst(shareByHolder)) {
        const Tid pid = trace.thread(holder).pid;
        const ThreadId first = pid == Tid::Unknown ? holder : byPid.try_emplace(pid, holder).first->second;
        groups[holder] =
            isVictimsOwn(holder) ? holder : byName.try_emplace(trace.thread(first).name, first).first->second;
    }
    return groups;
}

} // namespace stallview::analysis
