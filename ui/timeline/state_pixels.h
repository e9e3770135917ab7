#pragma once

#include "core/model/trace.h"
#include "ui/theme.h"
#include "ui/timeline/pixel_runs.h"

// The geometry of CPUs' and threads' bars. Each function costs per bucket, however many events there are.

namespace stallview::ui {

/// How tall a state's bar is, as a share of its lane.
float heightOf(State state);

/// Each state's layer is as tall as its share of the bucket times heightOf(state).
PixelRuns stateRuns(const Track& track, const Buckets& buckets, const Theme& colors);
/// The same for the mean of all CPUs.
PixelRuns loadRuns(const Trace& trace, const Buckets& buckets, const Theme& colors);
/// The CPU's true share of time in threads, in the colour of a thread that ran in the bucket.
PixelRuns turnRuns(const Cpu& cpu, const Buckets& buckets, const Theme& colors);
/// The number of threads that wait for the CPU, hanging from the top of the lane; four fill it. A crowded bucket
/// shows the mean of its first part.
PixelRuns queueRuns(const Cpu& cpu, const Buckets& buckets, const Theme& colors, const QColor& ground);

QColor threadColor(ThreadId thread, const Theme& colors);

} // namespace stallview::ui
