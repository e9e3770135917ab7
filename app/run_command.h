#pragma once

#include "app/command.h"

namespace stallview::app {

/// What --format takes.
QStringList formatNames();
/// Its own, and those that it shares with other commands.
QList<QCommandLineOption> optionsOf(const Command& command);

/// For a command with a second recording, which may be the first again. It has its JVMs' lanes. Tells the user of
/// warnings, or why it is null.
TracePtr loadAnother(const Invocation& call, const QStringList& paths);

/// Parses the arguments, which begin with the program's name, loads the trace and runs the command.
ExitStatus runCommand(const Command& command, const QStringList& arguments);

} // namespace stallview::app
