#pragma once

#include "core/model/trace.h"

#include <optional>
#include <span>

namespace stallview::load {

/// The year 2116. Up to here, a difference of two times cannot overflow.
inline constexpr Duration furthestAnchorTime{(std::int64_t{1} << 62) - 1};

/// Where a bookmark lies in one RecordingPart, and how to know that part again. Times are on the part's own clock.
struct BookmarkAnchor {
    /// Either the part's id, or else some of its landmarks.
    QString id;
    std::vector<Landmark> landmarks;
    TimeRange range;
    /// The part's moment that is nearest to the range. It differs for a bookmark beyond the part's ends.
    Time nearest;

    bool operator==(const BookmarkAnchor&) const = default;
};

/// Parts that go together: the CTF traces of a host, or the files of a JVM.
using PartGroup = std::vector<RecordingPart>;

/// Whether its times are those of the timeline.
bool isOnTimeline(const Jvm& jvm, const Trace& trace);
/// The hosts first, then the JVMs that are on the timeline.
std::vector<PartGroup> partGroupsOf(const Trace& trace);

/// The range on another clock, given one stretch of time on both.
TimeRange converted(TimeRange range, TimeRange from, TimeRange to);

/// Anchors in whatever was recording during the range of the timeline, or else in what is nearest.
std::vector<BookmarkAnchor> anchorsFor(TimeRange range, std::span<const PartGroup> groups);
/// The range on the timeline, by the first anchor that belongs to one of the parts.
std::optional<TimeRange> locate(std::span<const BookmarkAnchor> anchors, std::span<const PartGroup> groups);

} // namespace stallview::load
