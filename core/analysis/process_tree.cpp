#include "core/analysis/process_tree.h"

#include <QHash>

#include <numeric>
#include <utility>

namespace stallview::analysis {

ProcessTree::ProcessTree(const Trace& trace)
    : Processes(trace), m_parents(processes().size(), none), m_containerOf(processes().size(), none)
{
    findParents(trace);
    cutLoops();
    findContainers(trace);
}

void ProcessTree::findParents(const Trace& trace)
{
    QHash<std::uint64_t, std::uint32_t> bearers;
    bearers.reserve(std::ssize(trace.threads));
    // A parent that is older than the trace may be mentioned only after its child.
    for (std::size_t i = trace.threads.size(); i-- > 0;) {
        const Thread& thread = trace.threads[i];
        if (!thread.hasStates() || thread.states.extent().begin <= trace.extent.begin)
            bearers[keyOnHost(thread.host, thread.tid)] = processOf(static_cast<ThreadId>(i));
    }
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const Thread& thread = trace.threads[i];
        const std::uint32_t own = processOf(static_cast<ThreadId>(i));
        if (indexOf(processes()[own].leader) == i && thread.parent > Tid::Idle) {
            const std::uint32_t parent = bearers.value(keyOnHost(thread.host, thread.parent), none);
            m_parents[own] = parent == own ? none : parent;
        }
        bearers[keyOnHost(thread.host, thread.tid)] = own;
        if (thread.pid != Tid::Unknown)
            bearers[keyOnHost(thread.host, thread.pid)] = own;
    }
}

/// Only a trace that contradicts itself has any.
void ProcessTree::cutLoops()
{
    std::vector<std::uint32_t> reachedFrom(processes().size(), none);
    for (std::uint32_t start = 0; start < processes().size(); ++start) {
        for (std::uint32_t at = start; at != none && reachedFrom[at] == none; at = m_parents[at]) {
            reachedFrom[at] = start;
            if (std::uint32_t& parent = m_parents[at]; parent != none && reachedFrom[parent] == start)
                parent = none;
        }
    }
}

void ProcessTree::findContainers(const Trace& trace)
{
    const auto isInit = [&](std::uint32_t process) {
        return trace.thread(processes()[process].leader).namespaceTid == Tid{1};
    };
    QHash<std::uint64_t, std::uint32_t> latestWithInode;
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const Thread& thread = trace.threads[i];
        const std::uint32_t process = processOf(static_cast<ThreadId>(i));
        if (thread.pidNamespace == PidNamespace::Unknown || m_containerOf[process] != none)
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
        m_containerOf[process] = container;
    }
}

std::vector<std::uint32_t> ProcessTree::depthFirst(const std::vector<std::uint32_t>& order) const
{
    std::vector<std::uint32_t> firstChild(processes().size(), none);
    std::vector<std::uint32_t> nextSibling(processes().size(), none);
    std::uint32_t at = none;
    std::for_each(order.rbegin(), order.rend(), [&](std::uint32_t process) {
        const std::uint32_t parent = m_parents[process];
        nextSibling[process] = std::exchange(parent == none ? at : firstChild[parent], process);
    });
    std::vector<std::uint32_t> result;
    result.reserve(processes().size());
    while (at != none) {
        result.push_back(at);
        if (firstChild[at] != none) {
            at = firstChild[at];
            continue;
        }
        while (nextSibling[at] == none && m_parents[at] != none)
            at = m_parents[at];
        at = nextSibling[at];
    }
    return result;
}

std::vector<std::uint32_t> ProcessTree::depthFirst() const
{
    std::vector<std::uint32_t> order(processes().size());
    std::iota(order.begin(), order.end(), 0U);
    return depthFirst(order);
}

bool hasContainers(const Trace& trace)
{
    return std::ranges::any_of(trace.threads,
                               [](const Thread& thread) { return thread.pidNamespace > PidNamespace::Root; });
}

} // namespace stallview::analysis
