#include "core/ctf/worker/protocol.h"

namespace stallview::ctf {
namespace {

template <class Record>
QByteArray bytesOf(const std::vector<Record>& records)
{
    static_assert(std::is_trivially_copyable_v<Record>);
    return QByteArray::fromRawData(reinterpret_cast<const char*>(records.data()),
                                   qsizetype(records.size()) * qsizetype(sizeof(Record)));
}

template <class Record>
void readRecords(QDataStream& in, std::vector<Record>& records)
{
    QByteArray bytes;
    in >> bytes;
    records.resize(bytes.size() / sizeof(Record));
    std::ranges::copy(bytes, reinterpret_cast<char*>(records.data()));
}

void writeRequest(QDataStream& out, const EventRequest& request)
{
    const EventFilter& filter = request.filter;
    out << qint64(toNs(request.range.begin)) << qint64(toNs(request.range.end)) << filter.names << filter.text
        << filter.tid.value_or(Tid::Unknown) << filter.cpu.value_or(kernel::Event::absent) << request.style
        << request.takesTidFromContext << bytesOf(request.turns);
}

EventRequest readRequest(QDataStream& in)
{
    EventRequest request;
    qint64 begin = 0;
    qint64 end = 0;
    Tid tid{};
    int cpu = 0;
    in >> begin >> end >> request.filter.names >> request.filter.text >> tid >> cpu >> request.style >>
        request.takesTidFromContext;
    readRecords(in, request.turns);
    request.range = {timeFromNs(begin), timeFromNs(end)};
    if (tid != Tid::Unknown)
        request.filter.tid = tid;
    if (cpu != kernel::Event::absent)
        request.filter.cpu = cpu;
    return request;
}

} // namespace

QByteArray encodeJob(const Job& job)
{
    QByteArray body;
    QDataStream out(&body, QIODevice::WriteOnly);
    out << job.source << job.metadataText << job.payloads << quint64(job.packetRuns.size()) << bool(job.request);
    out.writeRawData(reinterpret_cast<const char*>(&job.clock), sizeof job.clock);
    out.writeRawData(reinterpret_cast<const char*>(&job.excerpt), sizeof job.excerpt);
    out << job.leastMeasuredPacket;
    if (job.request)
        writeRequest(out, *job.request);
    out << quint64(job.tracked.size());
    for (const std::vector<std::uint32_t>& fields : job.tracked)
        out << bytesOf(fields);
    for (const PacketRun& packetRun : job.packetRuns) {
        out << packetRun.id << packetRun.path << packetRun.isWholeFile << quint64(packetRun.deliveredEvents);
        out << bytesOf(packetRun.packets);
    }
    const qint64 length = body.size();
    return QByteArray(reinterpret_cast<const char*>(&length), sizeof length) + body;
}

Job decodeJob(const QByteArray& bytes)
{
    Job job;
    QDataStream in(bytes);
    quint64 count = 0;
    bool hasRequest = false;
    in >> job.source >> job.metadataText >> job.payloads >> count >> hasRequest;
    static_assert(std::is_trivially_copyable_v<Clock> && std::is_trivially_copyable_v<Excerpt>);
    in.readRawData(reinterpret_cast<char*>(&job.clock), sizeof job.clock);
    in.readRawData(reinterpret_cast<char*>(&job.excerpt), sizeof job.excerpt);
    in >> job.leastMeasuredPacket;
    if (hasRequest)
        job.request = std::make_shared<const EventRequest>(readRequest(in));
    quint64 types = 0;
    in >> types;
    job.tracked.resize(types);
    for (std::vector<std::uint32_t>& fields : job.tracked)
        readRecords(in, fields);
    job.packetRuns.resize(count);
    for (PacketRun& packetRun : job.packetRuns) {
        quint64 delivered = 0;
        in >> packetRun.id >> packetRun.path >> packetRun.isWholeFile >> delivered;
        packetRun.deliveredEvents = delivered;
        readRecords(in, packetRun.packets);
    }
    return job;
}

} // namespace stallview::ctf
