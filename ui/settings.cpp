#include "ui/settings.h"

#include "core/model/text.h"

#include <QDir>
#include <QFileInfo>

namespace stallview::ui {

QList<QStringList> recentTraces()
{
    QList<QStringList> traces;
    QSettings settings = userSettings();
    for (int i = 0, count = settings.beginReadArray("recent"); i < count; ++i) {
        settings.setArrayIndex(i);
        if (const QStringList paths = settings.value("paths").toStringList(); !paths.isEmpty())
            traces << paths;
    }
    return traces;
}

void addRecentTrace(const QStringList& paths)
{
    constexpr int mostKept = 8;
    QList<QStringList> traces = recentTraces();
    traces.removeAll(paths);
    traces.prepend(paths);
    QSettings settings = userSettings();
    settings.beginWriteArray("recent");
    for (int i = 0; i < traces.size() && i < mostKept; ++i) {
        settings.setArrayIndex(i);
        settings.setValue("paths", traces[i]);
    }
    settings.endArray();
}

void clearRecentTraces()
{
    userSettings().remove("recent");
}

QString shortName(const QStringList& paths)
{
    QStringList names;
    for (const QString& path : paths)
        names << QFileInfo(QDir::cleanPath(path)).fileName();
    return printable(names.join(", "));
}

} // namespace stallview::ui
