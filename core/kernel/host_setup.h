#pragma once

#include "core/kernel/event.h"

#include <QString>
#include <QVersionNumber>

#include <vector>

namespace stallview::kernel {

/// What is known about a traced machine before its first event.
struct HostSetup {
    QString name;
    /// Null where the trace does not say.
    QVersionNumber kernel;
    QVersionNumber tracer;
    Tracepoints tracepoints = Tracepoints::Lttng;
    /// The CPUs that have a stream, in order. Empty if the events carry the CPU themselves.
    std::vector<int> cpus;
};

} // namespace stallview::kernel
