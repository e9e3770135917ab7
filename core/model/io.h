#pragma once

#include "core/model/column.h"
#include "core/model/ids.h"

#include <QString>

namespace stallview {

/// A position in Io::disks.
enum class DiskId : std::uint32_t {};

/// A request that a disk has completed.
struct DiskRequest {
    enum class Kind : std::uint32_t { Read, Write, Flush, Discard };
    static constexpr Time unseen = Time::min();

    /// When it was completed.
    Time time;
    /// When it was first seen, which is `issued` at the latest. Unseen if only its completion is.
    Time queued = unseen;
    /// When the driver got it. An empty write, which only asks for a flush, is never issued.
    Time issued = unseen;
    std::uint32_t bytes = 0;
    Kind kind = Kind::Read;
    /// Who asked for it, or for its first part. For buffered writes that is mostly a kernel thread.
    ThreadId asker = ThreadId::Unknown;
    /// What the asker was reading, writing or syncing, if that is known.
    NameId file = NameId::None;

    bool isTimed() const { return queued != unseen; }
    TimeRange range() const { return {isTimed() ? queued : time, time}; }
    bool operator==(const DiskRequest&) const = default;
};

struct Disk {
    HostId host{};
    /// "sda" or, without a statedump, "8:0".
    QString name;
    /// In order of completion.
    Column<DiskRequest> requests;
    /// The most time that one of them took.
    Duration longest{};
    /// Its throughput, queue and latency, as far as they were recorded.
    std::vector<LaneId> lanes;
    /// How many requests wait or are in flight. None if only completions were recorded, and while loading.
    LaneId depthLane = LaneId::None;
};

/// A system call on a file that the trace names, or on any descriptor if it synced or waited.
struct FileCall {
    enum class Kind : std::uint16_t { Read, Write, Sync };
    /// Whether the thread slept uninterruptibly in it, as it does for a disk.
    enum class Wait : std::uint16_t { None, Slept };

    /// When it returned.
    Time time;
    Time entered;
    std::uint32_t bytes = 0;
    ThreadId thread = ThreadId::Unknown;
    NameId file = NameId::None;
    Kind kind = Kind::Read;
    Wait wait = Wait::None;

    bool operator==(const FileCall&) const = default;
};

/// A thread's other reads or writes, as of sockets and pipes. There can be millions, so those of a slot are summed.
struct SummedCalls {
    static constexpr Duration slot = 100ms;

    /// When the last of them returned.
    Time time;
    std::uint64_t bytes = 0;
    ThreadId thread = ThreadId::Unknown;
    std::uint32_t count : 31 = 0;
    std::uint32_t areWrites : 1 = 0;

    bool operator==(const SummedCalls&) const = default;
};

/// What a host's tracer was told to record, whether or not it then happened.
struct RecordedIo {
    bool completions = false;
    bool issues = false;
    /// Events that tell who asked for a request.
    bool askers = false;
    bool reads = false;
    bool writes = false;
    bool syncs = false;

    bool hasCalls() const { return reads || writes || syncs; }
    bool operator==(const RecordedIo&) const = default;
};

/// What disks and files did. core/analysis/disk_queue.h and io_totals.h have the queries.
struct Io {
    /// Those that had requests.
    std::vector<Disk> disks;
    Column<FileCall> fileCalls;
    Column<SummedCalls> otherCalls;
    Duration longestSleepingCall{};
    /// Read it through recordedOn().
    std::vector<RecordedIo> recordedByHost;

    const Disk& disk(DiskId id) const { return disks[indexOf(id)]; }
    RecordedIo recordedOn(HostId host) const
    {
        return indexOf(host) < recordedByHost.size() ? recordedByHost[indexOf(host)] : RecordedIo();
    }
    bool isRecordedAnywhere(bool RecordedIo::*what) const { return std::ranges::any_of(recordedByHost, what); }
};

} // namespace stallview
