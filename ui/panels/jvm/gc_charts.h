#pragma once

#include "core/analysis/jvm_series.h"
#include "core/analysis/live_set.h"

namespace stallview::ui {

class Chart;

struct GcSeries {
    explicit GcSeries(const analysis::JvmScope& scope);

    analysis::JvmScope scope;
    std::vector<const JvmStop*> gcStops;
    std::vector<const JvmStop*> otherStops;
    std::vector<const AllocationStall*> stalls;
    std::vector<analysis::StopBin> histogram;
    std::vector<const HeapReading*> heapBefore;
    std::vector<const HeapReading*> heapAfter;
    std::vector<const HeapReading*> heapBetween;
    std::vector<const Collection*> young;
    std::vector<const Collection*> old;
    std::vector<const Collection*> metaspace;
};

// The charts' tooltips point into the JVM, which the caller keeps.
void plotStops(Chart& chart, const GcSeries& series);
void plotStopHistogram(Chart& chart, const GcSeries& series);
void plotHeapUse(Chart& chart, const GcSeries& series, const analysis::LiveSet& live);
void plotGenerations(Chart& chart, const GcSeries& series);

} // namespace stallview::ui
