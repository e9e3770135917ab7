#pragma once

#include "core/record/request.h"

namespace stallview::record {

/// The lines for a shell that do what record() does.
Result<QStringList> scriptFor(const RecordRequest& request, const Tell& tell);

/// Records until the command or the JVMs end, or a signal asks to stop.
std::optional<Error> record(const RecordRequest& request, const Tell& tell);

} // namespace stallview::record
