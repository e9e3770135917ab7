#pragma once

#include <QStringList>

namespace stallview::record {

/// The arguments of `lttng` for each step of a session that records all that Stallview uses.
struct LttngCommands {
    QStringList create;
    /// The channel and its events, and last the start.
    QList<QStringList> setUp;
    /// Stops too, and waits until the buffers are written.
    QStringList destroy;
};

/// Page faults, allocations and frees can outnumber all other events.
enum class PageEvents : bool { Without, With };

LttngCommands lttngCommands(const QString& session, const QString& folder, int cpus,
                            PageEvents pages = PageEvents::Without);

/// All of the machine's, whichever this process may use: each gets buffers.
int onlineCpus();

/// Lines for a shell that record `workload`, itself such a line, into the folder on this machine.
QStringList recordingScript(const QString& session, const QString& folder, const QString& workload,
                            PageEvents pages = PageEvents::Without);

/// The word in quotes if a POSIX shell would otherwise change it.
QString shellQuoted(const QString& word);
QString shellLine(const QStringList& words);

} // namespace stallview::record
