#pragma once

#include "core/analysis/explanation.h"

namespace stallview::analysis {

/// The name, with a note if the thread is the tracer's.
QString blamedName(const Trace& trace, const Culprit& culprit);

/// As chainPhrase() without times, and with that note.
QString blamingPhrase(const Trace& trace, std::vector<ChainLink> chain);

/// "once", "twice", "3 times".
QString timesText(std::size_t count);

/// "twice, for up to 41.0 ms".
QString howOftenAndLong(std::size_t count, Duration longest);

/// "a", "a and b", "a, b and c", and beyond three "a, b and 5 others". Repeats count once.
QString namesText(QStringList names);

/// What findings cannot be made from this recording, and what to record for them.
QStringList blindSpotsOf(const Trace& trace, bool hasHabits);

} // namespace stallview::analysis
