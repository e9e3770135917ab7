#pragma once

#include <optional>

namespace stallview::load {

/// Libraries that may crash on bad input run in this same program, started again. So every `main` that loads traces
/// begins with this call. If it is such a worker, the call does its work and returns its exit status.
std::optional<int> runIfWorker(int argc, char** argv);

} // namespace stallview::load
