#pragma once

#include <QIODevice>

#include <optional>
#include <stop_token>
#include <string_view>

namespace stallview::jvm {

struct LogFormat {
    /// Why the log is not read, and what to record instead. Empty for one that readGcLog() takes.
    QString refusal;
};

/// Nothing if the file is no JVM's log. It reads on until it finds a GC line, up to jvm_limits::textBeforeLog.
std::optional<LogFormat> logFormatOf(QIODevice& file, const std::stop_token& stop);

/// Whether the text has a line of a GC log that is read, even if quoted or escaped by whatever collected it.
bool holdsGcLine(std::string_view text);

} // namespace stallview::jvm
