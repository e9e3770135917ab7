#pragma once

#include "core/analysis/stack_difference.h"

namespace stallview::ui {

struct FlameBar {
    analysis::CallTree::Index node = analysis::CallTree::root;
    /// The node's offset and total together. It is here so that a search need not leave the row's memory.
    double end = 0;
};

/// For each depth, some of a tree's nodes from left to right.
using FlameRows = std::vector<std::vector<FlameBar>>;

/// The row from the first bar that ends after the offset.
std::span<const FlameBar> barsPast(std::span<const FlameBar> row, double offset);

/// The frames whose name holds a text, whatever its case.
struct FlameSearch {
    QString text;
    FlameRows rows;
    /// Those that lie below no other match, from left to right.
    std::vector<analysis::CallTree::Index> outermost;
    /// Of the stacks with a match.
    std::int64_t value = 0;
};

inline constexpr const char* flameDifferenceKey =
    "Red grew and blue shrank. A frame is as wide as both sides together.";

/// A call tree as a flame graph draws it. It leaves out the nodes that have no width.
struct FlameGraph {
    FlameGraph(TracePtr ofTrace, analysis::StackMeasure ofMeasure, std::shared_ptr<const analysis::CallTree> ofTree);
    /// A differential flame graph.
    explicit FlameGraph(analysis::StackDifference difference);

    TracePtr trace;
    analysis::StackMeasure measure;
    std::shared_ptr<const analysis::CallTree> tree;
    FlameRows rows;
    /// By node, in a differential graph only.
    std::vector<analysis::StackDifference::Rates> rates;

    bool isDifference() const { return !rates.empty(); }
    const analysis::CallTree::Node& node(analysis::CallTree::Index index) const { return (*tree)[index]; }
    /// Safe to show.
    QString nameOf(analysis::CallTree::Index index) const;
    /// "4.20 ms  ·  12.5 %".
    QString valueText(std::int64_t value) const;
    /// A node's total, which in a differential graph is both sides': "1.20 ms/s → 4.20 ms/s".
    QString totalText(analysis::CallTree::Index index) const;
    QString selfText(analysis::CallTree::Index index) const;
    /// From -1 for a node that is gone to 1 for one that is new.
    double growth(analysis::CallTree::Index index) const;
    FlameSearch search(const QString& text) const;
};

} // namespace stallview::ui
