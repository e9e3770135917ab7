#pragma once

#include "core/analysis/processes.h"

namespace stallview::analysis {

/// The processes of a trace, with their parents and containers.
class ProcessTree : public Processes {
public:
    static constexpr std::uint32_t none = 0xffffffff;

    /// A pid namespace. Each host's root namespace is one too.
    struct Container {
        PidNamespace inode = PidNamespace::Unknown;
        /// The process that is pid 1 in it, or else the first.
        std::uint32_t init = none;
    };

    explicit ProcessTree(const Trace& trace);

    const std::vector<Container>& containers() const { return m_containers; }
    /// Positions in processes() and containers(), or none. Parents never form a loop.
    std::uint32_t parentOf(std::uint32_t process) const { return m_parents[process]; }
    std::uint32_t containerOf(std::uint32_t process) const { return m_containerOf[process]; }

    /// Every process, each followed by its descendants. Siblings keep the order that they have in `order`, which must
    /// list all processes.
    std::vector<std::uint32_t> depthFirst(const std::vector<std::uint32_t>& order) const;
    std::vector<std::uint32_t> depthFirst() const;

private:
    void findParents(const Trace& trace);
    void cutLoops();
    void findContainers(const Trace& trace);

    std::vector<std::uint32_t> m_parents;
    std::vector<Container> m_containers;
    std::vector<std::uint32_t> m_containerOf;
};

/// Whether a thread is known to be in a pid namespace other than the root.
bool hasContainers(const Trace& trace);

} // namespace stallview::analysis
