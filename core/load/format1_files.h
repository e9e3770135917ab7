#pragma once

#include "core/load/bookmark_anchor.h"

// Format 1 had a file for whatever was opened together, named by a hash: of the hosts' UUIDs or, without a kernel
// trace, of the first moment and the first path's name. A hash cannot be undone, so the names are tried.

namespace stallview::load {

/// A name under which format 1 may have filed bookmarks of what is open now.
struct Format1File {
    QString name;
    /// What was open then.
    std::vector<PartGroup> groups;
    /// One stretch of time on the file's clock, and on the timeline.
    TimeRange stored;
    TimeRange placed;
    /// Whether other recordings have this name too, as logs without a time of day do.
    bool isShared = false;
    /// Whether the path in the name is one that the user gave now.
    bool isAsOpened = true;
};

/// Those of the names that fit the trace, the likeliest first.
std::vector<Format1File> format1FilesOf(const Trace& trace, const QStringList& names);

} // namespace stallview::load
