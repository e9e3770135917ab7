#pragma once

#include <QStringList>

#include <optional>
#include <vector>

namespace stallview::jvm {

/// What a log's path says about the set of rotated files that it belongs to.
struct RotatedName {
    QString folder;
    /// "gc.log" for "gc.log.3", "gc.log.3.current" and "gc.log-20270104".
    QString stem;
    std::optional<qint64> counter;
    /// Whether it, or another file of its set, has such an ending.
    bool isRotated = false;

    /// Such as "gc.1.log" and "gc.2.log", which may be one JVM's or two.
    bool differsOnlyInDigits(const RotatedName& other) const;
};

std::vector<RotatedName> rotatedNamesOf(const QStringList& paths);

} // namespace stallview::jvm
