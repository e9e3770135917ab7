#pragma once

#include <QIODevice>

#include <stop_token>

namespace stallview::jvm {

/// Copies a flight recording with the texts of event_secrets.h overwritten, but for the name of its main class or jar
/// and the recorder's own settings. Lengths stay, so every offset in the file does too. Returns how many bytes it left
/// out, because they are damaged or unfinished and so cannot be checked.
qint64 copyJfrWithoutSecrets(QIODevice& in, QIODevice& out, const std::stop_token& stop);

} // namespace stallview::jvm
