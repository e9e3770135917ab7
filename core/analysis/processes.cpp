#include "core/analysis/processes.h"

#include <QHash>

namespace stallview::analysis {

Processes::Processes(const Trace& trace)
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
    for (std::size_t i = 0; i < trace.laneGroups.size(); ++i) {
        for (const GroupMember& member : trace.laneGroups[i].members)
            m_processes[processOf(member.thread)].group = static_cast<LaneGroupId>(i);
    }
}

const QString& Processes::name(const Trace& trace, std::uint32_t process) const
{
    const Process& named = m_processes[process];
    const Thread& leader = trace.thread(named.leader);
    const bool isKernelsName = leader.tid == leader.pid && leader.hasStates();
    return isKernelsName || named.group == LaneGroupId::None ? leader.name
                                                             : trace.laneGroups[indexOf(named.group)].title;
}

} // namespace stallview::analysis
