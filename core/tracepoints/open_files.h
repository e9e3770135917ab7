#pragma once

#include "core/model/result.h"
#include "core/model/time.h"

#include <QByteArray>
#include <QString>

#include <string>
#include <vector>

// The kernel's tracepoints give a call's descriptor, but never a path. So `stallview record` lists the open files
// while it traces, and saves the list beside the recording.

namespace stallview::tracepoints {

struct OpenFile {
    int pid = 0;
    int descriptor = 0;
    std::string path;
};

struct OpenFiles {
    /// While they were being listed, on the recording's own clock.
    TimeRange listed;
    std::vector<OpenFile> files;
};

/// Where the list for a recording's file lies.
QString openFilesPath(const QString& recording);

QByteArray serializeOpenFiles(const OpenFiles& open);
/// Empty if the recording has no list. The error names the list's file.
Result<OpenFiles> readOpenFiles(const QString& recording);

} // namespace stallview::tracepoints
