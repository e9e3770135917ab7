#pragma once

#include "core/load/bookmark_anchor.h"
#include "core/load/bookmarks.h"

#include <QByteArray>

namespace stallview::load {

struct StoredBookmark {
    QString note;
    std::vector<BookmarkAnchor> anchors;

    bool operator==(const StoredBookmark&) const = default;
};

/// The content of a file in format 2: the bookmarks of all recordings.
struct StoredBookmarks {
    std::vector<StoredBookmark> bookmarks;
    /// A key for each bookmark of format 1 that was taken over, so that it is not taken again.
    QStringList carriedOver;

    bool operator==(const StoredBookmarks&) const = default;
};

inline constexpr qsizetype largestBookmarkFile = qsizetype{16} << 20;

// Both refuse a file whole if any of it is unreadable, since saving would lose that part.
Result<StoredBookmarks> parseBookmarks(const QByteArray& bytes);
Result<Bookmarks> parseFormat1Bookmarks(const QByteArray& bytes);

QByteArray serializeBookmarks(const StoredBookmarks& stored);

} // namespace stallview::load
