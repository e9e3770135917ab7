#pragma once

#include "core/analysis/explanation.h"
#include "core/model/jvm_events.h"

namespace stallview::analysis {

/// For a heading or a legend: "CPU contention".
QString causeTitle(Cause cause);

/// What held the link's thread, to follow its name: "waited 386 ms for a lock held by index-writer".
/// Without the time it follows any other measure: "waited for a lock held by index-writer".
QString linkPhrase(const ChainLink& link, bool withTime = true);

/// The whole chain, to follow the victim's name: "waited for a lock held by index-writer, which slept in nanosleep".
QString chainPhrase(const Trace& trace, std::span<const ChainLink> chain, bool withTime = true);

/// Writes the sentence and the advice, from the rest. `victims` stands in for the first link's thread, as "GC workers".
void putIntoWords(const Trace& trace, Explanation& explanation, const QString& victims = {});

/// " Its longest phase was Mark, at 612 ms.", to follow a sentence. Empty for a brief stop, or where none stands out.
QString remarkOnPhases(const Jvm& jvm, const JvmStop& stop);

} // namespace stallview::analysis
