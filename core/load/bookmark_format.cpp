#include "core/load/bookmark_format.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace stallview::load {
namespace {

constexpr int bookmarkFormatVersion = 2;

Result<QJsonObject> bookmarkDocument(const QByteArray& bytes, int version)
{
    if (bytes.size() > largestBookmarkFile)
        return Error{"it is larger than 16 MiB"};
    QJsonParseError problem;
    const QJsonObject file = QJsonDocument::fromJson(bytes, &problem).object();
    if (problem.error != QJsonParseError::NoError)
        return Error{"it is damaged: " + problem.errorString()};
    if (file["version"].toInteger() > version)
        return Error{"it was written by a newer version of Stallview"};
    if (file["version"].toInteger() != version || !file["bookmarks"].isArray())
        return Error{QStringLiteral("it is not a bookmark file of format %1").arg(version)};
    return file;
}

Error damagedBookmark(std::size_t index)
{
    return {QStringLiteral("its bookmark %1 is damaged").arg(index + 1)};
}

std::optional<Time> storedTime(const QJsonValue& value)
{
    const Duration time(value.toInteger(Duration::max().count()));
    return time >= -furthestAnchorTime && time <= furthestAnchorTime ? std::optional(Time(time)) : std::nullopt;
}

std::optional<BookmarkAnchor> parseAnchor(const QJsonValue& entry)
{
    const std::optional<Time> begin = storedTime(entry["begin_ns"]);
    const std::optional<Time> end = storedTime(entry["end_ns"]);
    const std::optional<Time> nearest = storedTime(entry["nearest_ns"]);
    if (!begin || !end || !nearest || *end < *begin)
        return std::nullopt;
    BookmarkAnchor anchor{.id = entry["id"].toString(), .range = {*begin, *end}, .nearest = *nearest};
    for (const QJsonValue pair : entry["landmarks"].toArray()) {
        const std::optional<Time> time = storedTime(pair[0]);
        if (!time || !pair[1].isDouble())
            return std::nullopt;
        anchor.landmarks.push_back({*time, pair[1].toInteger()});
    }
    return anchor.id.isEmpty() != anchor.landmarks.empty() ? std::optional(anchor) : std::nullopt;
}

QJsonObject anchorObject(const BookmarkAnchor& anchor)
{
    QJsonObject object{{"begin_ns", qint64{toNs(anchor.range.begin)}},
                       {"end_ns", qint64{toNs(anchor.range.end)}},
                       {"nearest_ns", qint64{toNs(anchor.nearest)}}};
    QJsonArray landmarks;
    for (const Landmark& landmark : anchor.landmarks)
        landmarks.append(QJsonArray{qint64{toNs(landmark.time)}, qint64{landmark.value}});
    if (landmarks.isEmpty())
        object["id"] = anchor.id;
    else
        object["landmarks"] = landmarks;
    return object;
}

} // namespace

Result<StoredBookmarks> parseBookmarks(const QByteArray& bytes)
{
    const Result<QJsonObject> file = bookmarkDocument(bytes, bookmarkFormatVersion);
    if (!file)
        return file.error();
    StoredBookmarks stored{.carriedOver = file->value("carried_over").toVariant().toStringList()};
    for (const QJsonValue entry : file->value("bookmarks").toArray()) {
        StoredBookmark bookmark{.note = entry["note"].toString()};
        const QJsonArray anchors = entry["anchors"].toArray();
        for (const QJsonValue value : anchors) {
            if (std::optional<BookmarkAnchor> anchor = parseAnchor(value))
                bookmark.anchors.push_back(std::move(*anchor));
        }
        if (!entry["note"].isString() || anchors.isEmpty() || std::ssize(bookmark.anchors) != anchors.size())
            return damagedBookmark(stored.bookmarks.size());
        stored.bookmarks.push_back(std::move(bookmark));
    }
    return stored;
}

Result<Bookmarks> parseFormat1Bookmarks(const QByteArray& bytes)
{
    const Result<QJsonObject> file = bookmarkDocument(bytes, 1);
    if (!file)
        return file.error();
    Bookmarks bookmarks;
    for (const QJsonValue entry : file->value("bookmarks").toArray()) {
        const qint64 begin = entry["begin_ns"].toInteger(-1);
        const qint64 end = entry["end_ns"].toInteger(-1);
        if (begin < 0 || end < begin || !entry["note"].isString())
            return damagedBookmark(bookmarks.size());
        bookmarks.push_back({{timeFromNs(begin), timeFromNs(end)}, entry["note"].toString()});
    }
    return bookmarks;
}

QByteArray serializeBookmarks(const StoredBookmarks& stored)
{
    QJsonArray entries;
    for (const StoredBookmark& bookmark : stored.bookmarks) {
        QJsonArray anchors;
        for (const BookmarkAnchor& anchor : bookmark.anchors)
            anchors.append(anchorObject(anchor));
        entries.append(QJsonObject{{"note", bookmark.note}, {"anchors", anchors}});
    }
    const QJsonObject file{{"version", bookmarkFormatVersion},
                           {"bookmarks", entries},
                           {"carried_over", QJsonArray::fromStringList(stored.carriedOver)}};
    return QJsonDocument(file).toJson(QJsonDocument::Compact) + '\n';
}

} // namespace stallview::load
