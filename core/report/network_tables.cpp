#include "core/report/network_tables.h"

#include "core/analysis/connection_totals.h"
#include "core/model/recordable.h"

namespace stallview::report {
namespace {

Table connectionsTable(const Trace& trace, TimeRange range, const analysis::ThreadChoice& threads,
                       const std::stop_token& stop)
{
    Table table{{{"name", "Process"},
                 {"pid", "PID"},
                 {"host", trace.hosts.size() > 1 ? "Host" : ""},
                 {"interface", "Interface"},
                 {"protocol", "Protocol"},
                 {"local", "Local"},
                 {"remote", "Remote"},
                 {"received_bytes", "Received"},
                 {"sent_bytes", "Sent"},
                 {"received_packets", "Packets in"},
                 {"sent_packets", "Packets out"}}};
    for (const analysis::ConnectionTotals& totals : analysis::connectionTotals(trace, range, threads, stop)) {
        const Connection& connection = trace.network.connection(totals.connection);
        const Thread* process = isThread(totals.process) ? &trace.thread(totals.process) : nullptr;
        const auto figure = [&]<class Unit>(Unit, const std::array<std::int64_t, 2>& sums, PacketDirection direction) {
            return trace.network.records(connection.host, direction) ? Cell(Unit{sums[indexOf(direction)]}) : Cell();
        };
        using enum PacketDirection;
        table.rows.push_back(
            {{process ? Cell(process->name) : Cell(), process ? cellOf(process->pid) : Cell(),
              trace.hosts.value(valueOf(connection.host)), trace.name(connection.interface),
              QString(connection.protocol == Connection::Protocol::Tcp ? "tcp" : "udp"), connection.local.text(),
              connection.remote.text(), figure(Bytes(), totals.bytes, Received), figure(Bytes(), totals.bytes, Sent),
              figure(Count(), totals.packets, Received), figure(Count(), totals.packets, Sent)},
             {totals.range, totals.thread}});
    }
    return table;
}

bool hasConnections(const Trace& trace)
{
    return !trace.network.packets.empty();
}

std::vector<NotRecorded> packetsNotRecorded(const Trace& trace)
{
    QStringList hosts;
    for (qsizetype i = 0; i < trace.hosts.size(); ++i) {
        const auto host = static_cast<HostId>(i);
        if (!trace.network.records(host, PacketDirection::Received) ||
            !trace.network.records(host, PacketDirection::Sent))
            hosts << trace.hosts[i];
    }
    if (hosts.isEmpty() && !trace.hosts.isEmpty())
        return {};
    const QString where = hosts.size() < trace.hosts.size() ? " on " + hosts.join(", ") : QString();
    return {{"Packets' addresses were not recorded" + QString(hasConnections(trace) ? " both ways" : "") + where,
             Recordable::Packets}};
}

} // namespace

const ResourceTable connectionsByProcess{
    "Network", "TCP and UDP data without headers, for the process that last sent on the connection or was woken by it",
    connectionsTable, hasConnections, packetsNotRecorded};

} // namespace stallview::report
