#include "core/analysis/memory_summary.h"

namespace stallview::analysis {
namespace {

void addSpaceUse(SpaceSummary& space, GenerationUse use)
{
    space.peak = std::max(space.peak, std::max(use.before, use.after).get());
    if (!use.after)
        return;
    space.afterFirst = space.afterFirst.value_or(*use.after);
    space.afterLast = *use.after;
}

} // namespace

MemorySummary summariseMemory(const JvmScope& scope)
{
    MemorySummary summary{.liveSet = liveSetOf(scope)};
    scope.forEach(scope.jvm->collections, [&](const Collection& collection) {
        const CollectionSpaces& spaces = collection.spaces;
        addSpaceUse(summary.heap, {collection.usedBefore, collection.usedAfter});
        addSpaceUse(summary.young, spaces.young);
        addSpaceUse(summary.old, spaces.old);
        addSpaceUse(summary.metaspace, {.after = spaces.metaspace});
        if (spaces.promoted)
            summary.promoted = saturatedSum(summary.promoted.value_or(0), *spaces.promoted);
    });
    const Duration observed = scope.jvm->extent.clippedTo(scope.range).length();
    if (summary.promoted && observed > 1ns && scope.jvm->timeBase != JvmTimeBase::None)
        summary.promotionRate = static_cast<double>(*summary.promoted) / toSeconds(observed);
    return summary;
}

} // namespace stallview::analysis
