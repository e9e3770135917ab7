#pragma once

#include "core/perf/perf_header.h"

#include <linux/perf_event.h>

// The records that the kernel writes are laid out in <linux/perf_event.h>.

namespace stallview::perf {

inline constexpr std::size_t recordHeadSize = 8;
inline constexpr std::uint64_t longestRecord = 65'535;
/// In the year 2116.
inline constexpr std::uint64_t latestRecordTime = std::uint64_t{1} << 62U;

/// The types of record that perf adds to the kernel's.
struct ToolRecord {
    enum : std::uint8_t {
        HeaderAttr = 64,
        TracingData = 66,
        BuildId = 67,
        IdIndex = 69,
        AuxTrace = 71,
        ThreadMap = 73,
        HeaderFeature = 80,
        Compressed = 81,
        AlignedCompressed = 83,
        /// With room for those of later versions.
        Last = 127,
    };
};

struct RecordHead {
    std::uint32_t type = 0;
    std::uint16_t misc = 0;
    /// With the head.
    std::uint16_t size = 0;

    bool isKernels() const { return type < ToolRecord::HeaderAttr; }
    bool isPlausible() const { return size >= recordHeadSize && type > 0 && type <= ToolRecord::Last; }
    bool operator==(const RecordHead&) const = default;
};

[[gnu::always_inline]] inline RecordHead readRecordHead(ByteCursor& in)
{
    return {in.u32(), in.u16(), in.u16()};
}

/// One of the kernel's records. It points into the bytes that it was read from.
struct PerfRecord {
    RecordHead head;
    const Attr* attr = nullptr;
    /// Null where the record has no id.
    const Counter* counter = nullptr;
    /// On perf's clock. Zero for what perf made up from /proc, about the time before the recording.
    Duration time{};
    /// Negative where they are not recorded.
    int cpu = -1;
    int pid = -1;
    int tid = -1;

    // Of a sample:
    std::uint64_t instruction = 0;
    std::uint64_t address = 0;
    std::uint64_t period = 0;
    /// 64-bit addresses, the innermost first, with a PERF_CONTEXT_ mark before the kernel's and the user's.
    std::string_view callChain;
    /// A tracepoint's data, or the fields of a record that is not a sample.
    std::string_view data;

    bool isSample() const { return head.type == PERF_RECORD_SAMPLE; }
    bool isSwitch() const { return head.type == PERF_RECORD_SWITCH || head.type == PERF_RECORD_SWITCH_CPU_WIDE; }
    /// The others tell of processes, or of the recording.
    bool isEvent() const { return isSample() || (isSwitch() && cpu >= 0); }
    bool isBackward() const { return attr->isBackward && time != 0ns; }
    bool operator==(const PerfRecord&) const = default;
};

/// `bytes` is one whole record of the kernel's. False if it does not fit the header's attrs.
bool parseRecord(const PerfHeader& header, std::string_view bytes, PerfRecord& record);

/// The tid in a tracepoint's own data, which is that of the root pid namespace.
[[gnu::always_inline]] inline std::optional<int> tracepointTid(const PerfHeader& header, const PerfRecord& sample)
{
    ByteCursor in = header.cursor(sample.data);
    in.u32();
    const int tid = in.i32();
    return in.isWhole() ? std::optional(tid) : std::nullopt;
}

/// Splits a sample's call chain. Without one, its instruction is the only frame.
void splitCallChain(const PerfHeader& header, const PerfRecord& sample, std::vector<std::uint64_t>& kernel,
                    std::vector<std::uint64_t>& user);

} // namespace stallview::perf
