#pragma once

#include "core/jvm/recording.h"
#include "core/model/recording_part.h"

namespace stallview::load {

/// A hash of the words in any order, safe as a file name.
QString identityFrom(QStringList words);

/// For a recording as its reader leaves it, before anything shifts its times.
RecordingPart partOf(const jvm::JvmRecording& recording, bool wantsLandmarks);

} // namespace stallview::load
