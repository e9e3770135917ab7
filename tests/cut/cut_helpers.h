#pragma once

#include "core/load/cut.h"
#include "tests/support/test_data.h"

namespace stallview::test {

inline load::LoadRequest requestForRange(const QStringList& paths, TimeRange range)
{
    return {.paths = paths, .range = [range](const TimeContext&) { return Result<TimeRange>(range); }};
}

/// Ends the program if it fails.
inline load::SavedCut saveCut(const QStringList& paths, TimeRange range, const QString& folder)
{
    const Result<load::SavedCut> cut = load::saveCut(requestForRange(paths, range), folder);
    if (!cut)
        qFatal("%s", qPrintable(cut.error().message));
    return *cut;
}

inline TracePtr loadRange(const QStringList& paths, TimeRange range)
{
    const Result<TracePtr> trace = load::loadTrace(requestForRange(paths, range));
    if (!trace)
        qFatal("%s", qPrintable(trace.error().message));
    return *trace;
}

} // namespace stallview::test
