#include "core/files/folders.h"

#include <QDirIterator>

#include <algorithm>
#include <filesystem>
#include <limits>

#include <fcntl.h>

namespace stallview::files {

bool isEmptyFolder(const QString& path)
{
    const QFileInfo folder(path);
    return folder.isDir() && folder.isReadable() &&
           QDir(path).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot);
}

qint64 sizeOfFolder(const QString& folder)
{
    qint64 bytes = 0;
    for (QDirIterator each(folder, QDir::Files, QDirIterator::Subdirectories); each.hasNext();)
        bytes += each.nextFileInfo().size();
    return bytes;
}

qint64 roomIn(const QString& folder)
{
    std::error_code unknown;
    const std::uintmax_t available = std::filesystem::space(QFile::encodeName(folder).data(), unknown).available;
    return qint64(std::min<std::uintmax_t>(available, std::numeric_limits<qint64>::max()) / 10 * 9);
}

FileDescriptor namelessFile()
{
    QByteArray name = QFile::encodeName(QDir::tempPath() + "/stallview.XXXXXX");
    FileDescriptor file(mkostemp(name.data(), O_CLOEXEC));
    if (file.get() >= 0)
        unlink(name.data());
    return file;
}

} // namespace stallview::files
