#include "core/symbols/code_sites.h"

namespace stallview::symbols {
namespace {

/// A `maps` file without a pid is the process's if the thread has the program's name, or runs in code that the
/// file puts at a random address.
bool isMapsOf(const ProcessMaps& maps, std::string_view threadName, std::span<const CodeAddress> stack)
{
    const auto holdsFrame = [&](const LoadedModule& module) {
        return std::ranges::any_of(stack, [&](CodeAddress address) { return module.holds(address); });
    };
    if (maps.isRandomised) {
        const auto isAtRandom = [](CodeAddress address) { return address >> 32U != 0; };
        // Another run of the program has the same name, but its libraries elsewhere.
        if (std::ranges::any_of(stack, isAtRandom))
            return std::ranges::any_of(maps.modules, [&](const LoadedModule& module) {
                return isAtRandom(module.base) && holdsFrame(module);
            });
    }
    constexpr qsizetype longestThreadName = 15;
    const LoadedModule& program = maps.modules.front();
    return program.fileName().toUtf8().left(longestThreadName).toStdString() == threadName && holdsFrame(program);
}

/// Whether a module of the same path tells nothing new. perf records a mapping again when a part of it changes rights.
bool isKnownAs(const LoadedModule& known, const LoadedModule& module)
{
    if (!known.fileOffset || !module.fileOffset)
        return known.base == module.base && (known.size == module.size || module.inode);
    return known.buildId == module.buildId && known.inode == module.inode &&
           known.holds(module.base + module.size - 1) &&
           known.base - *known.fileOffset == module.base - *module.fileOffset;
}

} // namespace

LoadedModule* CodeSites::moduleAt(const Process& process, CodeAddress address)
{
    const auto next = process.modules.upper_bound(address);
    LoadedModule* const module = next == process.modules.begin() ? nullptr : std::prev(next)->second;
    return module && module->holds(address) ? module : nullptr;
}

bool CodeSites::load(Tid pid, LoadedModule module)
{
    module.size = std::min(module.size, ~module.base);
    if (module.size == 0)
        return false;
    Process& process = m_processes[pid];
    const LoadedModule* const same = moduleAt(process, module.base);
    if (same && same->path == module.path && isKnownAs(*same, module))
        return false;

    std::vector<const LoadedModule*> overlapped;
    bool hasMoved = false;
    for (const auto& [base, other] : process.modules) {
        if (other->holds(module.base) || module.holds(base))
            overlapped.push_back(other);
        hasMoved |= other->path == module.path && !other->inode;
    }
    const bool displaces = std::ranges::any_of(overlapped, [](const LoadedModule* other) { return !other->inode; });
    for (const LoadedModule* other : overlapped)
        remove(process, *other);
    if (pid == Tid::Unknown && displaces)
        module = {.path = "[one of several programs]", .base = module.base, .size = module.size};

    LoadedModule& loaded = m_modules.emplace_back(std::move(module));
    process.modules[loaded.base] = &loaded;
    for (auto waiting = process.sitesWithoutModule.lower_bound(loaded.base);
         waiting != process.sitesWithoutModule.end() && loaded.holds(waiting->first);
         waiting = process.sitesWithoutModule.erase(waiting)) {
        m_sites[indexOf(waiting->second)].module = &loaded;
        m_sitesByModule.emplace(&loaded, waiting->second);
    }
    return pid != Tid::Unknown && (displaces || hasMoved);
}

void CodeSites::setBuildId(Tid pid, CodeAddress base, const QByteArray& buildId)
{
    Process& process = m_processes[pid];
    LoadedModule* const module = moduleAt(process, base);
    if (!module || module->base != base || module->buildId == buildId || module->path.startsWith('['))
        return;
    if (module->buildId.isEmpty()) {
        module->buildId = buildId;
        module->awaitsBuildId = false;
        return;
    }
    // Another build of the same size has taken its place.
    LoadedModule rebuilt = *module;
    rebuilt.buildId = buildId;
    remove(process, *module);
    load(pid, std::move(rebuilt));
}

void CodeSites::unload(Tid pid, CodeAddress base)
{
    Process& process = m_processes[pid];
    if (const auto found = process.modules.find(base); found != process.modules.end())
        remove(process, *found->second);
}

void CodeSites::remove(Process& process, const LoadedModule& module)
{
    for (auto [entry, end] = m_sitesByModule.equal_range(&module); entry != end; ++entry) {
        for (SitesByAddress& sites : process.sites)
            sites.erase(addressOf(entry->second));
    }
    process.modules.erase(module.base);
}

void CodeSites::fork(Tid parent, Tid child)
{
    forget(child);
    if (const auto found = m_processes.find(parent); found != m_processes.end() && parent != Tid::Unknown) {
        Process copy{found->second.modules};
        m_processes[child] = std::move(copy);
    }
}

void CodeSites::adoptMaps(Tid pid, std::string_view threadName, std::span<const CodeAddress> stack)
{
    if (!m_processes[pid].modules.empty())
        return;
    for (const auto& [owner, maps] : m_symbolizer.knownMaps()) {
        // Before its exec, a process with the right pid still runs its parent's program.
        const bool isOwnPid = owner == pid && pid != Tid::Unknown && !maps.isRandomised;
        if (!isOwnPid && !isMapsOf(maps, threadName, stack))
            continue;
        for (const LoadedModule& module : maps.modules)
            load(pid, module);
        return;
    }
}

SiteId CodeSites::inProcess(Tid pid, CodeAddress address, AddressRole role)
{
    Process& process = m_processes[pid];
    const auto [entry, isNew] = process.sites[indexOf(role)].try_emplace(address, static_cast<SiteId>(m_sites.size()));
    if (isNew) {
        const LoadedModule* const module = moduleAt(process, address);
        m_sites.push_back({address, module, role});
        if (module)
            m_sitesByModule.emplace(module, entry->second);
        else
            process.sitesWithoutModule.emplace(address, entry->second);
    }
    return entry->second;
}

SiteId CodeSites::inKernel(CodeAddress address, AddressRole role)
{
    const auto [entry, isNew] = m_kernelSites[indexOf(role)].try_emplace(address, static_cast<SiteId>(m_sites.size()));
    if (isNew)
        m_sites.push_back({address, nullptr, role, true});
    return entry->second;
}

SiteId CodeSites::named(std::string_view function)
{
    if (const auto known = m_namedSites.find(function); known != m_namedSites.end())
        return known->second;
    const auto& [name, id] = *m_namedSites.emplace(function, static_cast<SiteId>(m_sites.size())).first;
    m_sites.push_back({.isInKernel = true, .name = &name});
    return id;
}

bool CodeSites::isSettled(SiteId id) const
{
    const Site& site = m_sites[indexOf(id)];
    return site.isInKernel || (site.module && !site.module->awaitsBuildId);
}

CodePlace CodeSites::placeOf(SiteId id)
{
    const Site& site = m_sites[indexOf(id)];
    if (site.name)
        return {*site.name};
    return site.isInKernel ? m_symbolizer.inKernel(site.address, site.role)
                           : m_symbolizer.inProcess(site.module, site.address, site.role);
}

} // namespace stallview::symbols
