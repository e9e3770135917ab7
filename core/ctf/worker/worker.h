#pragma once

namespace stallview::ctf {

inline constexpr const char* decoderWorkerOption = "--decoder-worker";
/// In the worker's environment: the folder that is its own to fill, and to remove when its loader is gone.
inline constexpr const char* decoderFolderVariable = "STALLVIEW_DECODER_FOLDER";
inline constexpr int exitWithoutCtfPlugin = 3;

/// Decoders are this same program started again.
bool isDecoderWorker(int argc, char** argv);

/// Serves decoding jobs on the standard streams until they close.
int runDecoderWorker();

} // namespace stallview::ctf
