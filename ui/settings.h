#pragma once

#include <QSettings>

namespace stallview::ui {

/// ~/.config/stallview/stallview.conf
inline QSettings userSettings()
{
    return QSettings("stallview", "stallview");
}

/// What was opened lately, the newest first. Each entry holds the paths that were opened together.
QList<QStringList> recentTraces();
void addRecentTrace(const QStringList& paths);
void clearRecentTraces();

/// The last part of each path: "jvm-g1, gc.log".
QString shortName(const QStringList& paths);

} // namespace stallview::ui
