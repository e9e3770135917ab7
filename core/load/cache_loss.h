#pragma once

#include "core/ctf/worker/file_descriptor.h"

#include <QSocketNotifier>

#include <functional>

// Reading a mapped cache file that was cut, or whose disk fails, raises SIGBUS.

namespace stallview {

struct GuardedRange;

/// While it lives, such a fault in the mapping ends the program with an error message, or goes to a CacheLossWatch.
class MappingGuard {
public:
    MappingGuard(const void* mapping, std::size_t size);
    ~MappingGuard();
    Q_DISABLE_COPY_MOVE(MappingGuard)

private:
    GuardedRange* m_range = nullptr;
};

/// While it lives, what a mapping has lost reads as zeros, and the event loop then calls `lost`, which must drop
/// the trace. A program has one at a time.
class CacheLossWatch {
public:
    explicit CacheLossWatch(std::function<void()> lost);
    ~CacheLossWatch();
    Q_DISABLE_COPY_MOVE(CacheLossWatch)

private:
    ctf::FileDescriptor m_event;
    QSocketNotifier m_notifier;
};

} // namespace stallview
