#include "core/load/file_names.h"

#include <QDir>

#include <memory>

#include <dirent.h>

namespace stallview::load {

QString absolutePath(const QString& path)
{
    return QDir::cleanPath(path.startsWith('/') || path.isEmpty() ? path : QDir::currentPath() + '/' + path);
}

std::optional<QByteArrayList> namesIn(const QString& folder, qsizetype atMost)
{
    const auto close = [](DIR* open) { closedir(open); };
    const std::unique_ptr<DIR, decltype(close)> listing(opendir(QFile::encodeName(folder).constData()));
    if (!listing)
        return std::nullopt;
    QByteArrayList names;
    for (const dirent* entry = nullptr; names.size() < atMost && (entry = readdir(listing.get()));)
        names << entry->d_name;
    names.removeAll(".");
    names.removeAll("..");
    return names;
}

} // namespace stallview::load
