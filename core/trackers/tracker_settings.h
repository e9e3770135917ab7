#pragma once

#include <QDataStream>
#include <QIODevice>
#include <QStringList>

namespace stallview {

/// What the user tells the trackers.
struct TrackerSettings {
    /// Events that begin and end a span, beside those whose names say so: "app:open,app:close".
    QStringList pairs;
    /// Numeric fields to plot: "app:queue.depth".
    QStringList plots;

    /// Part of the cache's key, so every member belongs in it.
    QByteArray key() const
    {
        QByteArray bytes;
        QDataStream out(&bytes, QIODevice::WriteOnly);
        out << pairs << plots;
        return bytes;
    }

    bool operator==(const TrackerSettings&) const = default;
};

} // namespace stallview
