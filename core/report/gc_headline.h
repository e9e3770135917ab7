#pragma once

#include "core/analysis/gc_summary.h"
#include "core/report/table_writer.h"

namespace stallview::report {

/// What held the application up, and then the collector's counts and pause times.
std::vector<Figure> gcFigures(const analysis::GcSummary& summary);
/// The same in words where a bare number would mislead: "not recorded", "≥ 12", "> 99.9 %".
std::vector<Figure> gcFiguresForPeople(const analysis::GcSummary& summary);
/// The few of those that lead the GC panel.
std::vector<Figure> gcHeadline(const analysis::GcSummary& summary);
/// What the figures lack and how to record it, a sentence each.
QStringList gcWarnings(const analysis::GcSummary& summary);
/// The same, after one on a JVM whose clock is not placed.
QStringList gcWarningsWithClock(const Jvm& jvm, const analysis::GcSummary& summary);
/// How to read the figures, a sentence each.
QStringList gcScopeNotes(const analysis::GcSummary& summary, bool isRange);

} // namespace stallview::report
