#pragma once

#include "core/ctf/packets/source.h"

// A cut's metadata says in its environment which range it holds, and how its host's clock was fitted in the whole.

namespace stallview::ctf {

/// The environment entries for a cut of the source.
std::map<QString, QString> cutMarkFor(const Source& source, const Excerpt& excerpt,
                                      const std::vector<HostClock>& clocks);

/// Equal for the chunks of a trace, and different for a trace and its cut, which share their UUID.
QString cutMarkOf(const Metadata& metadata);

/// The whole of it, unless it is a cut. Its clock must be as it will stay.
Excerpt markedExcerpt(const Metadata& metadata);

/// Empty unless the hosts are all those of one cut, in their order.
std::vector<HostClock> markedClocks(const Recording& recording);

} // namespace stallview::ctf
