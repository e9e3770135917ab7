#pragma once

#include "core/jvm/logs/log_input.h"

#include <functional>
#include <string_view>

namespace stallview::jvm {

/// A line as a process wrote it.
struct LogLine {
    /// Trimmed, unless it is part of an overlong line.
    std::string_view text;
    /// The pod, container or process that wrote it, where the collector of the log says.
    std::string_view source;
    /// Of the file's line that it begins on, from 1.
    std::int64_t number = 0;
    LineEnd end = LineEnd::Newline;
};

/// Calls `visit` for each line, with what collectors of logs do to it undone: JSON and CSV records, the prefixes of
/// container runtimes, journald and syslog, and the wrapping of a terminal.
void forEachLogLine(LogInput& log, const std::function<void(const LogLine&)>& visit);

} // namespace stallview::jvm
