#pragma once

#include "core/files/file_descriptor.h"

#include <QSocketNotifier>

#include <cstdint>
#include <functional>

// Reading a mapped cache file that was cut, or whose disk fails, raises SIGBUS.

namespace stallview::load {

struct GuardedRange;

enum class MappingFault : std::uint8_t {
    Elsewhere, ///< not in a guarded mapping
    Patched,   ///< a CacheLossWatch will hear of it, and the program can go on
    Fatal,     ///< nobody watches, so the program must end
};

/// For the program's SIGBUS handler.
MappingFault handleMappingFault(const void* faultAddress);

/// While it lives, handleMappingFault() knows the mapping.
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
    files::FileDescriptor m_event;
    QSocketNotifier m_notifier;
};

} // namespace stallview::load
