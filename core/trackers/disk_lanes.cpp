#include "core/trackers/disk_lanes.h"

#include "core/trackers/rate_counter.h"

namespace stallview::trackers {
namespace {

bool movesBytes(const Column<DiskRequest>& requests, DiskRequest::Kind kind)
{
    for (std::size_t i = 0; i < requests.size(); ++i) {
        if (requests[i].kind == kind && requests[i].bytes > 0)
            return true;
    }
    return false;
}

void writeThroughput(RateCounter lane, const Column<DiskRequest>& requests, DiskRequest::Kind kind,
                     const std::vector<TimeRange>& gaps, Time end)
{
    auto gap = gaps.begin();
    const auto passGapsUntil = [&](Time time) {
        for (; gap != gaps.end() && gap->begin <= time; ++gap)
            lane.noteGap(*gap);
    };
    for (std::size_t i = 0; i < requests.size(); ++i) {
        passGapsUntil(requests[i].time);
        if (requests[i].kind == kind && requests[i].bytes > 0)
            lane.add(requests[i].time, requests[i].bytes);
    }
    passGapsUntil(end);
    lane.finish(end);
}

void writeDepth(CounterLaneBuilder& lane, DepthEvidence depth, TimeRange span)
{
    std::vector<Time> doubtBegins;
    std::vector<Time> doubtEnds;
    for (const TimeRange doubt : depth.doubts) {
        if (doubt.empty())
            continue;
        doubtBegins.push_back(doubt.begin);
        doubtEnds.push_back(doubt.end);
    }
    const std::array lists{&depth.arrivals, &depth.departures, &doubtBegins, &doubtEnds};
    for (std::vector<Time>* list : lists)
        std::ranges::sort(*list);
    std::array<std::size_t, lists.size()> passed{};
    std::optional<CounterPoint> last;
    for (Time now = span.begin; now < span.end;) {
        Time next = span.end;
        for (std::size_t i = 0; i < lists.size(); ++i) {
            const std::vector<Time>& list = *lists[i];
            while (passed[i] < list.size() && list[passed[i]] <= now)
                ++passed[i];
            next = passed[i] < list.size() ? std::min(next, list[passed[i]]) : next;
        }
        const auto [arrived, departed, doubtsBegun, doubtsEnded] = passed;
        const CounterPoint point{now, doubtsBegun > doubtsEnded ? CounterPoint::unknown : double(arrived - departed)};
        if (!last || point != CounterPoint{now, last->value})
            lane.set(now, point.value);
        last = point;
        now = next;
    }
    lane.set(span.end, lane.value());
}

void writeLatencies(CounterLaneBuilder& lane, const Column<DiskRequest>& requests, kernel::Vocabulary& words)
{
    const NameId asker = words.name("Asked by");
    for (std::size_t i = 0; i < requests.size(); ++i) {
        if (const DiskRequest& request = requests[i]; request.isTimed())
            lane.set(request.time, double(request.range().length().count()),
                     std::array{Field::thread(asker, request.asker)});
    }
}

} // namespace

void addDiskLanes(kernel::LiveTrace& trace, kernel::LiveDisk& live, DepthEvidence depth,
                  const std::vector<TimeRange>& gaps, Time end)
{
    using Unit = CounterStyle::Unit;
    Disk& disk = live.disk;
    const Column<DiskRequest> requests = live.requests.snapshot();
    trace.store.flush();
    const auto nextLane = [&](const QString& what) {
        disk.lanes.push_back(trace.lanes.nextId());
        return LaneInfo{.key = QStringLiteral("disks/%1/").arg(valueOf(disk.host)) + disk.name + '/' + what,
                        .title = disk.name + ' ' + what,
                        .group = trace.lanes.resourcesOf(disk.host)};
    };
    for (const DiskRequest::Kind kind : {DiskRequest::Kind::Read, DiskRequest::Kind::Write}) {
        if (movesBytes(requests, kind))
            writeThroughput(
                {trace, nextLane(kind == DiskRequest::Kind::Read ? "reads" : "writes"), Unit::Bytes, Category::Disk},
                requests, kind, gaps, end);
    }
    if (!trace.io.recordedOn(disk.host).issues)
        return;
    disk.depthLane = trace.lanes.nextId();
    writeDepth(trace.lanes.addCounter(nextLane("queue"), {.category = Category::Disk}), std::move(depth),
               {trace.begin, end});
    writeLatencies(
        trace.lanes.addCounter(nextLane("latency"), {Unit::Nanoseconds, CounterStyle::Shape::Dots, Category::Disk, 1}),
        requests, trace.words);
}

} // namespace stallview::trackers
