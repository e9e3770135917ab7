#pragma once

#include "core/record/process.h"

#include <optional>

// HotSpot's attach protocol, which is what jcmd speaks. It needs no JDK, and reaches into containers.

namespace stallview::record {

/// Whether the process is a HotSpot JVM that has finished starting.
bool isHotspot(const Process& process);

/// Runs a jcmd command, and returns what it printed. Asking a JVM to listen takes a SIGQUIT, which ends most other
/// programs, so that is sent only to a JVM that is known to take it as meant.
Result<QString> runJcmd(const Process& jvm, const QString& command);

/// Puts a new file of this name into the JVM's /tmp, as its user's own.
std::optional<Error> putInTemporaryFolder(const Process& jvm, const QString& name, const QByteArray& content);
/// Removes that file, and any that an interrupted runJcmd() has left.
void clearTemporaryFolder(const Process& jvm, const QString& name);

} // namespace stallview::record
