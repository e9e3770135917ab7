#include "core/tracepoints/open_files.h"

#include "core/tracepoints/record.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace stallview::tracepoints {

QString openFilesPath(const QString& recording)
{
    return recording + ".files.json";
}

QByteArray serializeOpenFiles(const OpenFiles& open)
{
    QJsonArray files;
    for (const OpenFile& file : open.files)
        files.append(QJsonArray{file.pid, file.descriptor, QString::fromStdString(file.path)});
    const QJsonObject list{
        {"begin_ns", qint64{toNs(open.listed.begin)}}, {"end_ns", qint64{toNs(open.listed.end)}}, {"files", files}};
    return QJsonDocument(list).toJson(QJsonDocument::Compact) + '\n';
}

Result<OpenFiles> readOpenFiles(const QString& recording)
{
    constexpr qint64 largestList = 64 << 20;
    QFile file(openFilesPath(recording));
    if (!QFileInfo(file).isFile())
        return OpenFiles();
    const bool isRead = file.size() <= largestList && file.open(QIODevice::ReadOnly);
    const QJsonDocument list = QJsonDocument::fromJson(isRead ? file.readAll() : QByteArray());
    OpenFiles open{{timeFromNs(list["begin_ns"].toInteger()), timeFromNs(list["end_ns"].toInteger())}};
    if (open.listed.begin <= Time() || open.listed.end < open.listed.begin || open.listed.end > latestTime)
        return Error{file.fileName() + ": cannot be read, is damaged or is over 64 MiB, so files have no names."};
    for (const QJsonValue entry : list["files"].toArray())
        open.files.push_back({entry[0].toInt(-1), entry[1].toInt(-1), entry[2].toString().toStdString()});
    return open;
}

} // namespace stallview::tracepoints
