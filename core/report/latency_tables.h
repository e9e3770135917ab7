#pragma once

#include "core/analysis/latency.h"
#include "core/report/table.h"

namespace stallview::report {

/// As the command line spells it. Both kinds of softirq latency are "softirq".
QString latencyKindName(analysis::LatencyKind kind);

/// The command for the events without which there are no such latencies, if the trace lacks them. Else empty.
QString howToRecordMissing(analysis::LatencyKind kind, const Trace& trace);

/// What the figures leave out that could change the answer, a sentence each: hosts, or a longer wait that is cut.
QStringList latencyOmissions(const Trace& trace, const analysis::Latencies& latencies, TimeRange range,
                             const analysis::LatencyFilter& filter = {});
/// "hackbench (312 threads) 97.0 %, cron (88) 2.1 %": what had the CPU during the thread's whole wait.
QString cpuHoldersText(const Trace& trace, ThreadId thread, TimeRange wait);

Place placeOf(const analysis::LatencyCase& one);

/// A row for each subject, whose place is its worst case.
Table latencyTable(const Trace& trace, const analysis::Latencies& latencies);
/// One row, for all subjects together.
Table latencySummaryTable(const analysis::Latencies& latencies);
/// Sharing out a long wait among what held the CPU takes time, so it can be stopped.
Table worstCasesTable(const Trace& trace, analysis::LatencyKind kind, const std::vector<analysis::LatencyCase>& cases,
                      const std::stop_token& stop = {});

} // namespace stallview::report
