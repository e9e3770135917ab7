#pragma once

#include <QByteArrayList>
#include <QString>

#include <optional>

// Qt takes a path that begins with a colon for one of its resources, and cannot see names that are not UTF-8.

namespace stallview::load {

/// Clean, and from the root.
QString absolutePath(const QString& path);

/// The names in the folder, as the system has them. Nothing if it cannot be listed, with the reason in errno.
/// It stops after `atMost` names.
std::optional<QByteArrayList> namesIn(const QString& folder, qsizetype atMost);

} // namespace stallview::load
