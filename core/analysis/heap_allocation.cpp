#include "core/analysis/heap_allocation.h"

namespace stallview::analysis {
namespace {

struct Allocation {
    TimeRange range;
    double bytes = 0;
};

/// The heap's growth plus what was reclaimed. Cycles that overlap, as a young and an old one may, count as one.
std::vector<Allocation> allocationsDuringCycles(const std::vector<Collection>& cycles)
{
    std::vector<Allocation> allocations;
    for (auto next = cycles.begin(); next != cycles.end();) {
        const Collection& first = *next;
        const Collection* last = &first;
        double reclaimed = 0;
        bool isKnown = true;
        // A log's rounded stamps make a cycle reach a little into the next.
        for (; next != cycles.end() && (&*next == &first || next->range.begin + 2ms < last->range.end); ++next) {
            const std::optional<std::int64_t> bytes = next->statistics.value(GcStatistic::BytesReclaimed);
            isKnown &= bytes.has_value();
            reclaimed += static_cast<double>(bytes.value_or(0));
            if (next->range.end > last->range.end)
                last = &*next;
        }
        if (isKnown && first.usedBefore && last->usedAfter) {
            const auto growth = static_cast<double>(*last->usedAfter - *first.usedBefore);
            allocations.push_back({{first.range.begin, last->range.end}, std::max(0.0, growth + reclaimed)});
        }
    }
    return allocations;
}

} // namespace

std::optional<double> allocationRateOf(const JvmScope& scope)
{
    double bytes = 0;
    Duration time{};
    const auto add = [&](const Allocation& allocation) {
        if (const Duration inside = allocation.range.clippedTo(scope.range).length(); inside > 0ns) {
            bytes += allocation.bytes * toSeconds(inside) / toSeconds(allocation.range.length());
            time += inside;
        }
    };
    Coverage counted;
    for (const Allocation& allocation : allocationsDuringCycles(scope.jvm->collections)) {
        add(allocation);
        counted.add(allocation.range);
    }
    const HeapReading* earlier = nullptr;
    for (const HeapReading& sample : scope.jvm->heap) {
        if (sample.when == HeapReading::When::Periodic)
            continue;
        if (earlier && sample.when == HeapReading::When::BeforeGc && sample.used >= earlier->used) {
            const TimeRange between{earlier->time, sample.time};
            if (counted.within(between) * 2 < between.length())
                add({between, static_cast<double>(sample.used - earlier->used)});
        }
        earlier = &sample;
    }
    return time > 0ns ? std::optional(bytes / toSeconds(time)) : std::nullopt;
}

} // namespace stallview::analysis
