#pragma once

#include "core/model/result.h"
#include "core/record/guard.h"

#include <optional>

// Our settings ask only for the JVM's command line, of which the main class is used. But all of a JVM's recordings
// share their events, so another one can bring in its environment variables and properties.

namespace stallview::record {

/// Overwrites those texts in the JFR files that JVMs have left in a recording's folder. The error names each
/// file that may still hold some.
std::optional<Error> scrubFolder(const QString& folder);

/// Does that for the JVMs of a command. One that outlives this process writes its file later, so a guard stays
/// until nothing runs that was given `javaOptions`.
class JfrScrub {
public:
    JfrScrub(QString folder, const QString& javaOptions);

    std::optional<Error> finish();

private:
    QString m_folder;
    QByteArray m_options;
    Guard m_guard;
};

} // namespace stallview::record
