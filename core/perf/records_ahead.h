#pragma once

#include "core/perf/ordered_records.h"

#include <future>
#include <span>

namespace stallview::perf {

/// Has another thread parse and order the next records while the caller works on these.
class RecordsAhead {
public:
    explicit RecordsAhead(OrderedRecords& records) : m_records(records) {}

    /// Empty at the end. They last until the next call.
    std::span<const PerfRecord> next();

private:
    /// The records point into its own bytes, which lie in their order and so are quick to read.
    struct Batch {
        std::vector<PerfRecord> records;
        std::vector<char> bytes;
    };

    Batch filled(Batch batch);

    OrderedRecords& m_records;
    /// It starts small, since a jump in Events needs few.
    std::size_t m_batchSize = 256;
    Batch m_current;
    /// Last, so that its thread ends before the rest does.
    std::future<Batch> m_filling;
};

} // namespace stallview::perf
