#pragma once

#include "core/analysis/latency_tally.h"
#include "core/analysis/priority.h"
#include "core/analysis/thread_choice.h"
#include "core/model/recordable.h"

#include <functional>
#include <stop_token>

namespace stallview::analysis {

/// A new kind needs a place in the list below, and an entry with its scan in latency_cases.cpp.
enum class LatencyKind : std::uint8_t {
    Wakeup,
    CpuWait,
    RunQueue,
    Syscall,
    Irq,
    Softirq,
    SoftirqRaise,
    Timer,
    Span,
    Disk
};

inline constexpr std::array latencyKinds{
    LatencyKind::Wakeup,  LatencyKind::CpuWait,      LatencyKind::RunQueue, LatencyKind::Syscall, LatencyKind::Irq,
    LatencyKind::Softirq, LatencyKind::SoftirqRaise, LatencyKind::Timer,    LatencyKind::Span,    LatencyKind::Disk};

/// What LatencyCase::subject holds: a ThreadId, a NameId, a softirq's number or a DiskId.
enum class LatencySubject : std::uint8_t { Thread, Name, SoftirqVector, Disk };

struct LatencyKindInfo {
    /// Whether the command prints it without --kind.
    enum class Listed : std::uint8_t { Always, OnRequest };

    /// As the command line spells it. Both kinds of softirq latency are "softirq".
    const char* name;
    const char* title;
    const char* meaning;
    LatencySubject subject;
    std::variant<State, Category> color;
    /// The events without which there are no such latencies, if they were not recorded. Else empty.
    Recordables (*lackedEvents)(const Trace&, const Recorded&);
    Listed listed = Listed::Always;
};

const LatencyKindInfo& infoOf(LatencyKind kind);

/// Whether the kind's subjects are threads, and its cases end when they get a CPU.
inline bool isWaitForCpu(LatencyKind kind)
{
    return infoOf(kind).subject == LatencySubject::Thread;
}

/// Which cases count. An interrupt belongs to the thread that it interrupted.
struct LatencyFilter {
    ThreadChoice threads;
    bool onlyRealTime = false;

    bool passes(const Trace& trace, LatencyKind kind, const LatencyCase& one) const;
};

/// Of the thread that the case belongs to.
std::optional<Priority> priorityOf(const Trace& trace, LatencyKind kind, const LatencyCase& one);

/// One of several stretches of the threads or CPUs, which are about equal in work.
struct ScanPart {
    std::size_t index = 0;
    std::size_t count = 1;
};

/// Visits the cases whose two ends lie in the range, with no events lost in between, thread by thread or CPU by CPU.
void forEachLatency(const Trace& trace, LatencyKind kind, TimeRange range,
                    const std::function<void(const LatencyCase&)>& visit, const LatencyFilter& filter = {},
                    const std::stop_token& stop = {}, ScanPart part = {});

/// The longest wait for a CPU that is no case because an end of the range or of the trace cuts it, as far as it is
/// seen. A thread that starves until the end would otherwise not show at all.
std::optional<LatencyCase> longestCutWait(const Trace& trace, LatencyKind kind, TimeRange range,
                                          const LatencyFilter& filter = {});

struct Latencies {
    LatencyKind kind = LatencyKind::Wakeup;
    LatencyStatistics all;
    /// The one with the longest case first.
    std::vector<LatencyStatistics> bySubject;
    /// Of all subjects together, longest first.
    std::vector<LatencyCase> worst;
    /// Of all cases, as LatencyScatter thins them.
    std::vector<LatencyCase> scatter;
};

/// Keeps `worstCases` of the worst cases.
Latencies latencies(const Trace& trace, LatencyKind kind, TimeRange range, std::size_t worstCases,
                    const LatencyFilter& filter = {}, const std::stop_token& stop = {});

/// The cases to show of many.
struct ShownCases {
    /// Longest first.
    std::vector<LatencyCase> worst;
    /// As LatencyScatter thins them.
    std::vector<LatencyCase> scatter;
};

/// Those of one subject.
ShownCases casesOfSubject(const Trace& trace, LatencyKind kind, TimeRange range, std::uint32_t subject,
                          std::size_t worstCases, LatencyFilter filter, const std::stop_token& stop = {});

/// The name of the thread, system call, interrupt, span or disk.
QString latencySubjectName(const Trace& trace, LatencyKind kind, std::uint32_t subject);

} // namespace stallview::analysis
