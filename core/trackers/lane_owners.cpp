#include "core/trackers/lane_owners.h"

namespace stallview::trackers {
namespace {

LaneInfo laneOfKind(LaneOwners::Kind kind)
{
    using enum LaneInfo::Content;
    static const std::array<LaneInfo, 4> lanes{
        {{.key = "spans/", .title = "Spans", .content = Application},
         {.key = "marks/", .title = "Marks", .content = Application},
         {.key = "syscalls/", .title = "System calls", .content = System},
         {.key = "kernel-events/", .title = "Kernel events", .content = System}}};
    return lanes.at(indexOf(kind));
}

QString groupKeyOf(const kernel::TrackedEvent& event)
{
    return QStringLiteral("events/%1/%2").arg(valueOf(event.host)).arg(valueOf(event.pid));
}

LaneGroup groupOf(const kernel::TrackedEvent& event, const kernel::EventOrigin& origin)
{
    LaneGroup group{.key = groupKeyOf(event), .title = "Events", .note = "of no known thread", .host = event.host};
    if (event.pid != Tid::Unknown) {
        const QString name = origin.fact("procname");
        group.title =
            (name.isEmpty() ? QStringLiteral("Process") : name) + " (" + QString::number(valueOf(event.pid)) + ')';
    }
    return group;
}

} // namespace

SpanLaneBuilder& LaneOwners::laneFor(const kernel::TrackedEvent& event, const kernel::EventOrigin& origin, Kind kind,
                                     NameId name)
{
    if (!isThread(event.thread))
        return rowFor(event, origin, kind, name);
    std::vector<SpanLaneBuilder*>& lanes = m_ofThreads.at(indexOf(kind));
    lanes.resize(std::max(lanes.size(), indexOf(event.thread) + 1));
    SpanLaneBuilder*& lane = lanes[indexOf(event.thread)];
    if (!lane) {
        LaneInfo info = laneOfKind(kind);
        info.key += QString::number(valueOf(event.thread));
        info.thread = event.thread;
        lane = &m_trace.lanes.addSpans(std::move(info));
    }
    return *lane;
}

SpanLaneBuilder& LaneOwners::rowFor(const kernel::TrackedEvent& event, const kernel::EventOrigin& origin, Kind kind,
                                    NameId name)
{
    const auto [group, isNew] = m_groups.try_emplace({event.host, event.pid});
    if (isNew)
        group->second = m_trace.lanes.addGroup(groupOf(event, origin));
    SpanLaneBuilder*& lane = m_rows[{group->second, kind, name}];
    if (!lane) {
        LaneInfo info = laneOfKind(kind);
        info.title = m_trace.words.text(name);
        info.key = groupKeyOf(event) + '/' + info.key + info.title;
        info.group = group->second;
        lane = &m_trace.lanes.addSpans(std::move(info));
    }
    return *lane;
}

} // namespace stallview::trackers
