#pragma once

#include "core/jvm/recording.h"
#include "core/model/result.h"

#include <QIODevice>

namespace stallview::load {

/// Judges by the content. Also true for JVM formats that are known but not read, so that the error can
/// say what to record instead.
bool isJvmFile(const QString& path);

/// Whether a short text only quotes a few lines of a GC log, as notes on a recording do. A JVM's own lines among its
/// program's output are no quotes.
bool onlyQuotesGcLog(const QString& path);

/// Tells the format from the content and calls its reader. The error does not name the file.
Result<jvm::JvmReading> readJvmFile(QIODevice& file, const jvm::JvmReadOptions& options = {});

} // namespace stallview::load
