#pragma once

#include <QIODevice>

#include <stop_token>

namespace stallview::jvm {

/// Copies the lines of a GC log that tell of collections and safepoints, without any collector's envelope. The
/// application's output stays behind, and so does the command line, but for the name of the main class or jar and the
/// -XX options that are switches or numbers.
void copyLogWithoutSecrets(QIODevice& in, QIODevice& out, const std::stop_token& stop);

} // namespace stallview::jvm
