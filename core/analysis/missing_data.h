#pragma once

#include "core/model/trace.h"

namespace stallview::analysis {

/// The warnings of these kinds that may concern the range, a sentence each.
QStringList warningsAbout(const Trace& trace, TimeRange range, std::initializer_list<Diagnostic::Kind> kinds);

/// What was lost, cut, damaged or skipped, and may lie in the range.
inline QStringList missingData(const Trace& trace, TimeRange range)
{
    return warningsAbout(trace, range, {Diagnostic::Kind::Lost, Diagnostic::Kind::Skipped});
}

} // namespace stallview::analysis
