#include "core/analysis/connection_totals.h"

#include "core/analysis/processes.h"

#include <unordered_map>

namespace stallview::analysis {

std::vector<ConnectionTotals> connectionTotals(const Trace& trace, TimeRange range, const ThreadChoice& threads,
                                               const std::stop_token& stop)
{
    const Network& network = trace.network;
    const Processes processes(trace);
    const ChosenThreads chosen(trace, threads);

    std::vector<ConnectionTotals> all;
    std::unordered_map<std::uint64_t, std::size_t> positions;
    const std::size_t end = network.packets.firstFrom(range.end);
    for (std::size_t i = network.packets.firstFrom(range.begin); i < end && !stop.stop_requested(); ++i) {
        const NetworkPacket& packet = network.packets[i];
        const ThreadId user = isThread(packet.user) ? packet.user : network.connection(packet.connection).firstUser;
        if (!chosen.has(user))
            continue;
        const ThreadId process = processes.leaderOf(user);
        const auto [position, isNew] =
            positions.try_emplace(std::uint64_t{valueOf(packet.connection)} << 32U | valueOf(process), all.size());
        if (isNew)
            all.push_back(
                {.connection = packet.connection, .process = process, .thread = user, .range = {packet.time}});
        ConnectionTotals& totals = all[position->second];
        totals.bytes[indexOf(packet.direction)] += packet.bytes;
        ++totals.packets[indexOf(packet.direction)];
        totals.range.end = packet.time + 1ns;
    }
    std::ranges::stable_sort(all, std::greater(),
                             [](const ConnectionTotals& totals) { return totals.bytes[0] + totals.bytes[1]; });
    return all;
}

} // namespace stallview::analysis
