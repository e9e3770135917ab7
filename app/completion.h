#pragma once

#include "app/command.h"

namespace stallview::app {

/// Lists what a shell can complete, a line each. A command is its name. An option is its name with dashes, then
/// the name of its value if it takes one, then the values to choose from if they are few; all parted by spaces.
inline constexpr auto completionOption = "--list-completions";

/// For the command, or for the program itself if that is null.
void printCompletions(const Command* command);

} // namespace stallview::app
