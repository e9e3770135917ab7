#pragma once

#include <QString>

namespace stallview::load {

/// For a Perfetto trace or the text of perf script: what it is, that it is not read, and what to do instead.
/// Empty for any other file. Judges by the start of the content.
QString refusalOfForeignTrace(const QString& path);

} // namespace stallview::load
