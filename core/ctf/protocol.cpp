#include "core/ctf/protocol.h"

namespace stallview::ctf {

QByteArray encodeJob(const Job& job)
{
    QByteArray body;
    QDataStream out(&body, QIODevice::WriteOnly);
    out << job.source << job.metadataText << job.payloads << quint64(job.slices.size());
    for (const Slice& slice : job.slices) {
        out << slice.id << slice.path << slice.isWholeFile << quint64(slice.deliveredEvents);
        out << QByteArray::fromRawData(reinterpret_cast<const char*>(slice.packets.data()),
                                       qsizetype(slice.packets.size() * sizeof(Packet)));
    }
    const qint64 length = body.size();
    return QByteArray(reinterpret_cast<const char*>(&length), sizeof length) + body;
}

Job decodeJob(const QByteArray& bytes)
{
    static_assert(std::is_trivially_copyable_v<Packet>);
    Job job;
    QDataStream in(bytes);
    quint64 count = 0;
    in >> job.source >> job.metadataText >> job.payloads >> count;
    job.slices.resize(count);
    for (Slice& slice : job.slices) {
        quint64 delivered = 0;
        QByteArray packets;
        in >> slice.id >> slice.path >> slice.isWholeFile >> delivered >> packets;
        slice.deliveredEvents = delivered;
        slice.packets.resize(packets.size() / sizeof(Packet));
        std::ranges::copy(packets, reinterpret_cast<char*>(slice.packets.data()));
    }
    return job;
}

} // namespace stallview::ctf
