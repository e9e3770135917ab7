#include "core/analysis/hold_ups.h"

#include "core/analysis/disk_queue.h"
#include "core/analysis/helper_turns.h"
#include "core/analysis/kernel_facts.h"
#include "core/analysis/priority.h"
#include "core/analysis/wait_pieces.h"
#include "core/model/jvm.h"

namespace stallview::analysis {
namespace {

/// The system calls whose name tells something of a wait in them.
enum class CallKind : std::uint8_t { None, Other, Sleep, Futex, FileLock, Sync, Write, Socket };

CallKind callKindOf(const Trace& trace, const PathSegment& blocked)
{
    using enum CallKind;
    static const std::pair<const char*, CallKind> prefixes[] = {
        {"futex", Futex},    {"nanosleep", Sleep}, {"clock_nanosleep", Sleep}, {"fcntl", FileLock},
        {"flock", FileLock}, {"fsync", Sync},      {"fdatasync", Sync},        {"sync", Sync},
        {"msync", Sync},     {"write", Write},     {"pwrite", Write},          {"recv", Socket},
        {"send", Socket},    {"connect", Socket}};
    const QString call = trace.name(trace.activity(blocked.label).name);
    for (const auto& [prefix, kind] : prefixes) {
        if (call.startsWith(QLatin1String(prefix)))
            return kind;
    }
    return call.isEmpty() ? None : Other;
}

bool isUninterruptible(const Trace& trace, const PathSegment& blocked)
{
    return trace.activity(blocked.label).reason == Reason::Uninterruptible;
}

const Jvm* jvmStopping(const Trace& trace, ThreadId thread)
{
    for (const std::shared_ptr<const Jvm>& jvm : trace.jvms) {
        const auto own = std::ranges::find(jvm->threads, thread, &JvmThread::kernelThread);
        if (own != jvm->threads.end() && jvm->clock.isPlaced())
            return own->role == JvmRole::VmThread || own->role == JvmRole::GcWorker ? nullptr : jvm.get();
    }
    return nullptr;
}

HoldUp holdUpOf(const ChargedStretch& stretch)
{
    const Charge& charge = stretch.charge;
    switch (charge.spent) {
    case Spent::Work:
        return {.cause = Cause::OwnWork};
    case Spent::Contention:
        return {.cause = Cause::CpuContention, .other = charge.other, .cpu = stretch.cpu};
    case Spent::Throttled:
        return {.cause = Cause::Throttled, .isInferred = true};
    case Spent::Interrupts:
        return {.cause = Cause::Interrupts, .call = charge.name};
    case Spent::Memory:
        return {.cause = Cause::Memory};
    case Spent::Waking:
        return {.unseen = Unseen::IdleExit};
    default:
        return {.unseen = charge.movedUnseen ? Unseen::Migrations : Unseen::Events};
    }
}

/// From when the victim's packet woke the thread that answered, until that sent the answer. The rest is the network's.
PathStay stayOnOtherHost(const Trace& trace, const PathSegment& last, TimeRange wait)
{
    const PacketTransfer* const answer = transferThatEnded(trace, last);
    if (!answer || !isThread(answer->sender))
        return {};
    PathStay stay{answer->sender, {wait.begin, answer->sent}};
    const std::optional<Interval> doing = trace.thread(stay.thread).states.at(wait.begin);
    if (doing && doing->state() == State::Blocked) {
        const PacketTransfer* const question = transferThatEnded(trace, segmentOf(trace, stay.thread, *doing, wait));
        if (question && question->sender == last.thread)
            stay.range.begin = doing->range.end;
    }
    return stay;
}

} // namespace

HoldUpReader::HoldUpReader(const Trace& trace, ThreadId thread)
    : m_trace(trace), m_thread(thread), m_jvm(jvmStopping(trace, thread)), m_seesTimers(seesTimers(trace))
{
}

bool HoldUpReader::read(TimeRange range, std::vector<HoldUp>& into, std::size_t limit)
{
    m_range = range;
    m_into = &into;
    m_limit = limit;
    m_state = {};
    const Thread& thread = m_trace.thread(m_thread);
    const TimeRange seen = thread.hasStates() ? range.clippedTo(thread.states.extent()) : TimeRange();
    if (seen.empty()) {
        add({.unseen = thread.hasStates() ? Unseen::Events : Unseen::Scheduling}, range);
        return true;
    }
    add({.unseen = Unseen::Events}, {range.begin, seen.begin});
    thread.states.forEach(seen, [&](const Interval& interval) {
        readState(interval);
        return into.size() < limit;
    });
    m_state = {};
    add({.unseen = Unseen::Events}, {seen.end, range.end});
    return into.size() < limit;
}

void HoldUpReader::add(HoldUp holdUp, TimeRange range)
{
    holdUp.range = range.clippedTo(m_range);
    holdUp.state = m_state;
    if (!holdUp.range.empty())
        m_into->push_back(holdUp);
}

/// A state is read whole, since what shows its cause may lie outside the range.
void HoldUpReader::readState(const Interval& interval)
{
    m_state = interval;
    const PathSegment whole = segmentOf(m_trace, m_thread, interval, interval.range);
    // A long wait has many parts, and many moments can fall into it.
    if (std::exchange(m_charged, interval) != interval) {
        m_charges.clear();
        forEachCharge(m_trace, whole, [this](const ChargedStretch& stretch) { m_charges.push_back(stretch); });
    }
    const auto first = std::ranges::partition_point(
        m_charges, [this](const ChargedStretch& stretch) { return stretch.range.end <= m_range.begin; });
    for (const ChargedStretch& stretch : std::span(first, m_charges.end())) {
        if (stretch.range.begin >= m_range.end)
            break;
        if (stretch.charge.spent == Spent::Blocked)
            return readBlocked(whole);
        HoldUp holdUp = holdUpOf(stretch);
        if (holdUp.cause == Cause::OwnWork)
            holdUp.call = m_trace.activity(interval.label).name;
        else if (holdUp.cause == Cause::Unknown && interval.state() == State::Blocked)
            holdUp = {.call = m_trace.activity(interval.label).name, .unseen = Unseen::Wakeups};
        add(holdUp, stretch.range);
    }
}

void HoldUpReader::readBlocked(const PathSegment& piece)
{
    if (!m_wait.range.contains(piece.range.begin))
        m_wait = waitFrom(piece);
    HoldUp holdUp = m_wait.holdUp;
    Time from = piece.range.begin;
    if (isHeldByStop(piece)) {
        for (const JvmStop& stop : eventsOverlapping(m_jvm->stops, piece.range)) {
            const TimeRange stopped = stop.range.clippedTo(piece.range);
            add(holdUp, {from, stopped.begin});
            add({.cause = Cause::Gc, .stop = &stop}, stopped);
            from = stopped.end;
        }
    } else if (!m_wait.tenures.empty()) {
        const TimeRange wanted = piece.range.clippedTo(m_range);
        auto tenure = std::ranges::partition_point(
            m_wait.tenures, [&](const LockTenure& each) { return each.range.end <= wanted.begin; });
        for (; tenure != m_wait.tenures.end() && tenure->range.begin < wanted.end; ++tenure) {
            holdUp.other = tenure->holder;
            addAround(holdUp, tenure->range.clippedTo(wanted), tenure->holder);
        }
        return;
    } else {
        if (const TimeRange asked = m_wait.elsewhere.range.clippedTo(piece.range); !asked.empty()) {
            add(holdUp, {from, asked.begin});
            add({.cause = Cause::Peer, .other = m_wait.elsewhere.thread, .call = holdUp.call}, asked);
            from = asked.end;
        }
        for (const PathStay& turn : helperTurnsIn(m_trace, piece)) {
            add(holdUp, {from, turn.range.begin});
            addAround(holdUp, turn.range.clippedTo({from, piece.range.end}), turn.thread);
            from = std::max(from, turn.range.end);
        }
    }
    add(holdUp, {from, piece.range.end});
}

/// Adds the hold-up, but for the times at which the awaited thread is to blame on whoever kept it off its CPU: any
/// for a kernel helper, and one less urgent than the victim for a lock's holder.
void HoldUpReader::addAround(const HoldUp& holdUp, TimeRange range, ThreadId awaited)
{
    range = range.clippedTo(m_range);
    if (range.empty())
        return;
    const bool isLock = holdUp.cause == Cause::Lock;
    const auto isToBlame = [&](ThreadId holder, Time time) {
        if (!isLock)
            return holder != m_thread;
        const std::optional<Priority> own = priorityAt(m_trace, m_thread, time);
        const std::optional<Priority> others = priorityAt(m_trace, holder, time);
        return own && others && *others > *own;
    };
    Time from = range.begin;
    const auto blame = [&](const ChargedStretch& stretch) {
        const TimeRange part = stretch.range.clippedTo(range);
        if (part.empty() || stretch.charge.spent != Spent::Contention || !isToBlame(stretch.charge.other, part.begin))
            return;
        add(holdUp, {from, part.begin});
        add({.cause = isLock ? Cause::PriorityInversion : Cause::CpuContention,
             .other = stretch.charge.other,
             .via = awaited,
             .call = holdUp.call,
             .file = isLock ? holdUp.file : NameId::None,
             .cpu = stretch.cpu,
             .isInferred = isLock && holdUp.isInferred},
            part);
        from = part.end;
    };
    if (isThread(awaited) && m_trace.thread(awaited).hasStates()) {
        // A busy thread's many brief waits are of no account, and would take long to go through.
        constexpr int leastPart = 20;
        const Track& states = m_trace.thread(awaited).states;
        if (states.totals(range)[State::WaitCpu] * leastPart >= range.length()) {
            states.forEach(range, [&](const Interval& interval) {
                if (interval.state() == State::WaitCpu)
                    forEachCharge(m_trace, {interval.range, awaited, interval.label}, blame);
                return m_into->size() < m_limit;
            });
        }
    }
    add(holdUp, {from, range.end});
}

/// A thread that sleeps through a stop for its own reasons is not held by it.
bool HoldUpReader::isHeldByStop(const PathSegment& piece) const
{
    if (!m_jvm || isUninterruptible(m_trace, piece))
        return false;
    const std::span<const JvmStop> stops = eventsOverlapping(m_jvm->stops, piece.range);
    if (stops.empty())
        return false;
    if (const CallKind call = callKindOf(m_trace, piece); call != CallKind::Futex && call != CallKind::None)
        return false;
    if (piece.wake && piece.wake->waker == Waker::Thread) {
        const auto waker = std::ranges::find(m_jvm->threads, piece.wake->wakerThread(), &JvmThread::kernelThread);
        if (waker != m_jvm->threads.end() && waker->role == JvmRole::VmThread)
            return true;
    }
    const TimeRange stop = stops.back().range;
    const Duration slack = m_jvm->clock.uncertainty.value_or(0ns) + stop.length() / 10;
    return piece.range.begin >= stop.begin - slack && std::chrono::abs(piece.range.end - stop.end) <= slack;
}

/// An interrupt that was not recorded looks like the thread under it.
Waker HoldUpReader::trustedWaker(const PathSegment& blocked) const
{
    if (!blocked.wake || blocked.wake->waker != Waker::Thread)
        return blocked.wake ? blocked.wake->waker : Waker::Unknown;
    const ThreadId waker = blocked.wake->wakerThread();
    if (!isThread(waker) || waker == m_thread)
        return Waker::Unknown;
    if (m_seesTimers || isKernelHelper(m_trace, waker))
        return Waker::Thread;
    const std::optional<Interval> doing = m_trace.thread(waker).states.at(blocked.wake->time - 1ns);
    const bool isInKernel = doing && doing->state() != State::Running;
    const bool callsAreUnseen = !m_trace.recordedFor(waker).syscalls;
    return isInKernel || (callsAreUnseen && areOfOneProcess(m_trace, waker, m_thread)) ? Waker::Thread : Waker::Unknown;
}

HoldUpReader::Wait HoldUpReader::waitFrom(const PathSegment& first) const
{
    constexpr int mostPiecesBeyondRange = 2048;
    const CallKind call = callKindOf(m_trace, first);
    if (call == CallKind::Sleep || (call == CallKind::Other && trustedWaker(first) == Waker::Timer)) {
        if (const std::optional<PolledLock> lock = polledLockFrom(m_trace, first))
            return {lock->tenure.range,
                    {.cause = Cause::Lock, .call = lock->call, .file = lock->file, .isInferred = true},
                    {lock->tenure}};
    }
    // A wake-up by a timer that leads straight back into the same wait is not the end of it.
    PathSegment last = first;
    // A thread that computes for over a tenth of the time has had things to do. One slow turn proves nothing.
    constexpr int leastWaitPerWork = 10;
    Duration workLeft = first.range.length();
    for (int beyond = 0; call != CallKind::Sleep && beyond < mostPiecesBeyondRange;) {
        const Waker waker = trustedWaker(last);
        const std::optional<Interlude> interlude =
            waker == Waker::Timer || waker == Waker::Unknown ? interludeAfterPiece(m_trace, last) : std::nullopt;
        if (!interlude)
            break;
        workLeft += last.range.length() / leastWaitPerWork - interlude->inUserSpace;
        if (workLeft < 0ns)
            break;
        last = interlude->next;
        beyond += last.range.begin >= m_range.end ? 1 : 0;
    }
    Wait wait{{first.range.begin, last.range.end}, causeOfEnd(last)};
    wait.elsewhere = stayOnOtherHost(m_trace, last, wait.range);
    HoldUp& holdUp = wait.holdUp;
    const bool cameInPieces = last.range != first.range;
    const LockCall* const futex = futexWaitOf(m_trace, first);
    const bool isMutex = futex && futex->kind == LockCall::Kind::MutexWait;
    // An interpreter's lock is a condition on which its threads take turns, with short timeouts.
    if (isMutex || (futex && cameInPieces && holdUp.cause == Cause::Peer &&
                    alsoWaitsOn(m_trace, holdUp.other, *futex, last.range.end))) {
        wait.tenures = futexHolders(m_trace, *futex, wait.range, holdUp.other);
        holdUp = {.cause = Cause::Lock, .call = holdUp.call, .isInferred = !isMutex};
    } else if (holdUp.cause == Cause::Lock) {
        wait.tenures = {{wait.range, holdUp.other}};
    } else if (cameInPieces && holdUp.cause == Cause::Peer) {
        holdUp.isInferred = true;
    }
    return wait;
}

/// What the last piece of a wait, and the way in which it ended, tell of its cause.
HoldUp HoldUpReader::causeOfEnd(const PathSegment& last) const
{
    const CallKind call = callKindOf(m_trace, last);
    const Waker waker = trustedWaker(last);
    const bool isForKernel = isUninterruptible(m_trace, last);
    HoldUp holdUp{.call = m_trace.activity(last.label).name, .file = last.file};
    const std::optional<DiskId> disk = (isForKernel && waker != Waker::Network) || waker == Waker::Disk
                                           ? diskOfWait(m_trace, m_thread, last.range)
                                           : std::nullopt;
    const bool isByJournal =
        waker == Waker::Thread && m_trace.thread(last.wake->wakerThread()).name.startsWith(QLatin1String("jbd2/"));
    if (call == CallKind::Sleep) {
        holdUp.cause = Cause::Sleep;
    } else if (waker == Waker::Network || (waker == Waker::Timer && call == CallKind::Socket)) {
        holdUp.cause = Cause::Network;
        holdUp.connection = last.packet ? last.packet->connection : ConnectionId::None;
    } else if (disk || waker == Waker::Disk || (isForKernel && (call == CallKind::Sync || isByJournal))) {
        holdUp.cause = Cause::Disk;
        holdUp.disk = disk;
    } else if (waker == Waker::Thread) {
        holdUp.cause = call == CallKind::FileLock ? Cause::Lock : Cause::Peer;
        holdUp.other = last.wake->wakerThread();
        holdUp.isInferred = !m_seesTimers && !m_trace.recordedFor(m_thread).syscalls;
    } else if (waker == Waker::Timer && isForKernel && call == CallKind::Write && last.file != NameId::None &&
               !m_trace.name(last.file).startsWith(QLatin1String("/dev/"))) {
        // The kernel makes a writer nap when too much is left to write back.
        holdUp.cause = Cause::Disk;
        holdUp.isInferred = true;
    } else if (waker == Waker::Timer && !isForKernel) {
        const bool isOnSocket = m_trace.name(last.file).startsWith(QLatin1String("socket:"));
        holdUp.cause = isOnSocket ? Cause::Network : Cause::Sleep;
    } else {
        holdUp.unseen = !last.wake ? Unseen::End : waker == Waker::Unknown ? Unseen::Waker : Unseen::Device;
    }
    return holdUp;
}

} // namespace stallview::analysis
