#pragma once

#include "core/analysis/comparison.h"
#include "core/report/table.h"

namespace stallview::report {

/// For people: "Worse", "Too few cases".
QString verdictTitle(analysis::Verdict verdict);
/// "Span", "System call".
QString topicTitle(analysis::ChangeTopic topic);
/// A side's value with its unit: "70.1 ms", "212 ms/s", "1.50 MiB/s". Empty if it is absent.
QString changeValueText(analysis::Change::Unit unit, std::optional<double> value);

/// A row for each of Comparison::changes, in their order. Its times belong to two traces, so none has a title.
Table changesTable(const analysis::Comparison& comparison);
/// A row for each of Comparison::settings, in their order.
Table settingsTable(const analysis::Comparison& comparison);

} // namespace stallview::report
