#pragma once

#include "core/analysis/explanation.h"
#include "core/analysis/habit.h"
#include "core/analysis/jvm_scope.h"

#include <stop_token>

namespace stallview::analysis {

/// Every JVM stops for some milliseconds now and then, however short its recording is.
inline Duration leastJvmDelay(TimeRange range)
{
    return std::max<Duration>(leastWorthTelling(range), 25ms);
}

/// A finding of the JVM as a whole, whose worst case went on the one cause.
Finding findingOfJvm(const Jvm& jvm, TimeRange worst, Cause cause, const QString& culprit, const QString& sentence,
                     const QString& advice);

/// The stops that were far too long or were held up, by cause and culprit.
std::vector<Finding> slowStopFindings(const Trace& trace, std::span<const JvmScope> scopes, TimeRange range,
                                      const std::stop_token& stop);

} // namespace stallview::analysis
