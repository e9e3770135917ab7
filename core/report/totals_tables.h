#pragma once

#include "core/model/trace.h"
#include "core/report/table.h"

namespace stallview {

/// The state's name for people. Without wake-up events, that of Blocked says that it includes waiting for a CPU.
QString stateTitle(State state, const Recorded& recorded);

Table threadsTable(const Trace& trace, TimeRange range);
Table cpusTable(const Trace& trace, TimeRange range);

} // namespace stallview
