#pragma once

#include "core/kernel/event_values.h"
#include "core/kernel/live_state.h"

#include <functional>
#include <map>

// A tracker follows one concern beside the states, such as spans, disks or call stacks. It is a class in
// core/trackers, and a member of Trackers there.
//
//     void DiskTracker::subscribe(Subscription& events)
//     {
//         if (events.type().name != "block_rq_issue")
//             return;
//         const FieldKey bytes = events.integer("bytes");
//         events.onEach([=, this](const TrackedEvent& event) { issue(event.thread, event.integer(bytes)); });
//     }
//
// Only the fields that some tracker asks for are decoded. What it finds goes into `m_trace`: lanes, stacks, samples
// and diagnostics, with their names from `words`. Snapshots and the cache take all that from there.

namespace stallview::kernel {

/// One tracer's output: a kernel's, or that of one user or process.
struct EventOrigin {
    HostId host{};
    /// Where its files lie.
    QStringList folders;
    /// What the tracer says of itself and the machine.
    std::map<std::string, QString> environment;
    /// Whether its host records context switches. Until the first event, a later origin may yet bring them.
    bool hasSwitches = false;

    /// From the environment. Empty if it is not there.
    QString fact(const std::string& key) const;
    /// Known where each process has buffers of its own.
    Tid pid() const;
};

/// An event, after the states have taken it in. Its texts and arrays last only for the call.
struct TrackedEvent : EventValues {
    Time time;
    HostId host{};
    CpuId cpu = CpuId::Unknown;
    /// In which it happened, or which it interrupted; for a switch, the one that leaves. It may be Idle or Unknown.
    /// LiveTrace::thread() has its pid and name.
    ThreadId thread = ThreadId::Unknown;
    /// Its process, which may be known where the thread is not.
    Tid pid = Tid::Unknown;
    bool isInInterrupt = false;
    /// For a wake-up.
    ThreadId woken = ThreadId::Unknown;
};

/// Events that a tracker subscribed to may be missing in the range. It hears of that before any later event.
struct EventGap {
    TimeRange range;
    HostId host{};
    /// The kernel's number, or Event::absent for all.
    int cpu = Event::absent;
    /// Null where tracing was stopped on the whole host.
    const EventOrigin* origin = nullptr;

    bool isOn(HostId cpusHost, int number) const { return cpusHost == host && (cpu == Event::absent || cpu == number); }
};

using EventHandler = std::function<void(const TrackedEvent&)>;

/// A tracker's chance to ask for the events of one type. The same name can come several times, from other
/// channels, processes and hosts, and with other fields.
class Subscription {
public:
    Subscription(EventType& type, const EventOrigin& origin, const std::vector<EventType>& siblings,
                 std::vector<EventHandler>& handlers)
        : m_type(type), m_origin(origin), m_siblings(siblings), m_handlers(handlers)
    {
    }

    const EventType& type() const { return m_type; }
    /// It stays where it is until the trace is read.
    const EventOrigin& origin() const { return m_origin; }
    /// All the types of the origin, this one included.
    const std::vector<EventType>& siblings() const { return m_siblings; }

    // Each asks for a field of the payload, or of the context if the name begins with "context.". The key is None if
    // there is no such field of that kind.
    FieldKey integer(std::string_view name);
    FieldKey real(std::string_view name);
    FieldKey text(std::string_view name);
    FieldKey array(std::string_view name);
    /// Asks for one of type().fields.
    FieldKey want(const EventField& field);
    const EventField& fieldOf(FieldKey key) const { return m_type.fields[m_type.trackedFields[indexOf(key)]]; }

    void onEach(EventHandler handler) { m_handlers.push_back(std::move(handler)); }

private:
    FieldKey find(std::string_view name, EventField::Kind kind, EventField::Kind orKind);

    EventType& m_type;
    const EventOrigin& m_origin;
    const std::vector<EventType>& m_siblings;
    std::vector<EventHandler>& m_handlers;
};

class Tracker {
public:
    /// From now on it gets the trace's events, after the trackers that were made before it.
    explicit Tracker(LiveTrace& trace) : m_trace(trace) { trace.trackers.push_back(this); }
    Tracker(const Tracker&) = delete;
    Tracker& operator=(const Tracker&) = delete;
    virtual ~Tracker() = default;

    /// Called for each event type of each origin, before the first event.
    virtual void subscribe(Subscription& events) = 0;
    virtual void noteGap(const EventGap& /*gap*/) {}
    /// After the last event, whose time this is.
    virtual void finish(Time /*end*/) {}

protected:
    LiveTrace& m_trace;
};

} // namespace stallview::kernel
