#pragma once

#include "core/ctf/packets/source.h"
#include "core/source/range_choice.h"

#include <stop_token>

namespace stallview::ctf {

/// Events that name threads and code can lie anywhere, and only decoding finds them. So before the range they are
/// looked for in this much of each trace, and in any case up to the end of the kernel's statedump.
struct NameSearch {
    qint64 kernelBytes = 32 << 20;
    qint64 userSpaceBytes = 32 << 20;
};

/// An excerpt for each source, of a recording whose clocks are corrected. It decodes up to the statedump's end.
Result<std::vector<Excerpt>> planExcerpts(const Recording& recording, const source::RangeChoice& choice,
                                          NameSearch search, int jobs, const std::stop_token& stop);

/// From now on only the events of each source's excerpt are decoded.
void limitTo(Recording& recording, const std::vector<Excerpt>& excerpts);
/// The same for the traces that are cuts, by what their metadata says.
void limitAsMarked(Recording& recording);

/// Where the search for names ended, if that was before the range.
std::optional<Time> earlyEndOfNames(const Recording& recording);

} // namespace stallview::ctf
