#pragma once

#include "core/analysis/jit_summary.h"

namespace stallview::analysis {

/// How often a text occurred.
struct TextCount {
    JvmTextId text = JvmTextId::None;
    std::int64_t count = 0;
};

/// The deoptimisations at one line of one method.
struct DeoptimizationSite {
    std::int64_t count = 0;
    /// They give the method and the line.
    const Deoptimization* first = nullptr;
    const Deoptimization* last = nullptr;
    /// The commonest first. Events without a stack are in none of `stacks`.
    std::vector<TextCount> reasons;
    std::vector<TextCount> actions;
    std::vector<TextCount> stacks;
};

/// Of deoptimizedCode(). The commonest first.
std::vector<DeoptimizationSite> deoptimizationSites(const JvmScope& scope, const MethodFilter& isWanted);

} // namespace stallview::analysis
