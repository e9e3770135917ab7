#pragma once

#include "core/model/jvm.h"
#include "core/report/jvm_rows.h"

namespace stallview::report {

/// A row for each phase of each pause.
JvmRows pausePhaseRows();

/// Where a stop's time went: reaching the safepoint, and its pauses' phases, indented by level. Empty if no pause in
/// it has phases. The last cell of a row is its share of the stop.
Table stopPhasesTable(const Jvm& jvm, const JvmStop& stop);

/// "GC 7  ·  Pause Young  ·  G1 Evacuation Pause  ·  heap 17 MiB → 7 MiB". Empty for a stop without a pause.
QString stopCollectionText(const Jvm& jvm, const JvmStop& stop);

} // namespace stallview::report
