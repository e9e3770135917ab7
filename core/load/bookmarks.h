#pragma once

#include "core/model/result.h"
#include "core/model/time.h"
#include "core/model/trace.h"

#include <optional>
#include <vector>

namespace stallview::load {

struct Bookmark {
    /// On the timeline. Empty for a point in time.
    TimeRange range;
    QString note;

    bool operator==(const Bookmark&) const = default;
};

using Bookmarks = std::vector<Bookmark>;

struct FoundBookmarks {
    /// In time order.
    Bookmarks bookmarks;
    /// Those of format 1 that may or may not be this recording's. Only the user can tell.
    Bookmarks doubtful;
    /// A message for each file that cannot be read.
    QStringList problems;
};

/// The file of all bookmarks, in the user's data folder. Several programs may use it at once.
QString bookmarkFilePath();

/// Those of the recordings that are open. It takes over any that are still in format 1, and leaves their files.
FoundBookmarks readBookmarks(const Trace& trace);

// These leave a file that cannot be read untouched.
[[nodiscard]] std::optional<Error> addBookmark(const Trace& trace, const Bookmark& bookmark);
[[nodiscard]] std::optional<Error> removeBookmark(const Trace& trace, const Bookmark& bookmark);

/// Saves those of the recordings that are open, in the format of the file of all. Returns how many.
Result<std::size_t> exportBookmarks(const Trace& trace, const QString& path);

struct ImportedBookmarks {
    std::size_t added = 0;
    /// Those that were there already: with the same note, at the same place.
    std::size_t known = 0;
    /// Those of a recording that is not open, which are left out.
    std::size_t foreign = 0;

    QString sentence() const;
};

/// Adds a file's bookmarks to those that there are. It fails if none of them belongs to what is open.
Result<ImportedBookmarks> importBookmarks(const Trace& trace, const QString& path);

} // namespace stallview::load
