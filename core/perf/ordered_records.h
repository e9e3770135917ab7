#pragma once

#include "core/perf/perf_file.h"

#include <memory>

namespace stallview::perf {

/// Gives the kernel's records in time order, and those of equal time as they were written. It holds only the blocks
/// that span the present moment, one or two for each CPU.
class OrderedRecords {
public:
    /// Some records from before `from` may come too.
    explicit OrderedRecords(const PerfFile& file, Duration from = 0ns);

    /// Null at the end, or after a failure. It lasts until the next call.
    const PerfRecord* next();
    /// The rest of a sentence about the file.
    const std::optional<Error>& failure() const { return m_failure; }

private:
    using Place = std::pair<Duration, std::int64_t>;
    struct OpenBlock {
        std::string bytes;
        std::vector<PerfRecord> records;
        /// Those that are left, the latest first. None if the block is not as it was.
        std::vector<const PerfRecord*> waiting;
        std::int64_t number = 0;

        void parse(const PerfHeader& header, const RecordBlock& block);
        Place nextPlace() const;
    };
    struct Queued {
        Place place;
        std::unique_ptr<OpenBlock> block;
    };

    /// Makes the current block the one with the earliest record, or null.
    void turnToEarliest();
    void enqueue(std::unique_ptr<OpenBlock> block);
    void openNextBlock();
    /// Whether the record that comes next is the same again.
    bool isRepeatedNext(const PerfRecord& record) const;

    const PerfHeader& m_header;
    std::vector<const RecordBlock*> m_blocks;
    std::size_t m_nextBlock = 0;
    /// Kept for their memory.
    std::vector<std::unique_ptr<OpenBlock>> m_spent;
    /// A heap, the earliest on top.
    std::vector<Queued> m_queue;
    /// That of the record that was given last.
    std::unique_ptr<OpenBlock> m_current;
    /// No other block has a record before this time.
    Duration m_othersFrom{};
    std::optional<Error> m_failure;
};

} // namespace stallview::perf
