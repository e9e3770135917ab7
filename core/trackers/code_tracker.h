#pragma once

#include "core/kernel/tracker.h"
#include "core/symbols/code_sites.h"

namespace stallview::trackers {

/// A call stack of addresses, which have no names yet.
enum class SiteStack : std::uint32_t { None };

/// Follows the programs and libraries that processes load, and names addresses for the trackers that come after it.
class CodeTracker : public kernel::Tracker {
public:
    CodeTracker(kernel::LiveTrace& trace, symbols::SymbolFiles& files) : kernel::Tracker(trace), m_files(files) {}

    void subscribe(kernel::Subscription& events) override;
    /// Names what had to wait for the end, and says what has no names. Call it after the trackers that use this one.
    void report();

    symbols::CodeSites& sitesOn(HostId host);
    /// Gives up the kernel's symbols if they do not fit the recording. The stack, of a context switch, may be empty.
    void checkKernelSymbols(HostId host, const std::vector<symbols::CodeAddress>& switchStack);
    /// The text of the name may change until report(), since a statedump can come late.
    NameId nameOf(HostId host, symbols::SiteId site);
    /// Zeros unless the function is known by now.
    symbols::CodeRange functionAround(HostId host, symbols::SiteId site);

    SiteStack call(SiteStack caller, HostId host, symbols::SiteId site);
    /// Only after the last event. It leaves out the tracer's own frames.
    StackId named(SiteStack stack);
    /// Likewise, and without the frames of the interrupt that recorded it.
    StackId namedAsInterrupted(SiteStack stack);

    /// Each hears when a process begins to run another program.
    std::vector<std::function<void(HostId, Tid, Time)>> execListeners;

private:
    struct KnownSite {
        NameId name = NameId::None;
        bool isProvisional = false;
        std::optional<symbols::CodeRange> function;
    };
    struct HostCode {
        QStringList folders;
        /// Whether perf's own records tell what is loaded. They come before the tracepoint of the same exec.
        bool hasPerfRecords = false;
        /// Zero unless perf tells where the kernel's code begins.
        symbols::CodeAddress kernelStart = 0;
        std::optional<symbols::CodeSites> sites;
        std::vector<KnownSite> known;
    };
    struct StackLink {
        SiteStack caller = SiteStack::None;
        HostId host{};
        symbols::SiteId site{};
    };
    struct NamedStack {
        StackId whole = StackId::None;
        /// Without its innermost frame, if that has no symbol.
        StackId untilUnnamed = StackId::None;
        /// If it has an interrupt's entry point: the part before that.
        std::optional<StackId> interrupted;
    };

    void subscribeToModules(kernel::Subscription& events, std::string_view provider, std::string_view what);
    void subscribeToProcesses(kernel::Subscription& events);
    void subscribeToPerf(kernel::Subscription& events);
    void tellOfExec(const kernel::TrackedEvent& event);
    KnownSite& known(HostId host, symbols::SiteId site);
    const NamedStack& namesOf(SiteStack stack);

    symbols::SymbolFiles& m_files;
    std::deque<HostCode> m_hosts;
    std::vector<StackLink> m_links{1};
    std::vector<std::unordered_map<std::uint64_t, SiteStack>> m_stacksByHost;
    std::vector<NamedStack> m_named{1};
};

} // namespace stallview::trackers
