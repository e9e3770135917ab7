#include "core/trackers/code_tracker.h"

namespace stallview::trackers {
namespace {

bool isInterruptEntry(std::string_view function)
{
    return function.starts_with("asm_sysvec_") || function == "apic_timer_interrupt" || function == "el1h_64_irq" ||
           function == "el0t_64_irq";
}

} // namespace

void CodeTracker::subscribe(kernel::Subscription& events)
{
    const std::size_t host = indexOf(events.origin().host);
    m_hosts.resize(std::max(m_hosts.size(), host + 1));
    m_stacksByHost.resize(m_hosts.size());
    if (&events.type() == &events.siblings().front()) {
        m_hosts[host].folders += events.origin().folders;
        m_hosts[host].hasPerfRecords |=
            std::ranges::count(events.siblings(), "perf:mapping", &kernel::EventType::name) > 0;
    }

    const std::string_view name = events.type().name;
    if (const std::size_t colon = name.find(':'); events.type().kind == kernel::EventKind::User)
        subscribeToModules(events, name.substr(0, colon), name.substr(colon + 1));
    else if (m_hosts[host].hasPerfRecords)
        subscribeToPerf(events);
    else
        subscribeToProcesses(events);
}

void CodeTracker::subscribeToPerf(kernel::Subscription& events)
{
    if (!events.type().isSideband)
        return;
    const kernel::FieldKey pid = events.integer("pid");
    if (events.type().name == "perf:new_process") {
        // After an exec it has no parent to take the mappings of.
        events.onEach([=, this, parent = events.integer("parent")](const kernel::TrackedEvent& event) {
            sitesOn(event.host).fork(static_cast<Tid>(event.integer(parent)), static_cast<Tid>(event.integer(pid)));
        });
        return;
    }
    const kernel::FieldKey begin = events.integer("begin");
    const kernel::FieldKey size = events.integer("size");
    const kernel::FieldKey offset = events.integer("offset");
    const kernel::FieldKey inode = events.integer("inode");
    const kernel::FieldKey buildId = events.text("build_id");
    const kernel::FieldKey path = events.text("path");
    events.onEach([=, this](const kernel::TrackedEvent& event) {
        // The kernel has pid 0, and the address of its first function for an offset.
        if (event.integer(pid) == 0) {
            m_hosts[indexOf(event.host)].kernelStart = event.bits(offset);
            return;
        }
        const bool isAnonymous = event.text(path) == "//anon";
        symbols::LoadedModule module{.path = isAnonymous ? "[anonymous]"
                                                         : QString::fromStdString(std::string(event.text(path))),
                                     .base = event.bits(begin),
                                     .size = event.bits(size),
                                     .buildId = QByteArray::fromStdString(std::string(event.text(buildId))),
                                     .fileOffset = isAnonymous ? 0 : event.bits(offset)};
        if (module.buildId.isEmpty())
            module.inode = event.bits(inode);
        sitesOn(event.host).load(static_cast<Tid>(event.integer(pid)), std::move(module));
    });
}

void CodeTracker::subscribeToModules(kernel::Subscription& events, std::string_view provider, std::string_view what)
{
    const bool isDump = provider == "lttng_ust_statedump";
    if (!isDump && provider != "lttng_ust_lib" && provider != "lttng_ust_dl")
        return;
    const kernel::FieldKey base = events.integer("baddr");
    if (what == "bin_info" || what == "load" || what == "dlopen" || what == "dlmopen") {
        const kernel::FieldKey size = events.integer("memsz");
        const kernel::FieldKey path = events.text("path");
        const kernel::FieldKey hasBuildId = events.integer("has_build_id");
        events.onEach([=, this](const kernel::TrackedEvent& event) {
            const symbols::LoadedModule module{.path = QString::fromStdString(std::string(event.text(path))),
                                               .base = event.bits(base),
                                               .size = event.bits(size),
                                               .awaitsBuildId = event.bits(hasBuildId) != 0};
            // Each program that starts makes a statedump, which alone shows an exec without a kernel trace.
            if (sitesOn(event.host).load(event.pid, module) && isDump)
                tellOfExec(event);
        });
    } else if (what == "build_id") {
        const kernel::FieldKey id = events.array("build_id");
        events.onEach([=, this](const kernel::TrackedEvent& event) {
            QByteArray bytes;
            for (std::size_t i = 0; i < event.array(id).size(); ++i)
                bytes += static_cast<char>(event.array(id)[i]);
            sitesOn(event.host).setBuildId(event.pid, event.bits(base), bytes.toHex());
        });
    } else if (what == "unload") {
        // A dlclose only counts down the users of a library.
        events.onEach(
            [=, this](const kernel::TrackedEvent& event) { sitesOn(event.host).unload(event.pid, event.bits(base)); });
    }
}

void CodeTracker::subscribeToProcesses(kernel::Subscription& events)
{
    if (events.type().kind == kernel::EventKind::Exec) {
        events.onEach([this](const kernel::TrackedEvent& event) {
            if (event.pid == Tid::Unknown)
                return;
            sitesOn(event.host).forget(event.pid);
            tellOfExec(event);
        });
    } else if (events.type().kind == kernel::EventKind::Fork) {
        const kernel::FieldKey tid = events.integer("child_tid");
        const kernel::FieldKey pid = events.integer("child_pid");
        events.onEach([=, this](const kernel::TrackedEvent& event) {
            if (event.has(tid) && event.integer(tid) == event.integer(pid))
                sitesOn(event.host).fork(event.pid, static_cast<Tid>(event.integer(pid)));
        });
    }
}

void CodeTracker::tellOfExec(const kernel::TrackedEvent& event)
{
    for (const auto& listener : execListeners)
        listener(event.host, event.pid, event.time);
}

symbols::CodeSites& CodeTracker::sitesOn(HostId host)
{
    HostCode& code = m_hosts[indexOf(host)];
    return code.sites ? *code.sites : code.sites.emplace(symbols::Symbolizer(m_files, code.folders));
}

void CodeTracker::checkKernelSymbols(HostId host, const std::vector<symbols::CodeAddress>& switchStack)
{
    if (const symbols::CodeAddress start = m_hosts[indexOf(host)].kernelStart; start != 0)
        sitesOn(host).symbolizer().checkKernelStart(start);
    if (!switchStack.empty())
        sitesOn(host).symbolizer().checkKernelSymbols(switchStack);
}

CodeTracker::KnownSite& CodeTracker::known(HostId host, symbols::SiteId site)
{
    std::vector<KnownSite>& all = m_hosts[indexOf(host)].known;
    if (indexOf(site) >= all.size())
        all.resize(indexOf(site) + 1);
    return all[indexOf(site)];
}

NameId CodeTracker::nameOf(HostId host, symbols::SiteId site)
{
    KnownSite& entry = known(host, site);
    if (entry.name == NameId::None) {
        symbols::CodeSites& sites = sitesOn(host);
        entry.isProvisional = !sites.isSettled(site);
        entry.name = entry.isProvisional ? m_trace.words.provisionalName(symbols::hexAddress(sites.addressOf(site)))
                                         : m_trace.words.name(sites.placeOf(site).name);
    }
    return entry.name;
}

symbols::CodeRange CodeTracker::functionAround(HostId host, symbols::SiteId site)
{
    KnownSite& entry = known(host, site);
    if (!entry.function && sitesOn(host).isSettled(site))
        entry.function = sitesOn(host).placeOf(site).function;
    return entry.function.value_or(symbols::CodeRange());
}

SiteStack CodeTracker::call(SiteStack caller, HostId host, symbols::SiteId site)
{
    const auto [entry, isNew] = m_stacksByHost[indexOf(host)].try_emplace(
        std::uint64_t{valueOf(caller)} << 32U | valueOf(site), static_cast<SiteStack>(m_links.size()));
    if (isNew)
        m_links.push_back({caller, host, site});
    return entry->second;
}

const CodeTracker::NamedStack& CodeTracker::namesOf(SiteStack stack)
{
    // A caller comes before its callees.
    while (m_named.size() <= indexOf(stack)) {
        const StackLink& link = m_links[m_named.size()];
        NamedStack next = m_named[indexOf(link.caller)];
        const symbols::CodePlace place = sitesOn(link.host).placeOf(link.site);
        if (isInterruptEntry(place.name))
            next.interrupted = next.whole;
        // The tracer is called by its probes, which are often unloaded before kallsyms is copied.
        const StackId caller = place.isTracer ? next.untilUnnamed : next.whole;
        next.whole = place.isTracer ? caller : m_trace.stacks.call(caller, m_trace.words.name(place.name));
        next.untilUnnamed = place.function.begin == 0 ? caller : next.whole;
        m_named.push_back(next);
    }
    return m_named[indexOf(stack)];
}

StackId CodeTracker::named(SiteStack stack)
{
    return namesOf(stack).whole;
}

StackId CodeTracker::namedAsInterrupted(SiteStack stack)
{
    const NamedStack& names = namesOf(stack);
    return names.interrupted.value_or(names.whole);
}

void CodeTracker::report()
{
    for (HostCode& host : m_hosts) {
        if (!host.sites)
            continue;
        for (std::size_t i = 0; i < host.known.size(); ++i) {
            if (host.known[i].isProvisional)
                m_trace.words.settleName(host.known[i].name, host.sites->placeOf(static_cast<symbols::SiteId>(i)).name);
        }
        std::ranges::move(host.sites->symbolizer().diagnostics(host.hasPerfRecords),
                          std::back_inserter(m_trace.diagnostics));
    }
}

} // namespace stallview::trackers
