#pragma once

#include "core/model/network.h"

namespace stallview::kernel {

/// Trace::network while the trace is being read.
struct NetworkBuilder {
    std::vector<Connection> connections;
    ColumnBuilder<NetworkPacket> packets;
    ColumnBuilder<PacketWake> wakes;
    ColumnBuilder<PacketTransfer> transfers;
    Duration longestTransfer{};
    std::vector<RecordedPackets> recorded;

    Network take(Taking taking, ChunkStore& store)
    {
        return {.connections = connections,
                .packets = packets.take(taking, store),
                .wakes = wakes.take(taking, store),
                .transfers = transfers.take(taking, store),
                .longestTransfer = longestTransfer,
                .recorded = recorded};
    }
};

} // namespace stallview::kernel
