#pragma once

#include <QIODevice>

#include <stop_token>

namespace stallview::jvm {

struct CleanedChunk {
    QByteArray bytes;
    /// False if some of it is damaged or unfinished, and so may still hold secrets.
    bool isChecked = false;
};

/// One chunk of a flight recording with the texts of event_secrets.h overwritten, but for the name of its main class
/// or jar and the recorder's own settings. Lengths stay, so every offset does too.
CleanedChunk chunkWithoutSecrets(QByteArrayView chunk);

/// Does that to each chunk. Returns how many bytes it left out, because they cannot be checked.
qint64 copyJfrWithoutSecrets(QIODevice& in, QIODevice& out, const std::stop_token& stop);

} // namespace stallview::jvm
