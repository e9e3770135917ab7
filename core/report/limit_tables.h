#pragma once

#include "core/analysis/limits.h"
#include "core/report/table.h"

namespace stallview::report {

struct CheckedLimit {
    /// As the user gave it: "--max-stop 20ms".
    QString name;
    analysis::LimitResult result;
};

/// For scripts: a row a limit.
Table limitsTable(const Trace& trace, const std::vector<CheckedLimit>& limits);
/// The same as text for a terminal.
QString limitsText(const Trace& trace, const std::vector<CheckedLimit>& limits);

} // namespace stallview::report
