#include "core/analysis/group_totals.h"

#include "core/analysis/totals.h"

#include <QHash>

#include <map>

namespace stallview::analysis {
namespace {

std::vector<GroupTotals> inTreeOrder(std::vector<GroupTotals> groups, const ProcessTree& tree)
{
    const std::vector<ProcessTree::Process>& processes = tree.processes();
    std::vector<GroupTotals*> groupOf(processes.size());
    std::vector<Duration> onCpu(processes.size());
    for (GroupTotals& group : groups) {
        groupOf[group.processes.front()] = &group;
        onCpu[group.processes.front()] = group.time.onCpu();
    }
    std::vector<std::uint32_t> order = tree.depthFirst();
    std::for_each(order.rbegin(), order.rend(), [&](std::uint32_t process) {
        if (const std::uint32_t parent = tree.parentOf(process); parent != ProcessTree::none)
            onCpu[parent] += onCpu[process];
    });
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t process) { return onCpu[process]; });
    std::vector<GroupTotals> result;
    std::vector<std::int64_t> depths(processes.size());
    for (const std::uint32_t process : tree.depthFirst(order)) {
        if (const std::uint32_t parent = tree.parentOf(process); parent != ProcessTree::none)
            depths[process] = depths[parent] + (groupOf[parent] ? 1 : 0);
        if (GroupTotals* group = groupOf[process]) {
            group->depth = depths[process];
            group->treeOnCpu = onCpu[process];
            result.push_back(std::move(*group));
        }
    }
    return result;
}

} // namespace

std::vector<GroupTotals> groupTotals(const Trace& trace, const ProcessTree& tree, TimeRange range,
                                     ThreadGrouping grouping, const ThreadChoice& threads)
{
    QHash<QString, std::uint32_t> nameNumbers;
    const auto keyOf = [&](ThreadId id) {
        if (grouping == ThreadGrouping::Name) {
            std::uint32_t& number = nameNumbers[trace.thread(id).name];
            return number = number > 0 ? number : static_cast<std::uint32_t>(nameNumbers.size());
        }
        const std::uint32_t process = tree.processOf(id);
        return grouping == ThreadGrouping::Container ? tree.containerOf(process) : process;
    };
    std::vector<GroupTotals> groups;
    QHash<std::pair<std::uint16_t, std::uint32_t>, std::size_t> positions;
    std::map<HostId, Duration> onCpuOfHost;
    for (const ThreadTotals& each : threadTotals(trace, range)) {
        const Thread& thread = trace.thread(each.thread);
        onCpuOfHost[thread.host] += each.time.onCpu();
        if (!threads.passes(trace, each.thread))
            continue;
        const std::pair key(valueOf(thread.host), keyOf(each.thread));
        const std::size_t position = positions[key] = positions.value(key, groups.size());
        if (position == groups.size())
            groups.push_back({each.thread});
        GroupTotals& group = groups[position];
        group.processes.push_back(tree.processOf(each.thread));
        ++group.threads;
        group.hasStates |= thread.hasStates();
        group.time += each.time;
    }
    for (GroupTotals& group : groups) {
        std::ranges::sort(group.processes);
        group.processes.erase(std::unique(group.processes.begin(), group.processes.end()), group.processes.end());
        if (const Duration all = onCpuOfHost[trace.thread(group.busiest).host]; all > 0ns && group.hasStates)
            group.cpuShare = toSeconds(group.time.onCpu()) / toSeconds(all);
    }
    if (grouping == ThreadGrouping::Tree)
        return inTreeOrder(std::move(groups), tree);
    std::ranges::stable_sort(groups, std::greater(), [](const GroupTotals& each) { return each.time.onCpu(); });
    return groups;
}

} // namespace stallview::analysis
