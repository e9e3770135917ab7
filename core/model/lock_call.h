#pragma once

#include "core/model/ids.h"
#include "core/model/time.h"

namespace stallview {

/// A system call on a futex or on a file's lock.
struct LockCall {
    enum class Kind : std::uint32_t {
        MutexWait,  ///< a futex wait as glibc's mutexes make it, and any that inherits priority
        OtherWait,  ///< any other futex wait: on a condition, a semaphore, or a lock that is built on one
        Wake,       ///< it wakes a futex's waiters, as when a mutex is unlocked
        FileLock,   ///< it locked or unlocked a file. The trace does not tell which.
        FileRefused ///< it did not wait for a file's lock, which another had
    };

    /// When a futex call was entered, or a file's call returned.
    Time time;
    /// A futex's address in its process, or a file's NameId.
    std::uint64_t lock = 0;
    ThreadId thread = ThreadId::Unknown;
    Kind kind = Kind::OtherWait;

    bool isFutexWait() const { return kind == Kind::MutexWait || kind == Kind::OtherWait; }
    NameId file() const { return static_cast<NameId>(lock); }
    bool operator==(const LockCall&) const = default;
};

} // namespace stallview
