#pragma once

#include "core/record/attached_jvm.h"
#include "core/record/recorded_command.h"
#include "core/record/tracing.h"

namespace stallview::record {

/// What runs during any recording: the tracer, the JVMs' recordings and the user's command.
struct LiveRecording {
    LiveRecording(const RecordRequest& asked, const Tell& teller) : request(asked), tell(teller), command(asked.command)
    {
    }

    /// Checks the request, chooses the tracer and makes the folder.
    std::optional<Error> prepare();
    /// Attaches to the JVMs, starts the tracer with its files in `traceFolder`, and then the command.
    std::optional<Error> start(const QString& traceFolder);
    /// After a failed start: leaves the folder as it was found.
    void undo();
    /// Whether the command has ended, or all the JVMs that were named.
    bool isOver();
    /// Ends all tracing and JFR recordings, whatever fails, and returns the first failure.
    std::optional<Error> stop();

    const RecordRequest& request;
    const Tell& tell;
    /// For the command alone: a tracer's daemon must not inherit them.
    std::optional<QString> javaOptions;
    StopSignals stopSignals;
    RecordedCommand command;
    std::unique_ptr<Tracing> tracing;
    std::vector<std::unique_ptr<AttachedJvm>> jvms;
    bool didFolderExist = false;
};

} // namespace stallview::record
