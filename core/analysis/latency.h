#pragma once

#include "core/model/trace.h"

#include <functional>
#include <stop_token>

namespace stallview {

enum class LatencyKind : std::uint8_t {
    Wakeup,  ///< from a thread's wake-up until it runs
    CpuWait, ///< any wait for a CPU, after a wake-up or preemption
    Syscall, ///< from entry to exit, like the next two
    Irq,
    Softirq,
    SoftirqRaise, ///< from the first raise until the entry
};

inline constexpr std::array latencyKinds{LatencyKind::Wakeup, LatencyKind::CpuWait, LatencyKind::Syscall,
                                         LatencyKind::Irq,    LatencyKind::Softirq, LatencyKind::SoftirqRaise};

/// Whether the kind's subjects are threads.
constexpr bool isWaitForCpu(LatencyKind kind)
{
    return kind == LatencyKind::Wakeup || kind == LatencyKind::CpuWait;
}

/// One wait or system call of a thread, or one interrupt on a CPU.
struct LatencyCase {
    TimeRange range;
    /// What it is grouped by: a ThreadId for a wait, the vector for a raise, and else a NameId.
    std::uint32_t subject = 0;
    ThreadId thread = ThreadId::Unknown;
    CpuId cpu = CpuId::Unknown;
};

/// Visits the cases whose two ends lie in the range, with no events lost in between, thread by thread or CPU by CPU.
void forEachLatency(const Trace& trace, LatencyKind kind, TimeRange range,
                    const std::function<void(const LatencyCase&)>& visit, const std::stop_token& stop = {});

/// The longest wait for a CPU that is no case because an end of the range or of the trace cuts it, as far as it is
/// seen. A thread that starves until the end would otherwise not show at all.
std::optional<LatencyCase> longestCutWait(const Trace& trace, LatencyKind kind, TimeRange range);

/// A histogram's bar: the cases from `from` up to but not including `to`.
struct LatencyBin {
    Duration from{};
    Duration to{};
    std::int64_t count = 0;
    LatencyCase worst;
};

/// Percentiles are by nearest rank, so each is a latency that occurred.
struct LatencyStatistics {
    std::uint32_t subject = 0;
    std::int64_t count = 0;
    Duration min{};
    Duration p50{};
    Duration p90{};
    Duration p99{};
    Duration max{};
    Duration total{};
    /// Ascending, without the empty bins.
    std::vector<LatencyBin> histogram;
    /// Longest first.
    std::vector<LatencyCase> worst;

    Duration mean() const { return count > 0 ? total / count : 0ns; }
};

struct Latencies {
    LatencyKind kind = LatencyKind::Wakeup;
    LatencyStatistics all;
    /// The one with the longest case first.
    std::vector<LatencyStatistics> bySubject;
};

/// Keeps `worstCases` cases of each subject, and of all together.
Latencies latencies(const Trace& trace, LatencyKind kind, TimeRange range, std::size_t worstCases,
                    const std::stop_token& stop = {});

/// The name of the thread, system call or interrupt.
QString latencySubjectName(const Trace& trace, LatencyKind kind, std::uint32_t subject);

} // namespace stallview
