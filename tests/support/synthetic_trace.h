#pragma once

#include "core/model/jvm.h"
#include "core/model/trace.h"

namespace stallview::test {

struct TraceShape {
    int cpus = 2;
    int threads = 12;
    int threadsPerProcess = 4;
    /// How often a thread gets a CPU, all CPUs together. The last thread never does.
    int turns = 2000;
    unsigned seed = 1;
};

/// A random but consistent schedule of threads named "worker-N", with tids from 1000 on. Each turn is a wake-up by the
/// thread before it on that CPU, a wait, a run and a `read`.
Trace syntheticTrace(const TraceShape& shape);

/// A JVM of the trace's first three threads, with events spread evenly: thread 0 is its VM thread, thread 1 compiles.
Jvm syntheticJvm(const Trace& trace, int pauses, int compilations);

} // namespace stallview::test
