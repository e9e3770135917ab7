#pragma once

#include "core/model/column.h"
#include "core/model/ids.h"

#include <unordered_map>

namespace stallview {

/// A call stack is its innermost frame and the stack of that frame's caller.
struct StackNode {
    StackId caller = StackId::None;
    NameId frame = NameId::None;

    bool operator==(const StackNode&) const = default;
};

/// Each distinct call stack of a trace, once. A stack's id is higher than its caller's.
struct CallStacks {
    /// StackId n is at position n - 1.
    Column<StackNode> nodes;

    const StackNode& node(StackId id) const { return nodes[indexOf(id) - 1]; }
    /// From the root in.
    std::vector<NameId> frames(StackId id) const;
};

class CallStacksBuilder {
public:
    /// Goes on from the stacks so far, whose ids hold.
    explicit CallStacksBuilder(ChunkStore& store, const CallStacks& known = {});

    /// The stack of `caller` calling `frame`.
    StackId call(StackId caller, NameId frame);
    CallStacks take(Taking taking) { return {m_nodes.take(taking, *m_store)}; }

private:
    ChunkStore* m_store;
    ColumnBuilder<StackNode> m_nodes;
    std::unordered_map<std::uint64_t, StackId> m_ids;
};

/// A thread was seen in a call stack.
struct Sample {
    Time time;
    /// What it stands for, in the unit of its set.
    std::int64_t weight = 1;
    ThreadId thread = ThreadId::Unknown;
    StackId stack = StackId::None;

    bool operator==(const Sample&) const = default;
};

/// Samples of one kind, in time order.
struct SampleSet {
    /// Unfreed is those of the allocations that were still held when the recording ended.
    enum class Kind : std::uint8_t { Cpu, OffCpu, Allocation, Lock, Unfreed };
    enum class Unit : std::uint8_t { Samples, Nanoseconds, Bytes };

    Kind kind = Kind::Cpu;
    Unit unit = Unit::Samples;
    Column<Sample> samples;
};

} // namespace stallview
