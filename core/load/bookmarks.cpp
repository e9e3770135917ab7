#include "core/load/bookmarks.h"

#include "core/files/save_file.h"
#include "core/load/bookmark_format.h"
#include "core/load/format1_files.h"
#include "core/load/recording_parts.h"
#include "core/load/spare_recordings.h"
#include "core/model/text.h"

#include <QDir>
#include <QFileInfo>
#include <QLockFile>
#include <QSet>
#include <QStandardPaths>

#include <set>
#include <tuple>

namespace stallview::load {
namespace {

QDir bookmarkFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/bookmarks";
}

/// Empty if there is no file yet.
template <class Content>
Result<Content> readBookmarkFile(const QString& path, Result<Content> (*parse)(const QByteArray&))
{
    QFile file(path);
    if (!file.exists())
        return Content();
    Result<Content> content =
        file.open(QIODevice::ReadOnly) ? parse(file.read(largestBookmarkFile + 1)) : Error{file.errorString()};
    if (!content)
        return Error{"cannot read the bookmarks in " + path + ": " + content.error().message};
    return content;
}

struct Format1Bookmark {
    QString key;
    Bookmark bookmark;
    std::vector<BookmarkAnchor> anchors;
    /// Whether it may be another recording's, and whether that is likely.
    bool isShared = false;
    bool seemsForeign = false;
};

QString format1Key(const QString& name, const Bookmark& stored)
{
    return identityFrom(
        {name + QStringLiteral(" %1 %2 ").arg(toNs(stored.range.begin)).arg(toNs(stored.range.end)) + stored.note});
}

QStringList format1Names()
{
    return bookmarkFolder().entryList({QString(32, '?') + ".json"}, QDir::Files).replaceInStrings(".json", "");
}

Result<Bookmarks> readFormat1(const QString& name)
{
    return readBookmarkFile(bookmarkFolder().filePath(name + ".json"), parseFormat1Bookmarks);
}

/// Those in the span that no recording has taken over. Theirs may have been renamed, or now begin at another time.
Bookmarks unclaimedDuring(TimeRange span, const StoredBookmarks& stored)
{
    const QSet<QString> claimed(stored.carriedOver.begin(), stored.carriedOver.end());
    Bookmarks unclaimed;
    for (const QString& name : format1Names()) {
        const Result<Bookmarks> read = readFormat1(name);
        for (const Bookmark& bookmark : read ? *read : Bookmarks()) {
            if (span.contains(bookmark.range.begin) && !claimed.contains(format1Key(name, bookmark)))
                unclaimed.push_back(bookmark);
        }
    }
    return unclaimed;
}

void sortAndDropRepeats(Bookmarks& bookmarks)
{
    std::ranges::sort(bookmarks, {}, [](const Bookmark& bookmark) {
        return std::tie(bookmark.range.begin, bookmark.range.end, bookmark.note);
    });
    bookmarks.erase(std::unique(bookmarks.begin(), bookmarks.end()), bookmarks.end());
}

std::vector<Format1Bookmark> format1BookmarksOf(const Trace& trace, QStringList& problems)
{
    std::vector<Format1Bookmark> found;
    for (const Format1File& file : format1FilesOf(trace, format1Names())) {
        const Result<Bookmarks> read = readFormat1(file.name);
        if (!read) {
            problems << read.error().message;
            continue;
        }
        for (const auto& [stored, note] : *read) {
            const TimeRange range = converted(stored, file.stored, file.placed);
            const bool isInside = range.begin >= trace.extent.begin && range.end <= trace.extent.end;
            found.push_back({format1Key(file.name, {stored, note}),
                             {range, note},
                             anchorsFor(range, file.groups),
                             file.isShared,
                             file.isShared && !(file.isAsOpened && isInside)});
        }
    }
    return found;
}

/// Whether there were any to take.
bool carryOver(const std::vector<Format1Bookmark>& old, StoredBookmarks& stored)
{
    QSet<QString> known(stored.carriedOver.begin(), stored.carriedOver.end());
    const std::size_t before = stored.bookmarks.size();
    for (const Format1Bookmark& entry : old) {
        if (entry.seemsForeign || entry.anchors.empty() || known.contains(entry.key))
            continue;
        stored.bookmarks.push_back({entry.bookmark.note, entry.anchors});
        stored.carriedOver << entry.key;
        known << entry.key;
    }
    return stored.bookmarks.size() > before;
}

Result<StoredBookmarks> storedAndCarriedOver(const Trace& trace)
{
    Result<StoredBookmarks> stored = readBookmarkFile(bookmarkFilePath(), parseBookmarks);
    if (QStringList reportedOnReading; stored)
        carryOver(format1BookmarksOf(trace, reportedOnReading), *stored);
    return stored;
}

std::optional<Error> changeBookmarks(const Trace& trace, const std::function<void(StoredBookmarks&)>& edit)
{
    const QString path = bookmarkFilePath();
    const auto failure = [&](const QString& cause) {
        return Error{"cannot save the bookmarks in " + path + ": " + cause};
    };
    bookmarkFolder().mkpath(".");
    QFile::setPermissions(bookmarkFolder().path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    QLockFile lock(path + ".lock");
    if (!lock.tryLock(3s))
        return failure(lock.error() == QLockFile::LockFailedError
                           ? "another program is changing them"
                           : "the folder cannot be written, or the disk is full");
    Result<StoredBookmarks> stored = storedAndCarriedOver(trace);
    if (!stored)
        return stored.error();
    edit(*stored);
    const QByteArray bytes = serializeBookmarks(*stored);
    if (const Result<StoredBookmarks> readBack = parseBookmarks(bytes); !readBack)
        return failure("the file would not open again, because " + readBack.error().message);
    return files::saveFile(path, [&](QIODevice& out) { out.write(bytes); });
}

/// What makes two bookmarks the same to the user.
using PlacedNote = std::tuple<Time, Time, QString>;

/// Absent for another recording's.
std::optional<PlacedNote> placedNoteOf(const StoredBookmark& bookmark, std::span<const PartGroup> groups)
{
    const std::optional<TimeRange> range = locate(bookmark.anchors, groups);
    return range ? std::optional(PlacedNote{range->begin, range->end, bookmark.note}) : std::nullopt;
}

/// Of those that belong to the groups. One may be stored twice, with different anchors.
std::set<PlacedNote> placedNotesOf(const StoredBookmarks& stored, std::span<const PartGroup> groups)
{
    std::set<PlacedNote> notes;
    for (const StoredBookmark& bookmark : stored.bookmarks) {
        if (std::optional<PlacedNote> note = placedNoteOf(bookmark, groups))
            notes.insert(std::move(*note));
    }
    return notes;
}

} // namespace

QString bookmarkFilePath()
{
    return bookmarkFolder().filePath("bookmarks.json");
}

FoundBookmarks readBookmarks(const Trace& trace)
{
    FoundBookmarks found;
    const std::vector<Format1Bookmark> old = format1BookmarksOf(trace, found.problems);
    Result<StoredBookmarks> stored = readBookmarkFile(bookmarkFilePath(), parseBookmarks);
    if (!stored) {
        found.problems << stored.error().message;
        stored = StoredBookmarks();
    }
    // If this cannot be saved, they are shown all the same, and taken over another time.
    if (carryOver(old, *stored))
        std::ignore = changeBookmarks(trace, [](StoredBookmarks&) {});

    const std::vector<PartGroup> groups = partGroupsOf(trace);
    for (const StoredBookmark& bookmark : stored->bookmarks) {
        if (const std::optional<TimeRange> range = locate(bookmark.anchors, groups))
            found.bookmarks.push_back({*range, bookmark.note});
    }
    sortAndDropRepeats(found.bookmarks);
    found.doubtful = unclaimedDuring(trace.extent, *stored);
    for (const Format1Bookmark& entry : old) {
        if (entry.isShared)
            found.doubtful.push_back(entry.bookmark);
    }
    std::erase_if(found.doubtful, [&](const Bookmark& bookmark) {
        return std::ranges::find(found.bookmarks, bookmark) != found.bookmarks.end();
    });
    sortAndDropRepeats(found.doubtful);
    return found;
}

std::optional<Error> addBookmark(const Trace& trace, const Bookmark& bookmark)
{
    return changeBookmarks(trace, [&](StoredBookmarks& stored) {
        stored.bookmarks.push_back({bookmark.note, anchorsFor(bookmark.range, partGroupsOf(trace))});
    });
}

std::optional<Error> removeBookmark(const Trace& trace, const Bookmark& bookmark)
{
    const std::vector<PartGroup> groups = partGroupsOf(trace);
    return changeBookmarks(trace, [&](StoredBookmarks& stored) {
        std::erase_if(stored.bookmarks, [&](const StoredBookmark& each) {
            return each.note == bookmark.note && locate(each.anchors, groups) == bookmark.range;
        });
    });
}

Result<std::size_t> exportBookmarks(const Trace& trace, const QString& path)
{
    if (const std::optional<Error> error = spareRecordings(path, trace))
        return *error;
    if (QFileInfo(path).exists() && QFileInfo(path) == QFileInfo(bookmarkFilePath()))
        return Error{"cannot write " + path + ": it holds the bookmarks of all recordings. Choose another name"};
    Result<StoredBookmarks> stored = storedAndCarriedOver(trace);
    if (!stored)
        return stored.error();
    const std::vector<PartGroup> groups = partGroupsOf(trace);
    // The anchors go as they are, so that a bookmark which comes back is the same to the nanosecond.
    std::erase_if(stored->bookmarks, [&](const StoredBookmark& each) { return !locate(each.anchors, groups); });
    if (stored->bookmarks.empty())
        return Error{trace.title + " has no bookmarks to export"};
    const QByteArray bytes = serializeBookmarks({stored->bookmarks});
    if (const std::optional<Error> error = files::saveFile(path, [&](QIODevice& out) { out.write(bytes); }))
        return *error;
    return placedNotesOf(*stored, groups).size();
}

QString ImportedBookmarks::sentence() const
{
    QString text = "Added " + counted(added, "bookmark") + '.';
    if (known > 0)
        text += " Already here: " + formatCount(static_cast<std::int64_t>(known)) + '.';
    if (foreign > 0) {
        text += " Left out: " + formatCount(static_cast<std::int64_t>(foreign)) +
                " of a trace or JVM that is not open. To get the rest, open that and import the file again.";
    }
    return text;
}

Result<ImportedBookmarks> importBookmarks(const Trace& trace, const QString& path)
{
    const auto failure = [&](const QString& cause) { return Error{"cannot import " + path + ": " + cause}; };
    if (!QFileInfo::exists(path))
        return failure("there is no such file");
    const Result<StoredBookmarks> offered = readBookmarkFile(path, parseBookmarks);
    if (!offered)
        return offered.error();
    if (offered->bookmarks.empty())
        return failure("it holds no bookmarks");
    const std::vector<PartGroup> groups = partGroupsOf(trace);
    const std::size_t fitting = placedNotesOf(*offered, groups).size();
    if (fitting == 0)
        return failure("its bookmarks belong to another recording, not to " + trace.title);
    ImportedBookmarks imported;
    const std::optional<Error> error = changeBookmarks(trace, [&](StoredBookmarks& stored) {
        std::set<PlacedNote> present = placedNotesOf(stored, groups);
        for (const StoredBookmark& bookmark : offered->bookmarks) {
            const std::optional<PlacedNote> note = placedNoteOf(bookmark, groups);
            if (!note) {
                ++imported.foreign;
            } else if (present.insert(*note).second) {
                stored.bookmarks.push_back(bookmark);
                ++imported.added;
            }
        }
    });
    imported.known = fitting - imported.added;
    return error ? Result<ImportedBookmarks>(*error) : imported;
}

} // namespace stallview::load
