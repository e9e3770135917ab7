#pragma once

#include "core/model/trace.h"
#include "core/report/table.h"

namespace stallview::report {

/// A row for each host.
Table hostClocksTable(const Trace& trace);

/// "moved by -3.70 s ± 412 µs, from 514 TCP packets", or "not synchronised".
QString hostClockText(const Trace& trace, HostId host);
/// The method and its limits, in sentences.
QString hostClockExplanation(const Trace& trace, HostId host);
/// Whether its times may be any distance from the first host's.
bool isClockInDoubt(const Trace& trace, HostId host);

} // namespace stallview::report
