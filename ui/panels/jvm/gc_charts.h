#pragma once

#include "core/analysis/jvm_series.h"
#include "core/analysis/live_set.h"

namespace stallview {

class Chart;

struct GcSeries {
    explicit GcSeries(const JvmScope& scope);

    JvmScope scope;
    std::vector<const JvmStop*> gcStops;
    std::vector<const JvmStop*> otherStops;
    std::vector<const AllocationStall*> stalls;
    std::vector<StopBin> histogram;
    std::vector<const HeapSample*> heapBefore;
    std::vector<const HeapSample*> heapAfter;
    std::vector<const HeapSample*> heapBetween;
    std::vector<const Collection*> young;
    std::vector<const Collection*> old;
    std::vector<const Collection*> metaspace;
};

// The charts' tooltips point into the JVM, which the caller keeps.
void plotStops(Chart& chart, const GcSeries& series);
void plotStopHistogram(Chart& chart, const GcSeries& series);
void plotHeapUse(Chart& chart, const GcSeries& series, const LiveSet& live);
void plotGenerations(Chart& chart, const GcSeries& series);

} // namespace stallview
