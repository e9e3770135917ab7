#include "ui/sample.h"

#include "core/files/save_file.h"

#include <QDir>
#include <QFile>
#include <QResource>
#include <QStandardPaths>

namespace stallview::ui {

QString samplePath(const SampleRecording& recording)
{
    const QString file = recording.name + QStringLiteral(".tar.xz");
    const QByteArray sample = QResource(":/" + file).uncompressedData();
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::CacheLocation) + "/sample");
    QString path = folder.filePath(file);

    if (QFile present(path); present.open(QIODevice::ReadOnly) && present.readAll() == sample)
        return path;
    folder.mkpath(".");
    return files::saveFile(path, [&](QIODevice& out) { out.write(sample); }) ? QString() : path;
}

} // namespace stallview::ui
