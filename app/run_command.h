#pragma once

#include "app/command.h"

namespace stallview {

/// Parses the arguments, which begin with the program's name, loads the trace and runs the command.
ExitStatus runCommand(const Command& command, const QStringList& arguments);

} // namespace stallview
