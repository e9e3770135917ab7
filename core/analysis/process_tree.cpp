#include "core/analysis/process_tree.h"

#include <QHash>

#include <numeric>
#include <utility>

namespace stallview::analysis {
namespace {

template <class Number>
std::uint64_t keyOnHost(HostId host, Number number)
{
    return std::uint64_t{valueOf(host)} << 32U | static_cast<std::uint32_t>(number);
}

} // namespace

ProcessTree::ProcessTree(const Trace& trace)
{
    groupThreads(trace);
    findParents(trace);
    cutLoops();
    findContainers(trace);
    for (std::size_t i = 0; i < trace.laneGroups.size(); ++i) {
        for (const GroupMember& member : trace.laneGroups[i].members)
            m_processes[processOf(member.thread)].group = static_cast<LaneGroupId>(i);
    }
}

void ProcessTree::groupThreads(const Trace& trace)
{
    m_processOf.resize(trace.threads.size());
    QHash<std::uint64_t, std::uint32_t> latestWithPid;
    latestWithPid.reserve(std::ssize(trace.threads));
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const Thread& thread = trace.threads[i];
        const auto id = static_cast<ThreadId>(i);
        const auto fresh = static_cast<std::uint32_t>(m_processes.size());
        std::uint32_t index = fresh;
        if (thread.pid != Tid::Unknown) {
            const std::uint64_t key = keyOnHost(thread.host, thread.pid);
            auto known = latestWithPid.find(key);
            if (known == latestWithPid.end()) {
                known = latestWithPid.insert(key, fresh);
            } else if (thread.tid == thread.pid) {
                // A second leader, born after the first one died, is a new process with a reused pid.
                const Thread& leader = trace.thread(m_processes[*known].leader);
                if (leader.tid == leader.pid && leader.states.extent().end <= thread.states.extent().begin)
                    *known = fresh;
            }
            index = *known;
        }
        if (index == fresh)
            m_processes.push_back({id, id});
        if (thread.tid == thread.pid)
            m_processes[index].leader = id;
        m_processOf[i] = index;
    }
}

void ProcessTree::findParents(const Trace& trace)
{
    QHash<std::uint64_t, std::uint32_t> bearers;
    bearers.reserve(std::ssize(trace.threads));
    // A parent that is older than the trace may be mentioned only after its child.
    for (std::size_t i = trace.threads.size(); i-- > 0;) {
        const Thread& thread = trace.threads[i];
        if (!thread.hasStates() || thread.states.extent().begin <= trace.extent.begin)
            bearers[keyOnHost(thread.host, thread.tid)] = m_processOf[i];
    }
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const Thread& thread = trace.threads[i];
        const std::uint32_t own = m_processOf[i];
        if (Process& process = m_processes[own]; indexOf(process.leader) == i && thread.parent > Tid::Idle) {
            const std::uint32_t parent = bearers.value(keyOnHost(thread.host, thread.parent), none);
            process.parent = parent == own ? none : parent;
        }
        bearers[keyOnHost(thread.host, thread.tid)] = own;
        if (thread.pid != Tid::Unknown)
            bearers[keyOnHost(thread.host, thread.pid)] = own;
    }
}

/// Only a trace that contradicts itself has any.
void ProcessTree::cutLoops()
{
    std::vector<std::uint32_t> reachedFrom(m_processes.size(), none);
    for (std::uint32_t start = 0; start < m_processes.size(); ++start) {
        for (std::uint32_t at = start; at != none && reachedFrom[at] == none; at = m_processes[at].parent) {
            reachedFrom[at] = start;
            if (std::uint32_t& parent = m_processes[at].parent; parent != none && reachedFrom[parent] == start)
                parent = none;
        }
    }
}

void ProcessTree::findContainers(const Trace& trace)
{
    const auto isInit = [&](std::uint32_t process) {
        return trace.thread(m_processes[process].leader).namespaceTid == Tid{1};
    };
    QHash<std::uint64_t, std::uint32_t> latestWithInode;
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const Thread& thread = trace.threads[i];
        const std::uint32_t process = m_processOf[i];
        if (thread.pidNamespace == PidNamespace::Unknown || m_processes[process].container != none)
            continue;
        const std::uint64_t key = keyOnHost(thread.host, thread.pidNamespace);
        std::uint32_t container = latestWithInode.value(key, none);
        // A namespace ends with its pid 1, so a second one shows that the inode was used again.
        if (container == none || (isInit(process) && isInit(m_containers[container].init))) {
            container = latestWithInode[key] = static_cast<std::uint32_t>(m_containers.size());
            m_containers.push_back({thread.pidNamespace, process});
        } else if (isInit(process)) {
            m_containers[container].init = process;
        }
        m_processes[process].container = container;
    }
}

const QString& ProcessTree::name(const Trace& trace, std::uint32_t process) const
{
    const Process& named = m_processes[process];
    const Thread& leader = trace.thread(named.leader);
    const bool isKernelsName = leader.tid == leader.pid && leader.hasStates();
    return isKernelsName || named.group == LaneGroupId::None ? leader.name
                                                             : trace.laneGroups[indexOf(named.group)].title;
}

std::vector<std::uint32_t> ProcessTree::depthFirst(const std::vector<std::uint32_t>& order) const
{
    std::vector<std::uint32_t> firstChild(m_processes.size(), none);
    std::vector<std::uint32_t> nextSibling(m_processes.size(), none);
    std::uint32_t at = none;
    std::for_each(order.rbegin(), order.rend(), [&](std::uint32_t process) {
        const std::uint32_t parent = m_processes[process].parent;
        nextSibling[process] = std::exchange(parent == none ? at : firstChild[parent], process);
    });
    std::vector<std::uint32_t> result;
    result.reserve(m_processes.size());
    while (at != none) {
        result.push_back(at);
        if (firstChild[at] != none) {
            at = firstChild[at];
            continue;
        }
        while (nextSibling[at] == none && m_processes[at].parent != none)
            at = m_processes[at].parent;
        at = nextSibling[at];
    }
    return result;
}

std::vector<std::uint32_t> ProcessTree::depthFirst() const
{
    std::vector<std::uint32_t> order(m_processes.size());
    std::iota(order.begin(), order.end(), 0U);
    return depthFirst(order);
}

bool hasContainers(const Trace& trace)
{
    return std::ranges::any_of(trace.threads,
                               [](const Thread& thread) { return thread.pidNamespace > PidNamespace::Root; });
}

} // namespace stallview::analysis
