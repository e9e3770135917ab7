#pragma once

#include "app/command.h"
#include "core/analysis/comparison.h"

namespace stallview::app {

/// --SIDE-from and --SIDE-to, where the side is such as "before".
QList<QCommandLineOption> sideOptions(const QString& side);

/// Takes the side's own ends of the range, or else --from and --to, and --filter and --span. An error is wrong usage.
Result<analysis::ComparedSide> sideOf(const QCommandLineParser& arguments, const TracePtr& trace, const QString& side);

} // namespace stallview::app
