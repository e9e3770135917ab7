#pragma once

#include "core/ctf/metadata/metadata.h"

namespace stallview::ctf {

/// The metadata as babeltrace2 is to see it. Every file becomes a stream of its own, and the library learns
/// nothing of packet ends, losses or the tracer, about which it is too strict. Its clock counts raw cycles.
std::string writeTsdl(const Metadata& metadata);

} // namespace stallview::ctf
