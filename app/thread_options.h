#pragma once

#include "app/command.h"
#include "core/analysis/thread_choice.h"
#include "core/report/resource_table.h"

namespace stallview::app {

/// --tid and --filter, behind the command's own options.
QList<QCommandLineOption> withThreadOptions(QList<QCommandLineOption> options);

/// Fails if the trace has no thread with the tid. Warns if no thread passes the filter.
Result<analysis::ThreadChoice> threadChoiceOf(const Invocation& call);

/// For Command::misuse.
QString misusedThreadOption(const QCommandLineParser& arguments);

/// Prints the table for the chosen threads, after a warning for all that it lacks. `reorder` is optional.
ExitStatus printResourceTable(const Invocation& call, const report::ResourceTable& source,
                              const std::function<void(report::Table&)>& reorder = {});

} // namespace stallview::app
