#pragma once

#include "app/command.h"
#include "core/analysis/thread_choice.h"

namespace stallview::app {

/// --tid and --filter, behind the command's own options.
QList<QCommandLineOption> withThreadOptions(QList<QCommandLineOption> options);

/// Fails if the trace has no thread with the tid. Warns if no thread passes the filter.
Result<analysis::ThreadChoice> threadChoiceOf(const Invocation& call);

} // namespace stallview::app
