#include "core/ctf/packet_run_plan.h"

#include <numeric>

namespace stallview::ctf {
namespace {

constexpr qint64 packetRunBytes = 8 << 20;

/// The library aborts on packets that overlap in time, and a short packet can only be mended at the end of a copy.
bool canFollow(const StreamPacket& before, const StreamPacket& packet)
{
    return packet.file == before.file && packet.offset == before.offset + before.size && !before.isShort &&
           before.time.end <= packet.time.begin && !before.isLeftOut && !before.endsPacketRun && before.slice.empty() &&
           packet.slice.empty();
}

std::vector<PlannedPacketRun> cutAtMost(const Stream& stream, const PlannedPacketRun& packets, qint64 bytes)
{
    std::vector<PlannedPacketRun> packetRuns;
    for (std::size_t i = packets.firstPacket; i < packets.endPacket; ++i) {
        const StreamPacket& packet = stream.packets[i];
        if (packet.isLeftOut)
            continue;
        if (packetRuns.empty() || !canFollow(stream.packets[i - 1], packet) ||
            packetRuns.back().bytes > bytes - packet.size)
            packetRuns.push_back({packets.stream, i});
        PlannedPacketRun& packetRun = packetRuns.back();
        packetRun.endPacket = i + 1;
        packetRun.bytes += packet.size;
        packetRun.isWholeFile = stream.files[packet.file].isIntact && packetRun.bytes == stream.files[packet.file].size;
    }
    return packetRuns;
}

/// How the bytes of some packets spread over the recording's time.
class ByteHistogram {
public:
    explicit ByteHistogram(TimeRange span) : m_span(span) {}

    void add(const Stream& stream, const PlannedPacketRun& packetRun)
    {
        for (std::size_t i = packetRun.firstPacket; i < packetRun.endPacket; ++i) {
            const StreamPacket& packet = stream.packets[i];
            const std::size_t first = binOf(packet.time.begin);
            const std::size_t last = binOf(packet.time.end);
            for (std::size_t bin = first; bin <= last; ++bin)
                m_bytes[bin] += double(packet.size) / double(last - first + 1);
        }
    }

    /// The share of all bytes that these make up, at the times when they were written.
    double shareOf(const ByteHistogram& all) const
    {
        double weighted = 0;
        for (std::size_t bin = 0; bin < m_bytes.size(); ++bin)
            weighted += m_bytes[bin] * m_bytes[bin] / std::max(all.m_bytes[bin], 1.0);
        return weighted / std::max(std::accumulate(m_bytes.begin(), m_bytes.end(), 0.0), 1.0);
    }

private:
    std::size_t binOf(Time time) const
    {
        const double part =
            toSeconds(std::clamp(time, m_span.begin, m_span.end) - m_span.begin) / toSeconds(m_span.length());
        return std::min(m_bytes.size() - 1, static_cast<std::size_t>(part * double(m_bytes.size())));
    }

    TimeRange m_span;
    std::array<double, 32> m_bytes{};
};

} // namespace

std::vector<StreamRange> streamsIn(const Recording& recording, TimeRange range)
{
    std::vector<StreamRange> result;
    for (std::uint32_t source = 0; source < recording.sources.size(); ++source) {
        for (const Stream& stream : recording.sources[source].streams) {
            const auto begin = stream.packets.begin();
            const auto first = std::find_if(begin, stream.packets.end(), [&](const Packet& packet) {
                return packet.time.end + timeTolerance >= range.begin;
            });
            const auto end = std::find_if(first, stream.packets.end(),
                                          [&](const Packet& packet) { return packet.time.begin >= range.end; });
            if (first != end)
                result.push_back({source, &stream, std::size_t(first - begin), std::size_t(end - begin)});
        }
    }
    return result;
}

std::vector<PlannedPacketRun> cutIntoPacketRuns(const Stream& stream, PlannedPacketRun packets)
{
    return cutAtMost(stream, packets, packetRunBytes);
}

std::vector<PlannedPacketRun> planPacketRuns(const std::vector<StreamRange>& streams, int workers)
{
    std::vector<PlannedPacketRun> runs;
    TimeRange span;
    for (std::size_t i = 0; i < streams.size(); ++i) {
        const Stream& stream = *streams[i].stream;
        for (const PlannedPacketRun& run :
             cutAtMost(stream, {i, streams[i].firstPacket, streams[i].endPacket}, std::numeric_limits<qint64>::max())) {
            const Time end = stream.packets[run.endPacket - 1].lastKnownTime();
            span = span.united({stream.packets[run.firstPacket].time.begin, end + 1ns});
            runs.push_back(run);
        }
    }
    ByteHistogram all(span);
    for (const PlannedPacketRun& run : runs)
        all.add(*streams[run.stream].stream, run);

    // With at least two files a worker at every moment, whole files share out evenly enough.
    const double largestShare = workers == 1 ? 1.1 : 0.6 / workers;
    std::vector<PlannedPacketRun> packetRuns;
    for (const PlannedPacketRun& run : runs) {
        const Stream& stream = *streams[run.stream].stream;
        ByteHistogram own(span);
        own.add(stream, run);
        if (run.isWholeFile && own.shareOf(all) <= largestShare)
            packetRuns.push_back(run);
        else
            std::ranges::copy(cutIntoPacketRuns(stream, run), std::back_inserter(packetRuns));
    }
    return packetRuns;
}

} // namespace stallview::ctf
