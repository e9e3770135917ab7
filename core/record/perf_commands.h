#pragma once

#include "core/record/trace_options.h"

#include <QStringList>

namespace stallview::record {

/// The arguments of `perf`, up to its workload, that record what LTTng would as far as perf can. perf refuses events
/// that the kernel lacks, so only the `available` ones are named, or all if that list is empty.
QStringList perfArguments(const QString& file, const TraceOptions& options, const QStringList& available);

} // namespace stallview::record
