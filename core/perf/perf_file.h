#pragma once

#include "core/perf/perf_record.h"
#include "core/perf/record_stream.h"
#include "core/tracepoints/tracepoint_file.h"

#include <deque>
#include <functional>
#include <stop_token>
#include <unordered_set>

namespace stallview::perf {

/// Whole records that lie together, and the earliest and latest of their times.
struct RecordBlock {
    const RecordStream* stream = nullptr;
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
    /// Of the kernel's.
    std::uint32_t records = 0;
    /// Its position among the blocks as they were written.
    std::uint32_t number = 0;
    Duration earliest = Duration::max();
    Duration latest{};
};

/// A CPU's records may be missing between two that are there.
struct RecordLoss {
    using Cause = tracepoints::Loss::Cause;

    Cause cause = Cause::Dropped;
    /// Negative for all.
    int cpu = -1;
    /// Zero and the maximum stand for the recording's ends.
    Duration after{};
    Duration before = Duration::max();
    std::uint64_t count = 0;
};

/// What the samples of one Attr are like.
struct AttrSamples {
    std::uint64_t count = 0;
    /// The data of the first few.
    std::vector<std::string> examples;
};

/// What one pass through a perf.data finds: its header, and where the records of each moment lie. perf writes each
/// CPU's buffer in turn, so the records are far from being in time order.
struct PerfFile {
    PerfHeader header;
    std::deque<RecordStream> streams;
    /// By their earliest time.
    std::vector<RecordBlock> blocks;
    std::vector<RecordLoss> losses;
    /// In the order of the attrs.
    std::vector<AttrSamples> samples;
    /// Each CPU that has events, with the time of its last.
    std::map<int, Duration> cpus;
    /// Whether it has context-switch records that name their CPU.
    bool hasSwitchRecords = false;
    /// Where perf ran in a pid namespace: the root namespace's tid for each of its own that a tracepoint shows.
    std::unordered_map<int, int> rootTids;
    /// The pids, as perf sees them, of those that ran a 32-bit program.
    std::unordered_set<int> narrowProcesses;
    /// Of the events.
    Duration earliest = Duration::max();
    Duration latest{};
    /// Each is the rest of a sentence about the file.
    std::vector<Diagnostic> diagnostics;
    bool isRepeatable = true;

    /// From perf's pid namespace to the root's. Absent where that is not known.
    int rootTid(int tid) const
    {
        if (rootTids.empty())
            return tid;
        const auto found = rootTids.find(tid);
        return found == rootTids.end() ? kernel::Event::absent : found->second;
    }
};

bool beginsLikePerfData(std::string_view start);

/// The files that hold records beside `data`, in a folder that `perf record --threads` made.
QStringList threadFilesBeside(const QString& path);

/// An error is the rest of a sentence about the file. `progress` is optional, and goes from 0 to 1.
Result<std::shared_ptr<const PerfFile>> readPerfFile(const QString& path, const std::function<void(double)>& progress,
                                                     const std::stop_token& stop);

} // namespace stallview::perf
