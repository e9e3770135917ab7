#include "core/model/network.h"

#include <arpa/inet.h>

namespace stallview {

QString SocketAddress::text() const
{
    if (family == Family::Unknown)
        return {};
    std::array<char, INET6_ADDRSTRLEN> address{};
    inet_ntop(family == Family::Ipv4 ? AF_INET : AF_INET6, bytes.data(), address.data(), address.size());
    return QString(family == Family::Ipv4 ? "%1:%2" : "[%1]:%2").arg(address.data()).arg(port);
}

const PacketWake* Network::wakeOf(ThreadId thread, Time time) const
{
    for (std::size_t i = wakes.firstFrom(time); i < wakes.size() && wakes[i].time == time; ++i) {
        if (wakes[i].thread == thread)
            return &wakes[i];
    }
    return nullptr;
}

const PacketTransfer* Network::transferOf(const PacketWake& wake) const
{
    for (std::size_t i = transfers.firstFrom(wake.arrived); i < transfers.size() && transfers[i].time == wake.arrived;
         ++i) {
        if (transfers[i].connection == wake.connection)
            return &transfers[i];
    }
    return nullptr;
}

} // namespace stallview
