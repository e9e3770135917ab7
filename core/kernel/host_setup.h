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
    /// Whether the trace states that it has only the events that happen in some threads.
    bool isFiltered = false;
    /// The CPUs that have a stream, in order. Empty if the events carry the CPU themselves.
    std::vector<int> cpus;
    /// By CPU, the time of its last event. For a tracer that stops one CPU after another, and does not say when.
    std::vector<Time> lastEvents;
};

} // namespace stallview::kernel
