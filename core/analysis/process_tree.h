#pragma once

#include "core/model/trace.h"

namespace stallview::analysis {

/// The processes of a trace, with their parents and containers. A pid that was used again makes several.
class ProcessTree {
public:
    static constexpr std::uint32_t none = 0xffffffff;

    struct Process {
        /// Its first thread, which stands for it, and the one that it is named after.
        ThreadId first = ThreadId::Unknown;
        ThreadId leader = ThreadId::Unknown;
        /// Positions in processes() and containers(). Parents never form a loop.
        std::uint32_t parent = none;
        std::uint32_t container = none;
        /// The group of lanes, such as a JVM's, that one of its threads belongs to.
        LaneGroupId group = LaneGroupId::None;
    };

    /// A pid namespace. Each host's root namespace is one too.
    struct Container {
        PidNamespace inode = PidNamespace::Unknown;
        /// The process that is pid 1 in it, or else the first.
        std::uint32_t init = none;
    };

    ProcessTree() = default;
    explicit ProcessTree(const Trace& trace);

    /// In order of first appearance. A thread whose pid is unknown is a process of its own.
    const std::vector<Process>& processes() const { return m_processes; }
    const std::vector<Container>& containers() const { return m_containers; }
    std::uint32_t processOf(ThreadId thread) const { return m_processOf[indexOf(thread)]; }

    /// Its leader's name or, where only a JVM tells of the process, the JVM's.
    const QString& name(const Trace& trace, std::uint32_t process) const;
    /// Every process, each followed by its descendants. Siblings keep the order that they have in `order`, which must
    /// list all processes.
    std::vector<std::uint32_t> depthFirst(const std::vector<std::uint32_t>& order) const;
    std::vector<std::uint32_t> depthFirst() const;

private:
    void groupThreads(const Trace& trace);
    void findParents(const Trace& trace);
    void cutLoops();
    void findContainers(const Trace& trace);

    std::vector<Process> m_processes;
    std::vector<Container> m_containers;
    std::vector<std::uint32_t> m_processOf;
};

/// Whether a thread is known to be in a pid namespace other than the root.
bool hasContainers(const Trace& trace);

} // namespace stallview::analysis
