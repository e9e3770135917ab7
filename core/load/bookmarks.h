#pragma once

#include "core/model/result.h"
#include "core/model/time.h"

#include <QByteArray>

#include <functional>
#include <vector>

namespace stallview {

struct Bookmark {
    /// Empty for a point in time.
    TimeRange range;
    QString note;

    bool operator==(const Bookmark&) const = default;
};

using Bookmarks = std::vector<Bookmark>;

inline constexpr qsizetype largestBookmarkFile = qsizetype{16} << 20;

/// Gives them in time order. It refuses a file whole if any of it is unreadable, since saving would lose that part.
Result<Bookmarks> parseBookmarks(const QByteArray& bytes);
QByteArray serializeBookmarks(const Bookmarks& bookmarks);

/// The bookmarks of one recording, in the user's data folder. Several programs may use it at once.
class BookmarkFile {
public:
    /// Takes a Trace::identity.
    explicit BookmarkFile(const QString& identity);

    const QString& path() const { return m_path; }

    /// None if there is no file yet.
    Result<Bookmarks> read() const;
    /// These give the bookmarks as they are afterwards. They leave a file that cannot be read untouched.
    Result<Bookmarks> add(const Bookmark& bookmark) const;
    Result<Bookmarks> remove(const Bookmark& bookmark) const;

private:
    Result<Bookmarks> change(const std::function<void(Bookmarks&)>& edit) const;

    QString m_path;
};

} // namespace stallview
