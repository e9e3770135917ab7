#include "core/load/bookmark_anchor.h"

#include "core/jvm/recording.h"

#include <cmath>
#include <map>
#include <set>

namespace stallview::load {
namespace {

/// Zero if they touch.
Duration distanceBetween(TimeRange left, TimeRange right)
{
    const Time lastBegin = std::max(left.begin, right.begin);
    return lastBegin - std::min({left.end, right.end, lastBegin});
}

/// Those around the time, which stay with it when a log is rotated, and some from all over, in case two runs agree
/// for a while.
std::vector<Landmark> landmarksFor(Time time, const std::vector<Landmark>& all)
{
    constexpr std::ptrdiff_t eachSide = 4;
    constexpr std::ptrdiff_t spread = 6;
    const std::ptrdiff_t count = std::ssize(all);
    const std::ptrdiff_t next = std::ranges::lower_bound(all, time, {}, &Landmark::time) - all.begin();
    std::set<std::ptrdiff_t> chosen;
    for (std::ptrdiff_t i = std::max(next, eachSide) - eachSide; i < std::min(next + eachSide, count); ++i)
        chosen.insert(i);
    for (std::ptrdiff_t i = 0; i < spread && count > 0; ++i)
        chosen.insert(i * (count - 1) / (spread - 1));
    std::vector<Landmark> landmarks;
    landmarks.reserve(chosen.size());
    for (const std::ptrdiff_t i : chosen)
        landmarks.push_back(all[i]);
    return landmarks;
}

bool hasLandmark(const std::vector<Landmark>& all, const Landmark& wanted)
{
    // A log's times are rounded, by an amount that depends on the line that it begins with.
    constexpr Duration slack = 3ms;
    const auto first = std::ranges::lower_bound(all, wanted.time - slack, {}, &Landmark::time);
    const auto end = std::ranges::upper_bound(all, wanted.time + slack, {}, &Landmark::time);
    return std::ranges::find(first, end, wanted.value, &Landmark::value) != end;
}

bool belongsTo(const BookmarkAnchor& anchor, const RecordingPart& part)
{
    if (distanceBetween(jvm::hullOf(anchor.range, {anchor.nearest, anchor.nearest}), jvm::widened(part.recorded, 3ms)) >
        0ns)
        return false;
    if (anchor.landmarks.empty())
        return anchor.id == part.id;
    if (!part.landmarks)
        return false;
    std::size_t found = 0;
    std::size_t missing = 0;
    for (const Landmark& landmark : anchor.landmarks) {
        if (hasLandmark(*part.landmarks, landmark))
            ++found;
        else if (part.recorded.contains(landmark.time))
            ++missing;
    }
    // A few may be missing: a line that was half written, or damaged since.
    return found >= std::min<std::size_t>({anchor.landmarks.size(), part.landmarks->size(), 3}) && found > 4 * missing;
}

BookmarkAnchor anchorIn(const RecordingPart& part, TimeRange range)
{
    BookmarkAnchor anchor{.range = converted(range, part.placed, part.recorded)};
    anchor.nearest = std::max(part.recorded.begin, std::min(anchor.range.begin, part.recorded.end));
    if (part.landmarks)
        anchor.landmarks = landmarksFor(anchor.nearest, *part.landmarks);
    if (anchor.landmarks.empty())
        anchor.id = part.id;
    return anchor;
}

} // namespace

bool isOnTimeline(const Jvm& jvm, const Trace& trace)
{
    // Where nothing could be placed, the first JVM lends the timeline its span.
    return jvm.clock.isPlaced() ||
           (!trace.hasKernelTrace() && &jvm == trace.jvms.front().get() && jvm.extent == trace.extent);
}

std::vector<PartGroup> partGroupsOf(const Trace& trace)
{
    std::vector<PartGroup> groups;
    for (const RecordingPart& part : trace.parts) {
        groups.resize(std::max(groups.size(), indexOf(part.host) + 1));
        groups[indexOf(part.host)].push_back(part);
    }
    for (const auto& jvm : trace.jvms) {
        if (isOnTimeline(*jvm, trace))
            groups.push_back(jvm->parts);
    }
    return groups;
}

TimeRange converted(TimeRange range, TimeRange from, TimeRange to)
{
    // A long double holds every 64-bit integer.
    const auto ns = [](Time time) { return static_cast<long double>(toNs(time)); };
    const long double rate = from.empty() ? 1 : (ns(to.end) - ns(to.begin)) / (ns(from.end) - ns(from.begin));
    const auto convert = [&](Time time) {
        const auto limit = static_cast<long double>(furthestAnchorTime.count());
        return timeFromNs(std::llround(std::clamp(ns(to.begin) + (ns(time) - ns(from.begin)) * rate, -limit, limit)));
    };
    return {convert(range.begin), convert(range.end)};
}

std::vector<BookmarkAnchor> anchorsFor(TimeRange range, std::span<const PartGroup> groups)
{
    const auto distanceTo = [&](const PartGroup& group) {
        TimeRange covered = group.empty() ? TimeRange() : group.front().placed;
        for (const RecordingPart& part : group)
            covered = jvm::hullOf(covered, part.placed);
        return group.empty() ? Duration::max() : distanceBetween(range, covered);
    };
    Duration least = Duration::max();
    for (const PartGroup& group : groups)
        least = std::min(least, distanceTo(group));

    std::vector<BookmarkAnchor> anchors;
    for (const PartGroup& group : groups) {
        if (distanceTo(group) > least)
            continue;
        // A JVM's log and its flight recording each get one, so that either shows the bookmark alone.
        std::map<RecordingPart::Kind, Duration> leastOfKind;
        for (const RecordingPart& part : group) {
            Duration& distance = leastOfKind.try_emplace(part.kind, Duration::max()).first->second;
            distance = std::min(distance, distanceBetween(range, part.placed));
        }
        for (const RecordingPart& part : group) {
            if (distanceBetween(range, part.placed) == leastOfKind[part.kind])
                anchors.push_back(anchorIn(part, range));
        }
    }
    return anchors;
}

std::optional<TimeRange> locate(std::span<const BookmarkAnchor> anchors, std::span<const PartGroup> groups)
{
    for (const BookmarkAnchor& anchor : anchors) {
        for (const PartGroup& group : groups) {
            for (const RecordingPart& part : group) {
                if (belongsTo(anchor, part))
                    return converted(anchor.range, part.recorded, part.placed);
            }
        }
    }
    return std::nullopt;
}

} // namespace stallview::load
