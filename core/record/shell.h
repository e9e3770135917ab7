#pragma once

#include <QStringList>

namespace stallview::record {

/// The word in quotes if a POSIX shell would otherwise change it.
QString shellQuoted(const QString& word);
QString shellLine(const QStringList& words);

} // namespace stallview::record
