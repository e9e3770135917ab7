#pragma once

#include <string_view>
#include <vector>

namespace stallview::ftrace {

/// The ways in which kernels and trace-cmd print the event, for those that the states and trackers depend on.
/// "%d" is a field in that Notation, named by the word before it. "%{name}d" names it itself.
std::vector<std::string_view> knownLayouts(std::string_view event);

/// The text does not name an event's system. This gives the ones that its meaning depends on.
std::string_view systemOf(std::string_view event, std::string_view body);

} // namespace stallview::ftrace
