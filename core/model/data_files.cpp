#include "core/model/data_files.h"

#include <QCoreApplication>
#include <QDir>

namespace stallview {

QString dataFile(const QString& name)
{
    const QDir programFolder(QCoreApplication::applicationDirPath());
    const QString relative = "share/stallview/" + name;
    return QDir::cleanPath(programFolder.filePath(programFolder.exists(relative) ? relative : "../" + relative));
}

} // namespace stallview
