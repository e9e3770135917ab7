#pragma once

#include "core/ctf/packets/source.h"
#include "core/jvm/recording.h"
#include "core/model/recording_part.h"

namespace stallview {

/// A hash of the words in any order, safe as a file name.
QString identityFrom(QStringList words);

/// One for each source, in their order. A trace keeps its id as it grows, and in each rotated chunk.
std::vector<RecordingPart> partsOf(const ctf::Recording& recording);

/// For a recording as its reader leaves it, before anything shifts its times.
RecordingPart partOf(const JvmRecording& recording);

} // namespace stallview
