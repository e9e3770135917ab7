#pragma once

#include "core/model/trace.h"

namespace stallview::report {

/// A line for each JVM on what its files hold: "app (pid 7): 12 collections, 14 GC pauses, in 10.0 s."
QStringList describeJvmContents(const Trace& trace);

} // namespace stallview::report
