#pragma once

#include <string>
#include <string_view>

namespace stallview::jvm {

/// What kubectl, a container runtime, docker compose, journald or syslog put in front of a line.
struct LinePrefix {
    /// "shop-0/app" or "host java[231]". Empty if the prefix is only a time.
    std::string_view source;
    /// Whether the runtime cut the line, which goes on in the next.
    bool isPartial = false;
};

/// Leaves a line alone that has no such prefix.
LinePrefix takeLinePrefix(std::string_view& line);

/// The words of a prefix of unknown form that may name its writer, which are those that are no time or count.
std::string namesIn(std::string_view prefix);

} // namespace stallview::jvm
