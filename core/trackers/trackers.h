#pragma once

#include "core/trackers/disk_tracker.h"
#include "core/trackers/family_tracker.h"
#include "core/trackers/interrupt_tracker.h"
#include "core/trackers/lock_tracker.h"
#include "core/trackers/mark_tracker.h"
#include "core/trackers/memory_stall_tracker.h"
#include "core/trackers/native_trackers.h"
#include "core/trackers/network_tracker.h"
#include "core/trackers/page_tracker.h"
#include "core/trackers/plot_tracker.h"
#include "core/trackers/power_tracker.h"
#include "core/trackers/process_names.h"
#include "core/trackers/timer_tracker.h"
#include "core/trackers/trace_marker_tracker.h"
#include "core/trackers/tracker_settings.h"

namespace stallview::trackers {

/// Every tracker, in the order in which they get an event. core/kernel/tracker.h says how to write one.
struct Trackers {
    kernel::LiveTrace& trace;
    const TrackerSettings settings;

    TimerTracker timers{trace};
    ProcessNames processNames{trace};
    FamilyTracker families{trace};
    DiskTracker disks{trace};
    LockTracker locks{trace};
    NetworkTracker network{trace};
    MemoryStallTracker memoryStalls{trace};
    PageTracker pages{trace};
    PowerTracker power{trace};
    InterruptTracker interrupts{trace};
    LaneOwners owners{trace};
    PairTracker pairs{trace, owners, settings.pairs};
    MarkTracker marks{trace, owners, pairs};
    TraceMarkerTracker traceMarkers{trace, owners};
    PlotTracker plots{trace, settings.plots};
    NativeTrackers native{trace, settings.symbolFiles};
};

} // namespace stallview::trackers
