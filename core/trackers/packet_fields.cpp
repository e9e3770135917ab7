#include "core/trackers/packet_fields.h"

#include <algorithm>

namespace stallview::trackers {
namespace {

constexpr std::uint64_t finFlag = 0x01;
constexpr std::uint64_t synFlag = 0x02;
constexpr std::uint64_t ackFlag = 0x10;

std::uint32_t wordOf(const kernel::EventValues& event, kernel::FieldKey key)
{
    return static_cast<std::uint32_t>(event.bits(key));
}

std::uint32_t variantWithoutData(std::uint32_t window, bool isFin)
{
    return (isFin ? 2U : 1U) << 16U | window;
}

SocketAddress addressOf(SocketAddress::Family family, kernel::IntegerArray parts, std::uint64_t port)
{
    SocketAddress address{.port = static_cast<std::uint16_t>(port), .family = family};
    // LTTng writes IPv4 as four bytes, and IPv6 as eight pairs.
    const std::size_t width = family == SocketAddress::Family::Ipv4 ? 1 : 2;
    for (std::size_t i = 0; i < std::min(parts.size() * width, address.bytes.size()); ++i)
        address.bytes[i] = static_cast<std::uint8_t>(parts[i / width] >> 8 * (width - 1 - i % width));
    return address;
}

} // namespace

std::optional<PacketDirection> PacketFields::directionOf(const kernel::EventType& type)
{
    if (type.kind == kernel::EventKind::User)
        return std::nullopt;
    if (type.name.ends_with("net_dev_queue") || type.name == "inet_sock_local_out")
        return PacketDirection::Sent;
    if (type.name.ends_with("if_receive_skb") || type.name == "inet_sock_local_in")
        return PacketDirection::Received;
    return std::nullopt;
}

bool PacketFields::hasHeaders(const kernel::EventType& type)
{
    return directionOf(type) && std::ranges::any_of(type.fields, [](const kernel::EventField& field) {
               return field.name.ends_with("ack_seq");
           });
}

PacketFields::PacketFields(kernel::Subscription& events)
    : m_direction(directionOf(events.type()).value_or(PacketDirection::Received)), m_interface(events.text("name")),
      m_length(events.integer("len")), m_versions{wantInternet(events, SocketAddress::Family::Ipv4),
                                                  wantInternet(events, SocketAddress::Family::Ipv6)},
      m_socket(events.integer("sk")), m_ofSocket(wantTransport(events, ""))
{
}

PacketFields::Transport PacketFields::wantTransport(kernel::Subscription& events, const std::string& prefix)
{
    const auto want = [&](const char* name) { return events.integer(prefix + name); };
    return {want("source_port"),
            want("dest_port"),
            want("seq"),
            want("ack_seq"),
            want("data_offset"),
            want("flags"),
            want(prefix.empty() ? "window" : "window_size")};
}

PacketFields::Internet PacketFields::wantInternet(kernel::Subscription& events, SocketAddress::Family family)
{
    const bool isIpv4 = family == SocketAddress::Family::Ipv4;
    const std::string prefix = isIpv4 ? "network_header.ipv4." : "network_header.ipv6.";
    return {family,
            events.array(prefix + "saddr"),
            events.array(prefix + "daddr"),
            events.integer(prefix + (isIpv4 ? "tot_len" : "payload_len")),
            events.integer(prefix + "ihl"),
            wantTransport(events, prefix + "transport_header.tcp."),
            wantTransport(events, prefix + "transport_header.udp.")};
}

std::optional<PacketHeaders> PacketFields::headers(const kernel::EventValues& event, HostId host) const
{
    // These do not say how long the segment is, but its flags mostly tell whether it has data.
    if (event.has(m_ofSocket.sequence) && wordOf(event, m_ofSocket.acknowledged) != 0)
        return PacketHeaders{.flow = {.socket = event.bits(m_socket), .host = host},
                             .segment =
                                 SegmentKey{wordOf(event, m_ofSocket.acknowledged),
                                            wordOf(event, m_ofSocket.flags) << 16U | wordOf(event, m_ofSocket.window),
                                            wordOf(event, m_ofSocket.sequence)}};
    for (const Internet& internet : m_versions) {
        if (event.has(internet.tcp.sourcePort) || event.has(internet.udp.sourcePort))
            return read(event, host, internet, event.has(internet.tcp.sourcePort));
    }
    return std::nullopt;
}

PacketHeaders PacketFields::read(const kernel::EventValues& event, HostId host, const Internet& internet,
                                 bool isTcp) const
{
    constexpr std::uint32_t udpHeaderWords = 2;
    const Transport& transport = isTcp ? internet.tcp : internet.udp;
    const SocketAddress from =
        addressOf(internet.family, event.array(internet.source), event.bits(transport.sourcePort));
    const SocketAddress to =
        addressOf(internet.family, event.array(internet.destination), event.bits(transport.destinationPort));
    const bool isSent = m_direction == PacketDirection::Sent;
    PacketHeaders headers{{isSent ? from : to, isSent ? to : from, 0, std::string(interface(event)), host,
                           isTcp ? Connection::Protocol::Tcp : Connection::Protocol::Udp}};

    // A segment of over 64 KiB, which the card is to split, has zero for its length.
    const std::uint32_t length = wordOf(event, event.bits(internet.length) != 0 ? internet.length : m_length);
    const std::uint32_t headerBytes =
        4 * (wordOf(event, internet.headerWords) + (isTcp ? wordOf(event, transport.headerWords) : udpHeaderWords));
    headers.payloadBytes = length - std::min(length, headerBytes);

    const std::uint64_t flags = event.bits(transport.flags);
    if (!isTcp || (flags & (ackFlag | synFlag)) == 0)
        return headers;
    // A connection's first segment acknowledges nothing, and its own number alone is too likely to recur.
    headers.segment = {
        (flags & ackFlag) != 0 ? wordOf(event, transport.acknowledged) : std::uint32_t{from.port} << 16U | to.port,
        headers.payloadBytes > 0 ? 0 : variantWithoutData(wordOf(event, transport.window), (flags & finFlag) != 0),
        wordOf(event, transport.sequence)};
    return headers;
}

} // namespace stallview::trackers
