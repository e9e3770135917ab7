#include "core/trackers/network_tracker.h"

#include "core/model/text.h"

#include <algorithm>

namespace stallview::trackers {
namespace {

/// A host with many containers has an interface for each.
constexpr std::size_t mostInterfaceLanes = 64;
/// NAPI hands over at most so many packets at once.
constexpr std::size_t largestBatch = 64;

bool servesTheKernel(const kernel::LiveThread& thread)
{
    return thread.service != kernel::Service::None || thread.rawName.starts_with("kworker/");
}

} // namespace

void NetworkTracker::subscribe(kernel::Subscription& events)
{
    const auto hasKind = [&](kernel::EventKind kind) {
        return std::ranges::find(events.siblings(), kind, &kernel::EventType::kind) != events.siblings().end();
    };
    const kernel::EventKind kind = events.type().kind;
    if (PacketFields::directionOf(events.type())) {
        if (PacketFields::hasHeaders(events.type()))
            m_hostsWithHeaders.insert(events.origin().host);
        const PacketFields fields(events);
        if (fields.hasAddresses())
            m_trace.network.recorded.push_back({events.origin().host, fields.direction()});
        events.onEach([this, fields,
                       showsSoftirqs = hasKind(kernel::EventKind::SoftirqEntry)](const kernel::TrackedEvent& event) {
            countBytes(event, fields);
            if (event.cpu != CpuId::Unknown)
                follow(event, fields, showsSoftirqs);
        });
        return;
    }
    const bool isWake =
        kind == kernel::EventKind::Waking || (kind == kernel::EventKind::Wakeup && !hasKind(kernel::EventKind::Waking));
    if ((!isWake && kind != kernel::EventKind::SoftirqExit) ||
        std::ranges::none_of(events.siblings(), PacketFields::hasHeaders))
        return;
    events.onEach([this, isWake](const kernel::TrackedEvent& event) {
        if (indexOf(event.cpu) >= m_deliveries.size() || m_deliveries[indexOf(event.cpu)].arrivals.empty())
            return;
        if (isWake)
            wake(event);
        else
            m_deliveries[indexOf(event.cpu)].arrivals.clear();
    });
}

void NetworkTracker::noteGap(const kernel::EventGap& gap)
{
    HostInterfaces& host = m_interfaces[gap.host];
    appendJoined(host.gaps, gap.range);
    for (auto& lanes : host.lanes) {
        for (auto& [name, lane] : lanes)
            lane.noteGap(gap.range);
    }
    for (std::size_t i = 0; i < m_deliveries.size(); ++i) {
        const kernel::LiveCpu& cpu = m_trace.cpus[i];
        if (gap.isOn(cpu.host, cpu.number))
            m_deliveries[i].arrivals.clear();
    }
}

void NetworkTracker::finish(Time end)
{
    for (auto& [id, host] : m_interfaces) {
        for (auto& lanes : host.lanes) {
            for (auto& [name, lane] : lanes)
                lane.finish(end);
        }
    }
    pairSegments();
    pairConnections();
}

void NetworkTracker::countBytes(const kernel::TrackedEvent& event, const PacketFields& fields)
{
    const std::string_view name = fields.interface(event);
    if (name.empty())
        return;
    HostInterfaces& host = m_interfaces[event.host];
    auto& lanes = host.lanes[indexOf(fields.direction())];
    auto lane = lanes.find(name);
    if (lane == lanes.end() && lanes.size() == mostInterfaceLanes) {
        if (!std::exchange(host.hasTooMany, true))
            m_trace.diagnostics.push_back(
                {Diagnostic::Kind::Skipped,
                 QStringLiteral("Only the first %1 network interfaces of a host have rows.").arg(mostInterfaceLanes)});
        return;
    }
    if (lane == lanes.end()) {
        const QString title = m_trace.words.text(m_trace.words.name(name)) +
                              (fields.direction() == PacketDirection::Sent ? " sent" : " received");
        const LaneInfo info{.key = QStringLiteral("network/%1/").arg(valueOf(event.host)) + title,
                            .title = title,
                            .group = m_trace.lanes.resourcesOf(event.host)};
        lane = lanes.try_emplace(std::string(name), m_trace, info, CounterStyle::Unit::Bytes, Category::Network).first;
        for (const TimeRange gap : host.gaps)
            lane->second.noteGap(gap);
    }
    lane->second.add(event.time, static_cast<double>(fields.length(event)));
}

void NetworkTracker::follow(const kernel::TrackedEvent& event, const PacketFields& fields, bool showsSoftirqs)
{
    const bool isSent = fields.direction() == PacketDirection::Sent;
    const std::optional<PacketHeaders> headers = fields.headers(event, event.host);
    if (!headers) {
        if (!isSent && fields.hasAddresses())
            deliver(event, {event.time});
        return;
    }
    Flow& flow = flowOf(headers->flow);
    const ThreadId sender = isSent ? senderOf(event, showsSoftirqs) : ThreadId::Unknown;
    if (isThread(sender))
        use(flow, sender);
    if (headers->flow.remote.family != SocketAddress::Family::Unknown)
        m_trace.network.packets.append({event.time, flow.id, flow.user, headers->payloadBytes, fields.direction()},
                                       m_trace.store);

    Arrival arrival{event.time, &flow, headers->segment, headers->payloadBytes > 0};
    if (headers->segment && m_hostsWithHeaders.size() > 1 && !headers->flow.isLoopback()) {
        SeenSegment seen{event.time, *headers->segment, headers->payloadBytes, flow.id, sender, event.host, event.cpu};
        if (isSent && seen.bytes > 0) {
            const std::uint32_t end = seen.key.sequence + seen.bytes;
            seen.isRetransmission = flow.sentUpTo && static_cast<std::int32_t>(end - *flow.sentUpTo) <= 0;
            if (!seen.isRetransmission)
                flow.sentUpTo = end;
        } else if (isSent) {
            // The ports may be in use again, with other numbers.
            flow.sentUpTo = seen.key.sequence;
        }
        arrival.seen = m_arrivals.size();
        (isSent ? m_sends : m_arrivals).push_back(seen);
    }
    if (!isSent)
        deliver(event, arrival);
}

NetworkTracker::Flow& NetworkTracker::flowOf(const FlowKey& key)
{
    const auto [found, isNew] = m_flows.try_emplace(key);
    if (isNew) {
        std::vector<Connection>& connections = m_trace.network.connections;
        found->second.id = static_cast<ConnectionId>(connections.size());
        connections.push_back({key.local, key.remote, m_trace.words.name(key.interface), ThreadId::Unknown, key.host,
                               key.protocol, key.isLoopback()});
    }
    return found->second;
}

void NetworkTracker::use(Flow& flow, ThreadId thread)
{
    if (std::exchange(flow.user, thread) == ThreadId::Unknown)
        m_trace.network.connections[indexOf(flow.id)].firstUser = thread;
}

/// Acknowledgements, retransmissions and data that had to wait go out from a softirq, under any thread.
ThreadId NetworkTracker::senderOf(const kernel::TrackedEvent& event, bool showsSoftirqs) const
{
    if (!isThread(event.thread) || event.isInInterrupt || m_trace.cpus[indexOf(event.cpu)].isInTimer)
        return ThreadId::Unknown;
    const kernel::LiveThread& thread = m_trace.thread(event.thread);
    return !servesTheKernel(thread) && (showsSoftirqs || thread.syscall.maySend) ? thread.id : ThreadId::Unknown;
}

void NetworkTracker::deliver(const kernel::TrackedEvent& event, const Arrival& arrival)
{
    m_deliveries.resize(std::max(m_deliveries.size(), indexOf(event.cpu) + 1));
    Delivery& delivery = m_deliveries[indexOf(event.cpu)];
    if (delivery.hasWoken || delivery.under != event.thread)
        delivery.arrivals.clear();
    delivery.under = event.thread;
    delivery.hasWoken = false;
    // On its way into a container, a packet arrives at one interface after another.
    std::erase_if(delivery.arrivals,
                  [&](const Arrival& each) { return each.segment && each.segment == arrival.segment; });
    if (delivery.arrivals.size() == largestBatch)
        delivery.arrivals.erase(delivery.arrivals.begin());
    delivery.arrivals.push_back(arrival);
}

void NetworkTracker::wake(const kernel::TrackedEvent& event)
{
    const kernel::LiveCpu& cpu = m_trace.cpus[indexOf(event.cpu)];
    Delivery& delivery = m_deliveries[indexOf(event.cpu)];
    const bool isDelivering = cpu.interrupts.empty() ? cpu.current && cpu.current->service == kernel::Service::Irq
                                                     : cpu.interrupts.back().state == State::Softirq;
    if (!isDelivering || cpu.isInTimer || delivery.under != event.thread || !isThread(event.woken) ||
        servesTheKernel(m_trace.thread(event.woken)))
        return;
    delivery.hasWoken = true;
    const Arrival* arrival = arrivalFor(delivery, event.woken);
    if (!arrival || !arrival->flow)
        return;
    use(*arrival->flow, event.woken);
    m_trace.network.wakes.append({event.time, arrival->time, event.woken, arrival->flow->id}, m_trace.store);
    if (arrival->seen)
        m_arrivals[*arrival->seen].thread = event.woken;
}

/// Goes by who has used each connection, and by which packets have data. Null if that leaves several connections.
const NetworkTracker::Arrival* NetworkTracker::arrivalFor(const Delivery& delivery, ThreadId woken) const
{
    const Tid pid = m_trace.thread(woken).pid;
    const auto likelihood = [&](const Arrival& arrival) {
        const ThreadId user = arrival.flow ? arrival.flow->user : ThreadId::Unknown;
        const bool isOfProcess =
            user == woken || (isThread(user) && pid != Tid::Unknown && m_trace.thread(user).pid == pid);
        const bool mayBeOfProcess = isOfProcess || !isThread(user);
        return std::tuple(mayBeOfProcess, arrival.hasData, user == woken, isOfProcess);
    };
    const Arrival& likeliest = *std::ranges::max_element(delivery.arrivals, {}, likelihood);
    const bool hasRival = std::ranges::any_of(delivery.arrivals, [&](const Arrival& each) {
        return each.flow != likeliest.flow && likelihood(each) == likelihood(likeliest);
    });
    return hasRival ? nullptr : &likeliest;
}

/// UDP has no numbers to pair its packets by, but another host may have the other end.
void NetworkTracker::pairConnections()
{
    if (m_hostsWithHeaders.size() < 2)
        return;
    std::multimap<std::pair<SocketAddress, SocketAddress>, HostId> hostsByEnds;
    for (const Connection& each : m_trace.network.connections)
        hostsByEnds.emplace(std::pair(each.local, each.remote), each.host);
    for (Connection& each : m_trace.network.connections) {
        if (each.remote.family == SocketAddress::Family::Unknown)
            continue;
        const auto [first, end] = hostsByEnds.equal_range({each.remote, each.local});
        each.isPeerTraced |= std::any_of(first, end, [&](const auto& other) { return other.second != each.host; });
    }
}

void NetworkTracker::pairSegments()
{
    kernel::NetworkBuilder& network = m_trace.network;
    std::uint64_t early = 0;
    Duration earliest{};
    const SegmentMatcher matcher(std::move(m_sends), std::move(m_arrivals));
    matcher.forEachTransfer([&](const SeenSegment& sent, const SeenSegment& arrived) {
        network.connections[indexOf(arrived.connection)].isPeerTraced = true;
        if (sent.host == arrived.host || sent.time > arrived.time)
            return;
        network.transfers.append(
            {arrived.time, sent.time, arrived.connection, sent.thread, arrived.thread, sent.cpu, arrived.cpu},
            m_trace.store);
        network.longestTransfer = std::max(network.longestTransfer, arrived.time - sent.time);
    });
    matcher.forEachCertainPair([&](const SeenSegment& sent, const SeenSegment& arrived) {
        early += sent.time > arrived.time ? 1 : 0;
        earliest = std::max(earliest, sent.time - arrived.time);
    });
    if (early > 0)
        m_trace.diagnostics.push_back(
            {Diagnostic::Kind::Inconsistent, "The hosts' clocks disagree by at least " + formatDuration(earliest) +
                                                 ". Packets that arrive before they are sent, and are not followed: " +
                                                 formatCount(qint64(early)) + '.'});
}

} // namespace stallview::trackers
