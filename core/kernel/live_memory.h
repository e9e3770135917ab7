#pragma once

#include "core/model/memory_use.h"

namespace stallview::kernel {

/// MemoryUse while its trace is being read.
struct LiveMemory {
    ColumnBuilder<MemoryEvent> events;
    std::vector<RecordedMemory> recordedByHost;
    bool hasStalls = false;

    RecordedMemory& recordedOn(HostId host)
    {
        recordedByHost.resize(std::max(recordedByHost.size(), indexOf(host) + 1));
        return recordedByHost[indexOf(host)];
    }

    MemoryUse take(Taking taking, ChunkStore& store) { return {events.take(taking, store), recordedByHost, hasStalls}; }
};

} // namespace stallview::kernel
