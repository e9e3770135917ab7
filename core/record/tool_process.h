#pragma once

#include <QProcess>

#include <functional>

namespace stallview::record {

/// Sets the process up to run out of the terminal's reach, so that Ctrl+C cuts no step short.
void prepareTool(QProcess& process, const QString& program, const QStringList& arguments,
                 const std::function<void()>& inChild = {});
/// Waits for its end.
bool succeeds(QProcess& process);
/// What it has written to standard error, or else why it could not run.
QString complaintOf(QProcess& process);

} // namespace stallview::record
