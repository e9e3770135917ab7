#pragma once

namespace stallview {

/// Decoders are this same program started again, so every `main` that loads traces begins with this check.
bool isDecoderWorker(int argc, char** argv);

/// Serves decoding jobs on the standard streams until they close.
int runDecoderWorker();

} // namespace stallview
