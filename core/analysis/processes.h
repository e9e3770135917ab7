#pragma once

#include "core/model/trace.h"

namespace stallview::analysis {

/// The threads of a trace by process. A pid that was used again makes several.
class Processes {
public:
    struct Process {
        /// Its first thread, which stands for it, and the one that it is named after.
        ThreadId first = ThreadId::Unknown;
        ThreadId leader = ThreadId::Unknown;
        /// The group of lanes, such as a JVM's, that one of its threads belongs to.
        LaneGroupId group = LaneGroupId::None;
    };

    Processes() = default;
    explicit Processes(const Trace& trace);

    /// In order of first appearance. A thread whose pid is unknown is a process of its own.
    const std::vector<Process>& processes() const { return m_processes; }
    std::uint32_t processOf(ThreadId thread) const { return m_processOf[indexOf(thread)]; }
    /// The main thread of its process, or the first that is known of it. What is no thread stays as it is.
    ThreadId leaderOf(ThreadId thread) const
    {
        return isThread(thread) ? m_processes[processOf(thread)].leader : thread;
    }

    /// Its leader's name or, where only a JVM tells of the process, the JVM's.
    const QString& name(const Trace& trace, std::uint32_t process) const;

protected:
    template <class Number>
    static std::uint64_t keyOnHost(HostId host, Number number)
    {
        return std::uint64_t{valueOf(host)} << 32U | static_cast<std::uint32_t>(number);
    }

private:
    std::vector<Process> m_processes;
    std::vector<std::uint32_t> m_processOf;
};

} // namespace stallview::analysis
