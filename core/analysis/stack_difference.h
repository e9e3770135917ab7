#pragma once

#include "core/analysis/comparison.h"
#include "core/analysis/stack_profile.h"

namespace stallview::analysis {

/// The call stacks of two sides in one tree, matched by the names of their frames.
struct StackDifference {
    /// In the measure's unit, for each second of the side's range.
    struct Rates {
        BeforeAndAfter<double> total;
        BeforeAndAfter<double> self;
    };

    StackMeasure measure;
    /// It holds only `names`: those of the tree's frames, which belong to neither side's trace.
    TracePtr frames;
    /// A node's value is the sum of both sides', with that before scaled to the length of the range after. So a stack
    /// that only one side has is there too.
    CallTree tree;
    /// By the tree's index.
    std::vector<Rates> rates;
};

/// Those that both sides have stacks for, in the order of their kinds.
std::vector<StackMeasure> sharedMeasures(const ComparedSides& sides);

StackDifference stackDifference(const ComparedSides& sides, StackMeasure measure, const std::stop_token& stop = {});

} // namespace stallview::analysis
