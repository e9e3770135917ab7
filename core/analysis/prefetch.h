#pragma once

#include <algorithm>
#include <cstddef>

namespace stallview::analysis {

/// Starts to bring the record, which may be null, into the CPU's cache. g++ drops a call that only prefetches, unless
/// it is inlined.
template <class Record>
[[gnu::always_inline]] inline void prefetch(const Record* record)
{
    constexpr std::size_t cacheLine = 64;
    for (std::size_t at = 0; record && at < sizeof(Record) + cacheLine; at += cacheLine)
        __builtin_prefetch(reinterpret_cast<const char*>(record) + std::min(at, sizeof(Record) - 1));
}

} // namespace stallview::analysis
