#pragma once

#include "core/perf/perf_file.h"

namespace stallview::perf {

/// Gives the kernel's records in time order, and those of equal time as they were written. It holds only the blocks
/// that span the present moment: one or two for each CPU.
class OrderedRecords {
public:
    /// Some records from before `from` may come too.
    explicit OrderedRecords(const PerfFile& file, Duration from = 0ns) : m_file(file), m_from(from) {}

    /// Null at the end, or after a failure. It lasts until the next call.
    const PerfRecord* next();
    /// The rest of a sentence about the file.
    const std::optional<Error>& failure() const { return m_failure; }
    /// From 0 to 1.
    double progress() const { return double(m_nextBlock) / double(std::max<std::size_t>(m_file.blocks.size(), 1)); }

private:
    struct OpenBlock {
        std::string bytes;
        std::vector<PerfRecord> records;
        /// Those that are left, the latest first.
        std::vector<const PerfRecord*> waiting;
        std::int64_t number = 0;
    };
    /// A block, with the place in the order of its next record.
    struct Queued {
        std::pair<Duration, std::int64_t> place;
        std::unique_ptr<OpenBlock> block;
    };

    void open(const RecordBlock& block);
    void enqueue(std::unique_ptr<OpenBlock> block);

    const PerfFile& m_file;
    Duration m_from;
    std::size_t m_nextBlock = 0;
    /// A heap, the earliest on top.
    std::vector<Queued> m_queue;
    /// That of the record that was given last.
    std::unique_ptr<OpenBlock> m_current;
    std::optional<Error> m_failure;
};

} // namespace stallview::perf
