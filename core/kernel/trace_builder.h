#pragma once

#include "core/kernel/state_provider.h"

#include <set>

namespace stallview::kernel {

inline constexpr std::size_t maxThreads = 4'000'000;

/// Builds a Trace from the events of all hosts, which must come in time order.
class TraceBuilder {
public:
    TraceBuilder(std::shared_ptr<ChunkStore> store, Tracer tracer);

    HostId addHost(const HostSetup& host);
    /// For the trackers, which must be made before the first types are added.
    LiveTrace& live() { return m_live; }
    /// Sets the types' trackedFields. Returns the number to pass to add() with their events.
    std::size_t addTypes(EventOrigin origin, std::vector<EventType>& types);

    /// Call once, with the time of the first event.
    void start(Time begin);
    void add(std::size_t typesNumber, const Event& event, const char* texts)
    {
        KnownType& type = m_types[typesNumber + event.type];
        if (m_events++ % Trace::eventTimeStep == 0)
            m_eventTimes.append(event.time, *m_store);
        ++type.count;
        m_now = event.time;
        if (type.handlers.empty())
            type.provider->handle(event, type.prepared, texts + event.text);
        else
            track(type, event, texts + event.text);
    }
    /// For a type that is EventType::isSideband.
    void addSideband(std::size_t typesNumber, const Event& event, const char* texts)
    {
        if (KnownType& type = m_types[typesNumber + event.type]; !type.handlers.empty())
            track(type, event, texts + event.text);
    }
    /// Tells the trackers that some of a channel's events are missing.
    void noteGap(std::size_t typesNumber, std::uint64_t channel, int cpu, TimeRange range);
    /// Tells the trackers and the states that nothing at all was recorded on the host.
    void noteStop(HostId host, TimeRange range);

    StateProvider& provider(HostId host) { return m_providers[indexOf(host)]; }
    std::uint64_t events() const { return m_events; }
    std::size_t threads() const { return m_live.threads.size(); }

    /// What is certain so far: nothing in its tracks will be corrected later.
    Trace snapshot(Time expectedEnd);
    Trace finish();

private:
    struct KnownType {
        StateProvider* provider = nullptr;
        PreparedType prepared;
        std::uint64_t count = 0;
        std::vector<EventHandler> handlers;
        bool hasValues = false;
        ThreadContextKeys contextKeys;
        /// Where the origin is one process.
        Tid pid = Tid::Unknown;
    };
    struct KnownOrigin {
        EventOrigin origin;
        std::size_t typesNumber = 0;
        /// By tracker, the channels that it has events from.
        std::vector<std::set<std::uint64_t>> channels;
    };

    void track(KnownType& type, const Event& event, const char* data);
    Trace assemble(bool isFinal);
    void addCounts(Trace& trace) const;
    Recorded recordedBy(const StateProvider& provider) const;

    std::shared_ptr<ChunkStore> m_store;
    Tracer m_tracer;
    LiveTrace m_live;
    std::deque<StateProvider> m_providers;
    std::deque<KnownOrigin> m_origins;
    QStringList m_hostNames;
    std::vector<KnownType> m_types;
    std::vector<std::string> m_typeNames;
    ColumnBuilder<Time> m_eventTimes;
    std::uint64_t m_events = 0;
    Time m_now;
    /// User-space events and samples tell nothing of the CPUs, so a trace of only those has none.
    bool m_showsCpus = false;
};

} // namespace stallview::kernel
