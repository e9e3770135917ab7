#pragma once

#include "core/model/column.h"
#include "core/model/host_clock.h"

#include <QString>

#include <array>

namespace stallview {

/// A position in Network::connections.
enum class ConnectionId : std::uint32_t { None = 0xffffffff };

enum class PacketDirection : std::uint8_t { Received, Sent };

struct SocketAddress {
    enum class Family : std::uint16_t { Unknown, Ipv4, Ipv6 };

    /// In network order. IPv4 uses the first four.
    std::array<std::uint8_t, 16> bytes{};
    std::uint16_t port = 0;
    Family family = Family::Unknown;

    /// "10.7.0.2:6400" or "[::1]:80". Empty if it is unknown.
    QString text() const;

    auto operator<=>(const SocketAddress&) const = default; // NOLINT(modernize-use-nullptr)
};

/// The packets between two ports, as one interface of one host sees them.
struct Connection {
    enum class Protocol : std::uint8_t { Tcp, Udp };

    SocketAddress local;
    SocketAddress remote;
    NameId interface = NameId::None;
    /// The first thread that sent on it or was woken by it.
    ThreadId firstUser = ThreadId::Unknown;
    HostId host{};
    Protocol protocol = Protocol::Tcp;
    /// Whether some of what it received was seen to be sent, on this host or another.
    bool isPeerTraced = false;

    bool operator==(const Connection&) const = default;
};

struct NetworkPacket {
    Time time;
    ConnectionId connection = ConnectionId::None;
    /// The last thread, up to then, that sent on the connection or was woken by it.
    ThreadId user = ThreadId::Unknown;
    /// Without the headers.
    std::uint32_t bytes = 0;
    PacketDirection direction = PacketDirection::Received;

    bool operator==(const NetworkPacket&) const = default;
};

/// At `time`, the thread was woken while a packet was being delivered.
struct PacketWake {
    Time time;
    Time arrived;
    ThreadId thread = ThreadId::Unknown;
    ConnectionId connection = ConnectionId::None;

    bool operator==(const PacketWake&) const = default;
};

/// A packet that one host sent and another received, at `time`.
struct PacketTransfer {
    Time time;
    /// Never after `time`. Of data that had to be sent again, the first attempt.
    Time sent;
    /// The receiver's.
    ConnectionId connection = ConnectionId::None;
    /// Unknown where the kernel sent it of its own accord, or it woke no thread.
    ThreadId sender = ThreadId::Unknown;
    ThreadId woken = ThreadId::Unknown;
    CpuId fromCpu = CpuId::Unknown;
    CpuId toCpu = CpuId::Unknown;

    bool operator==(const PacketTransfer&) const = default;
};

/// A host recorded the packets that go one way, with their addresses.
struct RecordedPackets {
    HostId host{};
    PacketDirection direction = PacketDirection::Received;

    bool operator==(const RecordedPackets&) const = default;
};

struct Network {
    /// In the order of Trace::hosts. It may be empty where there is only one.
    std::vector<HostClock> clocks;
    std::vector<Connection> connections;
    /// Those of the connections whose addresses are known.
    Column<NetworkPacket> packets;
    Column<PacketWake> wakes;
    /// Empty while loading.
    Column<PacketTransfer> transfers;
    Duration longestTransfer{};
    std::vector<RecordedPackets> recorded;

    const Connection& connection(ConnectionId id) const { return connections[indexOf(id)]; }
    HostClock clockOf(HostId host) const { return indexOf(host) < clocks.size() ? clocks[indexOf(host)] : HostClock(); }
    bool records(HostId host, PacketDirection direction) const
    {
        return std::ranges::count(recorded, RecordedPackets{host, direction}) > 0;
    }
    /// The packet that woke the thread at exactly that time, or null.
    const PacketWake* wakeOf(ThreadId thread, Time time) const;
    /// Null unless another open host was seen to send it.
    const PacketTransfer* transferOf(const PacketWake& wake) const;
};

} // namespace stallview
