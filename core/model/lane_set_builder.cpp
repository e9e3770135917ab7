#include "core/model/lane_set_builder.h"

#include <map>

namespace stallview {
namespace {

constexpr QLatin1String resourcesKey("resources/");

/// Lanes appear as their first events come, but a machine's many interrupts must not bury its disks. Those of the
/// kinds listed come last, each kind in the order of its keys.
void orderResources(const Trace& trace, std::vector<LaneId>& lanes)
{
    static const QStringList lastKinds{"memory", "power", "irq"};
    std::map<LaneId, std::pair<qsizetype, QString>> places;
    for (const LaneId id : lanes) {
        const QString& key = trace.lane(id).info.key;
        const qsizetype kind = lastKinds.indexOf(key.section('/', 0, 0));
        places[id] = {kind, kind < 0 ? QString() : key};
    }
    std::ranges::stable_sort(lanes, [&](LaneId a, LaneId b) { return places[a] < places[b]; });
}

} // namespace

LaneGroupId LaneSetBuilder::addGroup(LaneGroup group)
{
    m_groups.push_back(std::move(group));
    return static_cast<LaneGroupId>(m_groups.size() - 1);
}

LaneGroupId LaneSetBuilder::resourcesOf(HostId host)
{
    const QString key = resourcesKey + QString::number(valueOf(host));
    const auto known = std::ranges::find(m_groups, key, &LaneGroup::key);
    return known != m_groups.end() ? static_cast<LaneGroupId>(known - m_groups.begin())
                                   : addGroup({.key = key, .title = "Resources", .host = host, .beginsFolded = true});
}

SpanLaneBuilder& LaneSetBuilder::addSpans(LaneInfo info)
{
    return std::get<SpanLaneBuilder>(m_lanes.emplace_back(std::move(info), SpanLaneBuilder(m_store)).second);
}

CounterLaneBuilder& LaneSetBuilder::addCounter(LaneInfo info, CounterStyle style)
{
    return std::get<CounterLaneBuilder>(
        m_lanes.emplace_back(std::move(info), CounterLaneBuilder(style, m_store)).second);
}

void LaneSetBuilder::appendTo(Trace& trace, Taking taking)
{
    const std::size_t firstGroup = trace.laneGroups.size();
    trace.laneGroups.insert(trace.laneGroups.end(), m_groups.begin(), m_groups.end());
    for (auto& [info, builder] : m_lanes) {
        const auto id = static_cast<LaneId>(trace.lanes.size());
        Lane& lane = trace.lanes.emplace_back(Lane{info});
        std::visit([&](auto& each) { lane.data = each.take(taking); }, builder);
        if (info.group != LaneGroupId::None)
            lane.info.group = static_cast<LaneGroupId>(firstGroup + indexOf(info.group));
        if (isThread(info.thread))
            trace.threads[indexOf(info.thread)].lanes.push_back(id);
        else if (info.group != LaneGroupId::None)
            trace.laneGroups[indexOf(lane.info.group)].lanes.push_back(id);
    }
    for (LaneGroup& group : std::span(trace.laneGroups).subspan(firstGroup)) {
        if (group.key.startsWith(resourcesKey))
            orderResources(trace, group.lanes);
    }
}

} // namespace stallview
