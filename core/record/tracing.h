#pragma once

#include "core/model/result.h"
#include "core/record/request.h"

#include <memory>

namespace stallview::record {

/// How far back a flight recorder's buffers reached when they were saved.
struct BufferReach {
    /// On the CPU with the most events. Absent where only reading the events would tell.
    std::optional<Duration> length;
    /// False if no buffer can have filled up yet, so that they may hold more in time.
    bool mayBeFull = false;
};

/// A tracer's session. It ends with this object at the latest, or with this process if that is killed.
/// This class itself traces nothing.
class Tracing {
public:
    Tracing() = default;
    virtual ~Tracing() = default;
    Q_DISABLE_COPY_MOVE(Tracing)

    virtual bool tracesKernel() const { return false; }
    /// Lines for a shell that trace into the folder around `workload`, itself such lines.
    virtual QStringList script(const QString& /*folder*/, const QString& workload) const { return {workload}; }

    virtual std::optional<Error> start(const QString& /*folder*/, const Tell& /*tell*/) { return {}; }
    /// To be called several times a second. Fails if tracing has ended by itself.
    virtual std::optional<Error> keepUp() { return {}; }
    /// For a flight recorder: writes the buffers into an empty folder. What is older than `from` may be left out.
    virtual Result<BufferReach> save(const QString& /*folder*/, Time /*from*/) { return BufferReach(); }
    /// Tells the tracer's warnings, such as of discarded events.
    virtual std::optional<Error> stop(const Tell& /*tell*/) { return {}; }
};

/// The tracer that is asked for, not yet started. An error says what is missing, and what can still be recorded.
Result<std::unique_ptr<Tracing>> chooseTracing(const RecordRequest& request, const Tell& tell);
/// The same, but where none can trace, the one that is to be set up.
std::unique_ptr<Tracing> tracingForScript(const RecordRequest& request, const Tell& tell);

/// What to add to an error about the rights to trace the kernel.
QString offerWithoutKernel();

/// For a tracing session or a JFR recording.
QString newSessionName();

} // namespace stallview::record
