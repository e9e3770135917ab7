#pragma once

#include "core/jvm/logs/log_text.h"

/// What PrintGCDetails adds to a JDK 8 log's pauses: the generations and the phases.
namespace stallview::jvm {

/// Takes a bracket's name, "ParNew", and its last text, ": 7744K->895K(8640K), 0.0395409 secs".
void readJdk8Space(std::string_view name, std::string_view text, CollectionSpaces& spaces);
/// Takes G1's "7168.0K(7168.0K)->0.0B(4096.0K) Survivors: 0.0B->1024.0K", which follows "Eden: ".
void readJdk8YoungRegions(std::string_view text, CollectionSpaces& spaces);

/// The words that a bracket begins with.
std::string_view jdk8BracketName(std::string_view text);

struct Jdk8Phase {
    std::string_view name;
    /// Without its name.
    PausePhase phase;
};

/// A row of the table that follows one of G1's pauses. For the workers' phases it gives their mean.
std::optional<Jdk8Phase> jdk8TablePhaseIn(std::string_view text);

} // namespace stallview::jvm
