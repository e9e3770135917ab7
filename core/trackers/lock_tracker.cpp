#include "core/trackers/lock_tracker.h"

#include <cerrno>
#include <linux/futex.h>

namespace stallview::trackers {
namespace {

/// F_SETLK and F_SETLKW, their 64-bit forms, and those for open file descriptions.
bool setsLock(std::int64_t command)
{
    constexpr std::array commands{6, 7, 13, 14, 37, 38};
    return std::ranges::find(commands, command) != commands.end();
}

std::optional<LockCall::Kind> kindOfFutexCall(std::uint64_t operation, std::uint32_t value)
{
    constexpr std::uint32_t contended = 2;
    constexpr int lockPi2 = 13;
    switch (static_cast<int>(operation) & FUTEX_CMD_MASK) {
    case FUTEX_WAIT:
        // A robust mutex holds its owner's tid beside the bit for waiters.
        return value == contended || (value > FUTEX_WAITERS && value < (FUTEX_WAITERS | FUTEX_OWNER_DIED))
                   ? LockCall::Kind::MutexWait
                   : LockCall::Kind::OtherWait;
    case FUTEX_LOCK_PI:
    case lockPi2:
        return LockCall::Kind::MutexWait;
    case FUTEX_WAIT_BITSET:
    case FUTEX_WAIT_REQUEUE_PI:
        return LockCall::Kind::OtherWait;
    case FUTEX_WAKE:
    case FUTEX_WAKE_BITSET:
    case FUTEX_UNLOCK_PI:
        return LockCall::Kind::Wake;
    default:
        return std::nullopt;
    }
}

} // namespace

void LockTracker::subscribe(kernel::Subscription& events)
{
    const kernel::EventType& type = events.type();
    const bool isEntry = type.kind == kernel::EventKind::SyscallEntry;
    if (!events.origin().hasSwitches || (!isEntry && type.kind != kernel::EventKind::SyscallExit))
        return;
    if (isEntry && (type.subject == "futex" || type.subject == "futex_time64" || type.subject == "futex_time32")) {
        const kernel::FieldKey address = events.integer("uaddr");
        const kernel::FieldKey operation = events.integer("op");
        const kernel::FieldKey value = events.integer("val");
        events.onEach([=, this](const kernel::TrackedEvent& event) {
            if (event.has(address) && event.has(operation) && isThread(event.thread))
                noteFutex(event, event.bits(address), event.bits(operation), std::uint32_t(event.bits(value)));
        });
    } else if (isEntry && type.fileEffect == kernel::FileEffect::Control) {
        const kernel::FieldKey command = events.integer("cmd");
        events.onEach([=, this, isFlock = type.subject == "flock"](const kernel::TrackedEvent& event) {
            if (isThread(event.thread) && (isFlock || setsLock(event.integer(command))))
                enterFileCall(event);
        });
    } else if (type.fileEffect == kernel::FileEffect::Control) {
        const kernel::FieldKey result = events.integer("ret");
        events.onEach([=, this](const kernel::TrackedEvent& event) {
            if (const auto call = m_locking.extract(event.thread); call && event.has(result))
                leaveFileCall(event, call.mapped(), event.integer(result));
        });
    }
}

void LockTracker::noteGap(const kernel::EventGap& /*gap*/)
{
    m_locking.clear();
}

void LockTracker::noteFutex(const kernel::TrackedEvent& event, std::uint64_t address, std::uint64_t operation,
                            std::uint32_t value)
{
    if (const std::optional<LockCall::Kind> kind = kindOfFutexCall(operation, value))
        m_trace.lockCalls.append({event.time, address, event.thread, *kind}, m_trace.store);
}

void LockTracker::enterFileCall(const kernel::TrackedEvent& event)
{
    // While a thread's switch onto the CPU is held back, the states do not follow its files.
    const bool isFollowed = event.cpu != CpuId::Unknown && m_trace.cpus[indexOf(event.cpu)].current;
    m_locking[event.thread] = isFollowed ? m_trace.io.fileOfCall(event.thread) : NameId::None;
}

void LockTracker::leaveFileCall(const kernel::TrackedEvent& event, NameId file, std::int64_t result)
{
    if (result != 0 && result != -EAGAIN && result != -EACCES)
        return;
    m_trace.lockCalls.append(
        {event.time, valueOf(file), event.thread, result == 0 ? LockCall::Kind::FileLock : LockCall::Kind::FileRefused},
        m_trace.store);
}

} // namespace stallview::trackers
