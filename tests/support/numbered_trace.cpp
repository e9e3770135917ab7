#include "tests/support/numbered_trace.h"

#include "tests/support/test_data.h"

#include <QDataStream>

namespace stallview::test {

QByteArray plainMetadata(const QByteArray& byteOrder, const QByteArray& eventContext)
{
    return R"(/* CTF 1.8 */
typealias integer { size = 8; align = 8; } := u8;
typealias integer { size = 32; align = 8; } := u32;
typealias integer { size = 64; align = 8; } := u64;
trace { major = 1; minor = 8; byte_order = )" +
           byteOrder + R"(; packet.header := struct { u32 magic; u32 stream_id; }; };
env { hostname = "made-up"; domain = "kernel"; };
clock { name = c; freq = 1000000000; offset_s = 1700000000; };
typealias integer { size = 64; align = 8; map = clock.c.value; } := stamp;
stream {
    id = 0;
    packet.context := struct {
        stamp timestamp_begin; stamp timestamp_end; u64 content_size; u64 packet_size; u32 cpu_id;
    };
    event.header := struct { u8 id; stamp timestamp; };
)" + eventContext +
           "};\n";
}

QByteArray plainPacket(int cpu, quint64 begin, quint64 end, const QByteArray& events, bool isBigEndian)
{
    constexpr qsizetype headerBytes = 44;
    const quint64 bits = (headerBytes + events.size()) * 8;
    QByteArray header;
    QDataStream out(&header, QIODevice::WriteOnly);
    out.setByteOrder(isBigEndian ? QDataStream::BigEndian : QDataStream::LittleEndian);
    out << quint32(0xc1fc1fc1) << quint32(0) << begin << end << bits << bits << quint32(cpu);
    return header + events;
}

void writeNumberedTrace(const QString& folder, int events, int eventsPerTime)
{
    writeFile(folder + "/metadata", plainMetadata("le") + R"(
event { name = third; id = 0; fields := struct { u32 n; }; };
event { name = other; id = 1; fields := struct { u32 n; }; };
)");
    const auto timeOf = [=](int n) { return quint64(1000) * (1 + n / eventsPerTime); };
    // Among equal times the lower CPU comes first.
    const auto cpuOf = [=](int n) { return eventsPerTime == 1 ? n % 2 : n % eventsPerTime / (eventsPerTime / 2); };
    constexpr int eventsPerPacket = 30'000;
    for (const int cpu : {0, 1}) {
        QByteArray stream;
        for (int first = 0; first < events; first += eventsPerPacket) {
            const int end = std::min(events, first + eventsPerPacket);
            QByteArray content;
            QDataStream out(&content, QIODevice::WriteOnly);
            out.setByteOrder(QDataStream::LittleEndian);
            for (int n = first; n < end; ++n) {
                if (cpuOf(n) == cpu)
                    out << quint8(n % 3 == 0 ? 0 : 1) << timeOf(n) << quint32(n);
            }
            stream += plainPacket(cpu, timeOf(first), timeOf(end), content);
        }
        writeFile(folder + "/channel_" + QString::number(cpu), stream);
    }
}

} // namespace stallview::test
