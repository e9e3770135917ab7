#include "core/kernel/trace_builder.h"

#include "core/model/recordable.h"
#include "core/model/text.h"

namespace stallview::kernel {
namespace {

void addDiagnostics(Trace& trace, const QString& host, const Anomalies& anomalies)
{
    const QString where = trace.hosts.size() > 1 ? host + ": " : QString();
    const auto note = [&](std::uint64_t count, const QString& what) {
        if (count > 0)
            trace.diagnostics.push_back(
                {Diagnostic::Kind::Inconsistent, where + what + ": " + formatCount(qint64(count)) + '.'});
    };
    if (anomalies.wasFiltered)
        trace.diagnostics.push_back(
            {Diagnostic::Kind::Lost,
             where + "Only the events of some processes were recorded, as after lttng track --pid or perf record "
                     "without -a. Other threads are unknown, and so is most of the time off a CPU.",
             howToRecord(trace.tracer, {Recordable::AllProcesses})});
    else
        note(anomalies.missedSwitches, "Places where a context switch is missing, before which the state is unknown");
    note(anomalies.switchesWithoutNext, "Context switches with no next_tid field, after which it is unknown what ran");
    for (const TimeRange stop : anomalies.stops)
        trace.diagnostics.push_back({Diagnostic::Kind::Lost,
                                     where + "Tracing was stopped for " + formatDuration(stop.length()) + ", from " +
                                         formatSeconds(stop.begin - trace.extent.begin) + " s on.",
                                     {},
                                     stop});
    note(anomalies.unknownPrevStates,
         "Context switches whose prev_state cannot be decoded, leaving the thread unknown");
    note(anomalies.eventsWithoutCpu, "Events that name no CPU, left out of the states");
    QStringList cpus;
    for (const int number : anomalies.cpusWithoutStream)
        cpus << QString::number(number);
    if (!cpus.isEmpty())
        trace.diagnostics.push_back(
            {Diagnostic::Kind::Skipped, where + "No stream for CPU " + cpus.join(", ") +
                                            ": its file is missing, or it was offline. What ran there is unknown."});
}

ThreadContextKeys wantThreadContexts(Subscription& events)
{
    return {events.integer("context.tid"),  events.integer("context.pid"),    events.integer("context.vtid"),
            events.integer("context.vpid"), events.integer("context.pid_ns"), events.text("context.procname")};
}

} // namespace

TraceBuilder::TraceBuilder(std::shared_ptr<ChunkStore> store, Tracer tracer)
    : m_store(std::move(store)), m_tracer(tracer), m_live{*m_store}
{
}

HostId TraceBuilder::addHost(const HostSetup& host)
{
    const auto id = static_cast<HostId>(m_providers.size());
    m_providers.emplace_back(m_live, id, host);
    m_hostNames << host.name;
    return id;
}

std::size_t TraceBuilder::addTypes(EventOrigin origin, std::vector<EventType>& types)
{
    StateProvider& states = provider(origin.host);
    KnownOrigin& known = m_origins.emplace_back(KnownOrigin{std::move(origin), m_types.size()});
    known.channels.resize(m_live.trackers.size());
    const bool hasSwitches =
        states.declares(EventKind::Switch) || std::ranges::count(types, EventKind::Switch, &EventType::kind) > 0;
    for (KnownOrigin& each : m_origins)
        each.origin.hasSwitches |= hasSwitches && each.origin.host == known.origin.host;
    m_showsCpus |= std::ranges::any_of(types, [](const EventType& type) {
        return type.kind != EventKind::User && !type.isSample && !type.isSideband;
    });
    const Tid pid = known.origin.pid();
    for (EventType& type : types) {
        KnownType& added = m_types.emplace_back(KnownType{&states, states.prepare(type)});
        m_typeNames.push_back(type.name);
        Subscription subscription(type, known.origin, types, added.handlers);
        for (std::size_t i = 0; i < m_live.trackers.size(); ++i) {
            const std::size_t before = added.handlers.size();
            m_live.trackers[i]->subscribe(subscription);
            if (added.handlers.size() > before)
                known.channels[i].insert(type.channel);
        }
        if (added.handlers.empty())
            type.trackedFields.clear();
        else if ((!hasSwitches || type.isSample || type.isTraceMarker()) && type.kind != EventKind::User)
            added.contextKeys = wantThreadContexts(subscription);
        added.pid = pid;
        added.hasValues = !type.trackedFields.empty();
    }
    return known.typesNumber;
}

void TraceBuilder::track(KnownType& type, const Event& event, const char* data)
{
    TrackedEvent tracked{EventValues(data), event.time};
    const char* const texts = type.hasValues ? data + tracked.byteCount() : data;
    type.provider->handle(event, type.prepared, texts);
    tracked.pid = type.pid;
    type.provider->locate(tracked, event, type.prepared.kind, texts, type.contextKeys);
    for (const EventHandler& handler : type.handlers)
        handler(tracked);
}

void TraceBuilder::noteGap(std::size_t typesNumber, std::uint64_t channel, int cpu, TimeRange range)
{
    // An origin without types has the number of the next.
    const KnownOrigin& known =
        *std::prev(std::ranges::upper_bound(m_origins, typesNumber, {}, &KnownOrigin::typesNumber));
    for (std::size_t i = 0; i < m_live.trackers.size(); ++i) {
        if (known.channels[i].contains(channel))
            m_live.trackers[i]->noteGap({range, known.origin.host, cpu, &known.origin});
    }
}

void TraceBuilder::noteStop(HostId host, TimeRange range)
{
    provider(host).noteStop(range);
    for (Tracker* tracker : m_live.trackers)
        tracker->noteGap({range, host});
}

void TraceBuilder::start(Time begin)
{
    m_now = m_live.begin = begin;
    for (StateProvider& each : m_providers)
        each.start();
}

Trace TraceBuilder::snapshot(Time expectedEnd)
{
    Trace trace = assemble(false);
    trace.loadedUntil = m_now;
    trace.extent.end = std::max(m_now, expectedEnd);
    return trace;
}

Trace TraceBuilder::finish()
{
    for (StateProvider& each : m_providers)
        each.finish(m_now);
    for (Tracker* tracker : m_live.trackers)
        tracker->finish(m_now);
    Trace trace = assemble(true);
    for (std::size_t i = 0; i < m_providers.size(); ++i)
        addDiagnostics(trace, m_hostNames[qsizetype(i)], m_providers[i].anomalies());
    trace.diagnostics.insert(trace.diagnostics.end(), m_live.diagnostics.begin(), m_live.diagnostics.end());
    return trace;
}

Trace TraceBuilder::assemble(bool isFinal)
{
    const Taking taking = isFinal ? Taking::Final : Taking::Snapshot;
    const auto column = [&](auto& builder) { return builder.take(taking, *m_store); };
    const auto track = [&](TrackBuilder& builder, Time end) {
        return isFinal ? builder.finish(end, *m_store) : builder.snapshot(end);
    };
    Trace trace;
    trace.extent = {m_live.begin, m_now};
    trace.tracer = m_tracer;
    trace.hosts = m_hostNames;
    for (std::size_t i = 0; m_showsCpus && i < m_live.cpus.size(); ++i) {
        LiveCpu& cpu = m_live.cpus[i];
        const bool isSettled = isFinal || cpu.states.label().state() == State::Unknown;
        trace.cpus.push_back({cpu.number, cpu.host, track(cpu.states, isSettled ? m_now : cpu.unconfirmedSince()),
                              column(cpu.turns), column(cpu.queueHistory), cpu.gaps});
        if (!cpu.gaps.empty())
            trace.cpus.back().gaps.back() = cpu.gaps.back().clippedTo(trace.extent);
    }
    trace.threads.reserve(m_live.threads.size());
    for (LiveThread& thread : m_live.threads) {
        const Time aliveUntil = isFinal ? m_now : std::min(m_now, provider(thread.host).unconfirmedSince(thread));
        trace.threads.push_back({thread.tid, thread.pid, thread.host, thread.name, thread.namespaceTid,
                                 thread.hasStates ? track(thread.states, thread.diedAt.value_or(aliveUntil)) : Track(),
                                 column(thread.marks)});
        trace.threads.back().parent = thread.parent;
        trace.threads.back().pidNamespace = thread.pidNamespace;
    }
    trace.events = m_events;
    trace.eventTimes = column(m_eventTimes);
    m_live.lanes.appendTo(trace, taking);
    trace.io = m_live.io.take(taking);
    trace.memory = m_live.memory.take(taking, *m_store);
    trace.lockCalls = column(m_live.lockCalls);
    trace.network = m_live.network.take(taking, *m_store);
    trace.stacks = m_live.stacks.take(taking);
    for (LiveSamples& set : m_live.sampleSets)
        trace.sampleSets.push_back({set.kind, set.unit, column(set.samples)});
    addCounts(trace);
    for (const StateProvider& each : m_providers)
        trace.recordedByHost.push_back(recordedBy(each));
    m_live.words.copyTo(trace);
    m_store->flush();
    trace.storage = {m_store};
    return trace;
}

void TraceBuilder::addCounts(Trace& trace) const
{
    std::map<std::string_view, std::uint64_t> byName;
    for (std::size_t i = 0; i < m_types.size(); ++i) {
        if (m_types[i].count > 0)
            byName[m_typeNames[i]] += m_types[i].count;
    }
    for (const auto& [name, count] : byName)
        trace.eventCounts.push_back({QString::fromUtf8(name.data(), qsizetype(name.size())), count});
    std::ranges::stable_sort(trace.eventCounts, std::greater(), &EventCount::count);
}

Recorded TraceBuilder::recordedBy(const StateProvider& provider) const
{
    std::bitset<32> enabled;
    std::bitset<32> seen;
    for (const KnownType& type : m_types) {
        if (type.provider != &provider)
            continue;
        enabled.set(indexOf(type.prepared.kind));
        if (type.count > 0)
            seen.set(indexOf(type.prepared.kind));
    }
    const auto has = [&](EventKind kind) { return seen.test(indexOf(kind)); };
    return {.switches = has(EventKind::Switch),
            .wakeups = has(EventKind::Waking) || has(EventKind::Wakeup),
            .wakers = has(EventKind::Waking),
            .syscalls = has(EventKind::SyscallEntry),
            .irqs = has(EventKind::IrqEntry),
            .softirqs = has(EventKind::SoftirqEntry),
            .statedump = has(EventKind::DumpThread),
            // A short or pinned job may well have none.
            .migrations = enabled.test(indexOf(EventKind::Migrate))};
}

} // namespace stallview::kernel
