#pragma once

#include "core/kernel/state_provider.h"

namespace stallview::kernel {

inline constexpr std::size_t maxThreads = 4'000'000;

/// Builds a Trace from the events of all hosts, which must come in time order.
class TraceBuilder {
public:
    explicit TraceBuilder(std::shared_ptr<ChunkStore> store);

    HostId addHost(const HostSetup& host);
    /// Returns the number to pass to add() with events of these types.
    std::size_t addTypes(HostId host, const std::vector<EventType>& types);

    /// Call once, with the time of the first event.
    void start(Time begin);
    void add(std::size_t typesNumber, const Event& event, const char* texts)
    {
        KnownType& type = m_types[typesNumber + event.type];
        if (m_events++ % Trace::eventTimeStep == 0)
            m_eventTimes.append(event.time, *m_store);
        ++type.count;
        m_now = event.time;
        type.provider->handle(event, type.prepared, texts);
    }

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
    };

    Trace assemble(bool isFinal);
    void addCounts(Trace& trace) const;
    Recorded recordedBy(const StateProvider& provider) const;

    std::shared_ptr<ChunkStore> m_store;
    LiveTrace m_live;
    std::deque<StateProvider> m_providers;
    QStringList m_hostNames;
    std::vector<KnownType> m_types;
    std::vector<std::string> m_typeNames;
    ColumnBuilder<Time> m_eventTimes;
    std::uint64_t m_events = 0;
    Time m_now;
};

} // namespace stallview::kernel
