#pragma once

#include "core/model/text_map.h"
#include "core/symbols/symbolizer.h"

#include <deque>
#include <span>
#include <unordered_map>

namespace stallview::symbols {

/// An address in one process, or in the kernel, while one module lay there.
enum class SiteId : std::uint32_t {};

/// Follows what each process of a machine has loaded, and numbers the addresses that its events mention. A site is
/// named apart from that, because a statedump may come after the events that need it.
class CodeSites {
public:
    explicit CodeSites(Symbolizer symbolizer) : m_symbolizer(std::move(symbolizer)) {}

    /// Returns whether the process had another module there, or this one elsewhere. Processes whose pid is not
    /// recorded share Tid::Unknown, and where their modules overlap nothing is named.
    bool load(Tid pid, LoadedModule module);
    void setBuildId(Tid pid, CodeAddress base, const QByteArray& buildId);
    void unload(Tid pid, CodeAddress base);
    void fork(Tid parent, Tid child);
    /// After an exec or exit.
    void forget(Tid pid) { m_processes.erase(pid); }
    /// Gives the process the modules of a `maps` file that is evidently its own, if it has none yet.
    void adoptMaps(Tid pid, std::string_view threadName, std::span<const CodeAddress> stack);

    SiteId inProcess(Tid pid, CodeAddress address, AddressRole role);
    SiteId inKernel(CodeAddress address, AddressRole role = AddressRole::Return);
    /// For a function of the kernel's that the tracer has named.
    SiteId named(std::string_view function);

    /// Whether no later event can tell more about it.
    bool isSettled(SiteId id) const;
    CodeAddress addressOf(SiteId id) const { return m_sites[indexOf(id)].address; }
    /// Looks it up anew at each call.
    CodePlace placeOf(SiteId id);

    Symbolizer& symbolizer() { return m_symbolizer; }

private:
    struct Site {
        CodeAddress address = 0;
        const LoadedModule* module = nullptr;
        AddressRole role = AddressRole::Return;
        bool isInKernel = false;
        const std::string* name = nullptr;
    };

    using SitesByAddress = std::unordered_map<CodeAddress, SiteId>;

    struct Process {
        std::map<CodeAddress, LoadedModule*> modules;
        /// By AddressRole.
        std::array<SitesByAddress, 3> sites;
        std::multimap<CodeAddress, SiteId> sitesWithoutModule;
    };

    static LoadedModule* moduleAt(const Process& process, CodeAddress address);
    void remove(Process& process, const LoadedModule& module);

    Symbolizer m_symbolizer;
    std::unordered_map<Tid, Process> m_processes;
    std::deque<LoadedModule> m_modules;
    std::vector<Site> m_sites;
    std::unordered_multimap<const LoadedModule*, SiteId> m_sitesByModule;
    std::array<SitesByAddress, 3> m_kernelSites;
    TextMap<SiteId> m_namedSites;
};

} // namespace stallview::symbols
