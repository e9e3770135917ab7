#pragma once

#include "core/model/ids.h"
#include "core/record/trace_options.h"
#include "core/record/trigger.h"

#include <functional>
#include <vector>

namespace stallview::record {

enum class TracerChoice : std::uint8_t {
    /// LTTng if it can trace the kernel, and else perf.
    Any,
    Lttng,
    Perf,
    /// LTTng's user-space events, which need no rights.
    UserSpace,
    None,
};

struct RecordRequest {
    /// An absolute path that is new, or an empty folder.
    QString folder;
    /// The program and its arguments. Without one, recording ends with the JVMs or on a signal.
    QStringList command;
    /// Running JVMs, to be recorded instead of any that the command starts.
    std::vector<Tid> jvms;
    bool withJfr = true;
    TracerChoice tracer = TracerChoice::Any;
    TraceOptions tracing;
    /// For the flight recorder: what it saves a folder for, and after how many it ends.
    std::vector<Trigger> triggers;
    int mostFolders = 10;

    bool recordsJvmsOfCommand() const { return withJfr && jvms.empty() && !command.isEmpty(); }
};

/// Gets notes for the user.
using Tell = std::function<void(const QString&)>;

} // namespace stallview::record
