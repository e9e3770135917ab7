#include "core/analysis/lock_holders.h"

#include "core/analysis/kernel_facts.h"
#include "core/analysis/wait_pieces.h"

#include <map>

namespace stallview::analysis {
namespace {

using Kind = LockCall::Kind;

/// How many calls of others may come between a thread's call and the block or wake-up next to it.
constexpr std::size_t nearCalls = 1024;
/// How far to look for a thread's other dealings with a lock.
constexpr std::size_t farCalls = 16 * 1024;

template <class Test>
const LockCall* lastCallUpTo(const Trace& trace, Time time, std::size_t reach, Test test)
{
    const std::size_t end = trace.lockCalls.firstFrom(time + 1ns);
    for (std::size_t i = end; i > end - std::min(end, reach); --i) {
        if (test(trace.lockCalls[i - 1]))
            return &trace.lockCalls[i - 1];
    }
    return nullptr;
}

template <class Test>
const LockCall* firstCallFrom(const Trace& trace, Time time, std::size_t reach, Test test)
{
    const std::size_t first = trace.lockCalls.firstFrom(time);
    for (std::size_t i = first; i < std::min(trace.lockCalls.size(), first + reach); ++i) {
        if (test(trace.lockCalls[i]))
            return &trace.lockCalls[i];
    }
    return nullptr;
}

bool isOnFile(const LockCall& call, NameId file)
{
    return (call.kind == Kind::FileLock || call.kind == Kind::FileRefused) && call.file() == file;
}

/// A try that failed, the sleep that followed at once, and the next try.
struct Retry {
    const LockCall* refused = nullptr;
    const LockCall* again = nullptr;
};

std::optional<Retry> retryAround(const Trace& trace, const PathSegment& sleep)
{
    const auto isOwn = [&](const LockCall& call) { return call.thread == sleep.thread; };
    // It may give up a weaker lock before it sleeps.
    const LockCall* const refused = lastCallUpTo(trace, sleep.range.begin, nearCalls, [&](const LockCall& call) {
        return call.kind == Kind::FileRefused && isOwn(call);
    });
    if (!refused)
        return std::nullopt;
    const std::optional<Interlude> before = interludeFrom(trace, sleep.thread, refused->time, [&](NameId call) {
        return trace.name(call).startsWith(QLatin1String("fcntl")) || trace.name(call) == QLatin1String("flock");
    });
    if (!before || before->madeOtherCalls || before->next.range.begin != sleep.range.begin)
        return std::nullopt;
    const LockCall* const again = firstCallFrom(trace, sleep.range.end, nearCalls, isOwn);
    if (!again || !isOnFile(*again, refused->file()) ||
        trace.thread(sleep.thread).states.totals({sleep.range.end, again->time})[State::Blocked] > 0ns)
        return std::nullopt;
    return Retry{refused, again};
}

/// What another thread did with a file's lock around a wait for it.
struct Dealings {
    bool before = false;
    bool during = false;
    /// Between the last two tries, which is when the holder let go.
    bool atTheEnd = false;
    bool wasRefused = false;
};

/// The trace does not tell locking from unlocking, so only a thread that is alone in fitting is named.
ThreadId holderOfFile(const Trace& trace, const LockCall& firstRefusal, const Retry& last)
{
    if (firstRefusal.file() == NameId::None)
        return ThreadId::Unknown;
    const Column<LockCall>& calls = trace.lockCalls;
    const std::size_t first = calls.firstFrom(firstRefusal.time);
    std::map<ThreadId, Dealings> others;
    for (std::size_t i = first - std::min(first, farCalls); i < calls.size() && calls[i].time <= last.again->time;
         ++i) {
        const LockCall& call = calls[i];
        if (!isOnFile(call, firstRefusal.file()) || call.thread == firstRefusal.thread ||
            trace.thread(call.thread).host != trace.thread(firstRefusal.thread).host)
            continue;
        Dealings& dealings = others[call.thread];
        if (call.kind == Kind::FileRefused)
            dealings.wasRefused |= i >= first;
        else
            (i < first ? dealings.before : call.time < last.refused->time ? dealings.during : dealings.atTheEnd) = true;
    }
    std::erase_if(others, [&](const auto& other) {
        const Dealings& dealings = other.second;
        const bool cameLater = !dealings.before && dealings.during;
        const bool wasGone = trace.thread(other.first).states.extent().end < last.refused->time;
        return dealings.wasRefused || cameLater || wasGone || !(dealings.before || dealings.atTheEnd);
    });
    for (const auto sign : {&Dealings::atTheEnd, &Dealings::before}) {
        const auto lacksIt = [&](const auto& other) { return !(other.second.*sign); };
        if (!std::ranges::all_of(others, lacksIt))
            std::erase_if(others, lacksIt);
    }
    return others.size() == 1 ? others.begin()->first : ThreadId::Unknown;
}

} // namespace

const LockCall* futexWaitOf(const Trace& trace, const PathSegment& blocked)
{
    if (!trace.name(trace.activity(blocked.label).name).startsWith(QLatin1String("futex")))
        return nullptr;
    const LockCall* const call = lastCallUpTo(trace, blocked.range.begin, nearCalls,
                                              [&](const LockCall& each) { return each.thread == blocked.thread; });
    return call && call->isFutexWait() ? call : nullptr;
}

bool isSameFutex(const LockCall& one, const LockCall& other)
{
    const bool hasMutex = one.kind == Kind::MutexWait || other.kind == Kind::MutexWait;
    return std::max(one.lock, other.lock) - std::min(one.lock, other.lock) <= (hasMutex ? 0 : sizeof(std::uint32_t));
}

bool alsoWaitsOn(const Trace& trace, ThreadId other, const LockCall& wait, Time time)
{
    const auto isSuch = [&](const LockCall& call) {
        return call.thread == other && call.isFutexWait() && isSameFutex(call, wait);
    };
    return areOfOneProcess(trace, other, wait.thread) &&
           (firstCallFrom(trace, time, farCalls, isSuch) || lastCallUpTo(trace, time, farCalls, isSuch));
}

std::vector<LockTenure> futexHolders(const Trace& trace, const LockCall& wait, TimeRange waiting, ThreadId waker)
{
    std::vector<LockTenure> tenures;
    Time since = waiting.begin;
    const Column<LockCall>& calls = trace.lockCalls;
    for (std::size_t i = calls.firstFrom(waiting.begin); i < calls.size() && calls[i].time < waiting.end; ++i) {
        const LockCall& call = calls[i];
        if (call.kind != Kind::Wake || call.thread == wait.thread || !isSameFutex(call, wait) ||
            !areOfOneProcess(trace, call.thread, wait.thread))
            continue;
        tenures.push_back({{since, call.time}, call.thread});
        since = call.time;
    }
    tenures.push_back({{since, waiting.end}, waker});
    return tenures;
}

std::optional<PolledLock> polledLockFrom(const Trace& trace, const PathSegment& sleep)
{
    constexpr int mostTries = 4096;
    const std::optional<Retry> first = retryAround(trace, sleep);
    if (!first)
        return std::nullopt;
    Retry last = *first;
    Time end = sleep.range.end;
    for (int tries = 0; tries < mostTries; ++tries) {
        const std::optional<Interlude> interlude = interludeFrom(trace, sleep.thread, end);
        const std::optional<Retry> next = interlude ? retryAround(trace, interlude->next) : std::nullopt;
        if (!next || next->refused->file() != first->refused->file())
            break;
        last = *next;
        end = interlude->next.range.end;
    }
    const std::optional<Interval> trying = trace.thread(sleep.thread).states.at(first->refused->time - 1ns);
    return PolledLock{{{sleep.range.begin, end}, holderOfFile(trace, *first->refused, last)},
                      first->refused->file(),
                      trying && trying->state() == State::Syscall ? trace.activity(trying->label).name : NameId::None};
}

} // namespace stallview::analysis
