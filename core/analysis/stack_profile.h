#pragma once

#include "core/analysis/call_tree.h"
#include "core/analysis/highlights.h"
#include "core/analysis/thread_filter.h"

#include <stop_token>

namespace stallview::analysis {

enum class StackKind : std::uint8_t { Cpu, OffCpu, Calls, Allocation, Lock, Unfreed };

inline constexpr std::array stackKinds{StackKind::Cpu,        StackKind::OffCpu, StackKind::Calls,
                                       StackKind::Allocation, StackKind::Lock,   StackKind::Unfreed};

/// What a flame graph measures. Values in different units are never added up.
struct StackMeasure {
    StackKind kind = StackKind::Cpu;
    SampleSet::Unit unit = SampleSet::Unit::Samples;

    bool operator==(const StackMeasure&) const = default;
};

/// Those that the recording has stacks for, in the order of their kinds.
std::vector<StackMeasure> recordedMeasures(const Trace& trace);

struct StackQuery {
    StackMeasure measure;
    TimeRange range;
    ThreadFilter filter{QString()};
    /// If set, only the threads that pass the filter and have this tid.
    std::optional<Tid> tid;
};

struct StackProfile {
    /// The root's self value is that of the samples without a stack.
    CallTree tree;
    /// Traced calls whose entry or exit is missing. They are callers in the tree, but have no value and no count.
    std::int64_t incompleteCalls = 0;
};

/// Calls and waits count with the part of them that lies in the range, and other samples by their time.
StackProfile stackProfile(const Trace& trace, const StackQuery& query, const std::stop_token& stop = {});

/// When the threads were in the nodes, or below them. The tree is that of the query, and the root is not among them.
std::vector<Highlight> timesInNodes(const Trace& trace, const StackQuery& query, const CallTree& tree,
                                    std::span<const CallTree::Index> nodes, const std::stop_token& stop = {});

} // namespace stallview::analysis
