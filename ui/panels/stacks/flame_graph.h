#pragma once

#include "core/analysis/stack_profile.h"

namespace stallview {

/// For each depth, some of a tree's nodes from left to right.
using FlameRows = std::vector<std::vector<CallTree::Index>>;

/// The frames whose name holds a text, whatever its case.
struct FlameSearch {
    QString text;
    FlameRows rows;
    /// Those that lie below no other match, from left to right.
    std::vector<CallTree::Index> outermost;
    /// Of the stacks with a match.
    std::int64_t value = 0;
};

/// A call tree as a flame graph draws it. It leaves out the nodes that have no width.
struct FlameGraph {
    FlameGraph(TracePtr ofTrace, StackMeasure ofMeasure, std::shared_ptr<const CallTree> ofTree);

    TracePtr trace;
    StackMeasure measure;
    std::shared_ptr<const CallTree> tree;
    FlameRows rows;

    const CallTree::Node& node(CallTree::Index index) const { return (*tree)[index]; }
    /// Safe to show.
    QString nameOf(CallTree::Index index) const;
    /// "4.20 ms  ·  12.5 %".
    QString valueText(std::int64_t value) const;
    /// The first of the row's nodes that ends after the offset.
    std::span<const CallTree::Index>::iterator firstPast(std::span<const CallTree::Index> row, double offset) const;
    FlameSearch search(const QString& text) const;
};

} // namespace stallview
