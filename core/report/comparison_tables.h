#pragma once

#include "core/analysis/stack_difference.h"
#include "core/report/table.h"

#include <QIODevice>

namespace stallview::report {

/// For people: "Worse", "Too few cases".
QString verdictTitle(analysis::Verdict verdict);

/// A side's value with its unit: "70.1 ms", "212 ms/s", "1.50 MiB/s". Empty if it is absent.
QString changeValueText(analysis::Change::Unit unit, std::optional<double> value);

/// For people: a row for each of Comparison::changes, in their order.
Table changesTable(const analysis::Comparison& comparison);
/// For people: a row for each of Comparison::settings, in their order.
Table settingsTable(const analysis::Comparison& comparison);

/// For scripts: the changes, the settings and what was not compared, the most important first.
Table comparisonTable(const analysis::Comparison& comparison);
/// The same as text for a terminal. Unless all is wanted, it leaves out most of what did not change.
QString comparisonText(const analysis::Comparison& comparison, bool wantsAll);

/// A row for each stack with a value of its own, the largest difference first. Values are for each second.
Table stackDifferenceTable(const analysis::StackDifference& difference);
/// Lines of "main;load;read 12 30", with the value before scaled to the length of the range after.
void writeFoldedDifference(QIODevice& out, const analysis::StackDifference& difference, Duration after);

} // namespace stallview::report
