#include "core/analysis/lock_contention.h"

#include <map>
#include <set>

namespace stallview::analysis {
namespace {

constexpr auto monitorEvent = "jdk.JavaMonitorEnter";
constexpr auto parkEvent = "jdk.ThreadPark";

struct LockWait {
    FoundSpan found;
    /// The others only tell when the lock changed hands.
    bool isCounted = false;

    Time end() const { return found.span->range.end; }
};

struct LockKey {
    ContendedLock::Kind kind;
    QString className;
    Field::Type addressType;
    std::int64_t address;
    HostId host;
    Tid pid;

    bool operator<(const LockKey& other) const
    {
        return std::tie(address, kind, className, host, pid) <
               std::tie(other.address, other.kind, other.className, other.host, other.pid);
    }
};

std::optional<LockKey> lockOf(const Trace& trace, const FoundSpan& found)
{
    const bool isPark = trace.name(found.span->name) == parkEvent;
    // The other parks wait for a condition, for work or for an answer.
    if (isPark && found.span->category != Category::Lock)
        return std::nullopt;
    const QString className = fieldNamed(trace, found, isPark ? u"parkedClass" : u"monitorClass").text;
    const FieldValue address = fieldNamed(trace, found, u"address");
    const Thread* thread = isThread(found.thread) ? &trace.thread(found.thread) : nullptr;
    return LockKey{isPark ? ContendedLock::Kind::Park : ContendedLock::Kind::Monitor,
                   className,
                   address.type,
                   address.bits,
                   thread ? thread->host : HostId(),
                   thread ? thread->pid : Tid::Unknown};
}

/// A wait names only the last owner before it, which in a queue is another waiter that had the lock for a moment. So
/// the time from one change of hands to the next goes, for all who waited then, to the owner that the later one names.
std::vector<LockHolder> holdersOf(const Trace& trace, std::vector<LockWait>& waits)
{
    std::ranges::sort(waits, {}, &LockWait::end);
    std::vector<Time> begins;
    for (const LockWait& wait : waits) {
        if (wait.isCounted)
            begins.push_back(wait.found.span->range.begin);
    }
    std::ranges::sort(begins);

    std::map<std::pair<std::int64_t, QString>, LockHolder> byOwner;
    auto nextBegin = begins.begin();
    std::int64_t waiting = 0;
    Time lastChange = waits.front().end();
    for (const LockWait& wait : waits) {
        Duration waited = (wait.end() - lastChange) * waiting;
        for (; nextBegin != begins.end() && *nextBegin <= wait.end(); ++nextBegin, ++waiting)
            waited += wait.end() - *nextBegin;
        waiting -= wait.isCounted ? 1 : 0;
        lastChange = wait.end();
        if (waited == 0ns)
            continue;
        const FieldValue owner = fieldNamed(trace, wait.found, u"previousOwner");
        const std::int64_t bits = owner.type == Field::Type::Absent ? -1 : owner.bits;
        byOwner.try_emplace({bits, owner.text}, LockHolder{owner}).first->second.waitedFor += waited;
    }
    std::vector<LockHolder> holders;
    holders.reserve(byOwner.size());
    for (const auto& entry : byOwner)
        holders.push_back(entry.second);
    std::ranges::stable_sort(holders, std::greater(), &LockHolder::waitedFor);
    return holders;
}

ContendedLock describeLock(const Trace& trace, const LockKey& key, std::vector<LockWait>& waits)
{
    ContendedLock lock{key.kind, key.className, {key.addressType, key.address}};
    lock.holders = holdersOf(trace, waits);
    LatencyTally tally;
    std::set<std::pair<ThreadId, std::int64_t>> threads;
    for (const LockWait& wait : waits) {
        if (!wait.isCounted)
            continue;
        tally.add(wait.found.asCase());
        threads.emplace(wait.found.thread, virtualThreadOf(trace, wait.found));
        lock.longestFirst.push_back(wait.found);
    }
    lock.waits = tally.statistics();
    lock.waitingThreads = threads.size();
    std::ranges::stable_sort(lock.longestFirst, std::greater(),
                             [](const FoundSpan& one) { return one.span->range.length(); });
    return lock;
}

} // namespace

std::vector<ContendedLock> contendedLocks(const Trace& trace, TimeRange range, const ThreadChoice& threads,
                                          const std::stop_token& stop)
{
    std::map<LockKey, std::vector<LockWait>> byLock;
    const auto collect = [&](const FoundSpan& found) {
        if (const std::optional<LockKey> key = found.isTimed() ? lockOf(trace, found) : std::nullopt)
            byLock[*key].push_back({found, found.span->range.overlaps(range) && threads.passes(trace, found.thread)});
    };
    forEachSpan(trace, {.range = {Time::min(), Time::max()}, .names = {monitorEvent, parkEvent}}, collect, stop);

    std::vector<ContendedLock> locks;
    for (auto& [key, waits] : byLock) {
        if (!stop.stop_requested() && std::ranges::any_of(waits, &LockWait::isCounted))
            locks.push_back(describeLock(trace, key, waits));
    }
    std::ranges::stable_sort(locks, std::greater(), [](const ContendedLock& lock) { return lock.waits.total; });
    return locks;
}

} // namespace stallview::analysis
