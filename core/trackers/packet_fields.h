#pragma once

#include "core/kernel/tracker.h"
#include "core/model/network.h"

namespace stallview::trackers {

/// What tells a TCP segment from all others. Addresses and ports are no part of it, since NAT changes them.
struct SegmentKey {
    std::uint32_t acknowledged = 0;
    /// Zero for data. Segments without any share their numbers with the data after them, and differ in this.
    std::uint32_t variant = 0;
    std::uint32_t sequence = 0;

    auto operator<=>(const SegmentKey&) const = default; // NOLINT(modernize-use-nullptr)
};

/// A connection on one host. Events of sockets have the socket's address in the kernel, and nothing else.
struct FlowKey {
    SocketAddress local;
    SocketAddress remote;
    std::uint64_t socket = 0;
    std::string interface;
    HostId host{};
    Connection::Protocol protocol = Connection::Protocol::Tcp;

    bool isLoopback() const { return interface == "lo"; }
    auto operator<=>(const FlowKey&) const = default; // NOLINT(modernize-use-nullptr)
};

struct PacketHeaders {
    FlowKey flow;
    std::uint32_t payloadBytes = 0;
    std::optional<SegmentKey> segment;
};

/// Reads the events of one type that tell of packets: net_dev_queue and netif_receive_skb, to which LTTng adds the
/// headers, or inet_sock_local_in and _out of lttng-addons.
class PacketFields {
public:
    /// Nothing if its events are not of packets.
    static std::optional<PacketDirection> directionOf(const kernel::EventType& type);
    static bool hasHeaders(const kernel::EventType& type);

    /// For a type that has a direction.
    explicit PacketFields(kernel::Subscription& events);

    PacketDirection direction() const { return m_direction; }
    bool hasAddresses() const { return m_versions.front().source != kernel::FieldKey::None; }
    /// Empty for an event of a socket.
    std::string_view interface(const kernel::EventValues& event) const { return event.text(m_interface); }
    std::uint64_t length(const kernel::EventValues& event) const { return event.bits(m_length); }
    /// Nothing unless it is TCP or UDP, and its headers were recorded.
    std::optional<PacketHeaders> headers(const kernel::EventValues& event, HostId host) const;

private:
    struct Transport {
        kernel::FieldKey sourcePort, destinationPort, sequence, acknowledged, headerWords, flags, window;
    };
    struct Internet {
        SocketAddress::Family family;
        kernel::FieldKey source, destination, length, headerWords;
        Transport tcp, udp;
    };

    static Transport wantTransport(kernel::Subscription& events, const std::string& prefix);
    static Internet wantInternet(kernel::Subscription& events, SocketAddress::Family family);
    PacketHeaders read(const kernel::EventValues& event, HostId host, const Internet& internet, bool isTcp) const;

    PacketDirection m_direction;
    kernel::FieldKey m_interface;
    kernel::FieldKey m_length;
    std::array<Internet, 2> m_versions;
    kernel::FieldKey m_socket;
    Transport m_ofSocket;
};

} // namespace stallview::trackers
