#pragma once

#include <QStringList>

#include <cstdint>
#include <vector>

namespace stallview {

/// One trace as it lies on the disk.
struct TraceFiles {
    /// Its folder, or its only file.
    QString path;
    /// The files that may hold its events.
    QStringList files;
};

enum class TraceSelection : std::uint8_t {
    /// The traces were found by searching, so only those that overlap in time belong together.
    Found,
    /// The user named them one by one, so different hosts belong together whatever their clocks say.
    Named,
};

/// The traces that are opened together.
struct TraceFileSet {
    std::vector<TraceFiles> traces;
    TraceSelection selection = TraceSelection::Found;
};

} // namespace stallview
