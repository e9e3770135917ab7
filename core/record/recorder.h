#pragma once

#include "core/model/result.h"
#include "core/record/lttng_commands.h"

#include <functional>
#include <optional>

namespace stallview::record {

struct RecordRequest {
    /// An absolute path that is new, or an empty folder.
    QString folder;
    /// The program and its arguments.
    QStringList command;
    bool withJfr = true;
    PageEvents pages = PageEvents::Without;
};

/// The lines for a shell that do what record() does.
Result<QStringList> scriptFor(const RecordRequest& request);

/// Traces the kernel while the command runs, or until a signal asks to stop. `tell` gets notes for the user.
std::optional<Error> record(const RecordRequest& request, const std::function<void(const QString&)>& tell);

} // namespace stallview::record
