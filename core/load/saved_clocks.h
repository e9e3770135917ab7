#pragma once

#include "core/jvm/recording.h"
#include "core/model/result.h"
#include "core/model/trace.h"

// A short range seldom shows enough of a JVM to fit its clock, so a cut takes the fit along, in a file beside the
// JVM's.

namespace stallview::load {

/// Saves how each of the trace's JVMs was placed.
[[nodiscard]] std::optional<Error> saveJvmClocks(const Trace& trace, const QString& folder);

/// Places the JVM as was saved beside its files, if that was for this trace. Returns whether it did.
bool placeAsSaved(Trace& trace, jvm::JvmRecording& recording);

} // namespace stallview::load
