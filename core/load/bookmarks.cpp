#include "core/load/bookmarks.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLockFile>
#include <QSaveFile>
#include <QStandardPaths>

namespace stallview {
namespace {

constexpr int bookmarkFormatVersion = 1;

void sortBookmarks(Bookmarks& bookmarks)
{
    std::ranges::stable_sort(bookmarks, {}, [](const Bookmark& bookmark) { return bookmark.range.begin; });
}

} // namespace

Result<Bookmarks> parseBookmarks(const QByteArray& bytes)
{
    if (bytes.size() > largestBookmarkFile)
        return Error{"it is larger than 16 MiB"};
    QJsonParseError problem;
    const QJsonObject file = QJsonDocument::fromJson(bytes, &problem).object();
    if (problem.error != QJsonParseError::NoError)
        return Error{"it is damaged: " + problem.errorString()};
    if (file["version"].toInteger() > bookmarkFormatVersion)
        return Error{"it was written by a newer version of Stallview"};
    if (file["version"].toInteger() < 1 || !file["bookmarks"].isArray())
        return Error{"it is not a bookmark file"};
    Bookmarks bookmarks;
    for (const QJsonValue entry : file["bookmarks"].toArray()) {
        const qint64 begin = entry["begin_ns"].toInteger(-1);
        const qint64 end = entry["end_ns"].toInteger(-1);
        if (begin < 0 || end < begin || !entry["note"].isString())
            return Error{QStringLiteral("its bookmark %1 is damaged").arg(bookmarks.size() + 1)};
        bookmarks.push_back({{timeFromNs(begin), timeFromNs(end)}, entry["note"].toString()});
    }
    sortBookmarks(bookmarks);
    return bookmarks;
}

QByteArray serializeBookmarks(const Bookmarks& bookmarks)
{
    QJsonArray entries;
    for (const Bookmark& bookmark : bookmarks) {
        entries.append(QJsonObject{{"begin_ns", qint64{toNs(bookmark.range.begin)}},
                                   {"end_ns", qint64{toNs(bookmark.range.end)}},
                                   {"note", bookmark.note}});
    }
    return QJsonDocument(QJsonObject{{"version", bookmarkFormatVersion}, {"bookmarks", entries}}).toJson();
}

BookmarkFile::BookmarkFile(const QString& identity)
    : m_path(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/bookmarks/" + identity + ".json")
{
}

Result<Bookmarks> BookmarkFile::read() const
{
    QFile file(m_path);
    if (!file.exists())
        return Bookmarks();
    Result<Bookmarks> bookmarks =
        file.open(QIODevice::ReadOnly) ? parseBookmarks(file.read(largestBookmarkFile + 1)) : Error{file.errorString()};
    if (!bookmarks)
        return Error{"cannot read the bookmarks in " + m_path + ": " + bookmarks.error().message};
    return bookmarks;
}

Result<Bookmarks> BookmarkFile::add(const Bookmark& bookmark) const
{
    return change([&](Bookmarks& bookmarks) {
        std::erase(bookmarks, bookmark);
        bookmarks.push_back(bookmark);
        sortBookmarks(bookmarks);
    });
}

Result<Bookmarks> BookmarkFile::remove(const Bookmark& bookmark) const
{
    return change([&](Bookmarks& bookmarks) { std::erase(bookmarks, bookmark); });
}

Result<Bookmarks> BookmarkFile::change(const std::function<void(Bookmarks&)>& edit) const
{
    const auto failure = [this](const QString& cause) {
        return Error{"cannot save the bookmarks in " + m_path + ": " + cause};
    };
    const QString folder = QFileInfo(m_path).path();
    QDir().mkpath(folder);
    QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    QLockFile lock(m_path + ".lock");
    if (!lock.tryLock(3s))
        return failure(lock.error() == QLockFile::LockFailedError ? "another program is changing them"
                                                                  : "the folder cannot be written");
    Result<Bookmarks> bookmarks = read();
    if (!bookmarks)
        return bookmarks;
    edit(*bookmarks);
    const QByteArray bytes = serializeBookmarks(*bookmarks);
    if (const Result<Bookmarks> readBack = parseBookmarks(bytes); !readBack)
        return failure("the file would not open again, because " + readBack.error().message);
    QSaveFile file(m_path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.commit())
        return failure(file.errorString());
    return bookmarks;
}

} // namespace stallview
