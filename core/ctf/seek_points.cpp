#include "core/ctf/seek_points.h"

#include <span>
#include <tuple>

namespace stallview::ctf {
namespace {

constexpr std::size_t wordsPerSeekPoint = sizeof(SeekPoint) / sizeof(std::uint64_t);

/// The first of the points is the packet's first event.
PacketSlice sliceFor(const Packet& packet, std::span<const SeekPoint> points, const Clock& clock, TimeRange range)
{
    const auto firstFrom = [&](Time time) {
        return std::ranges::partition_point(points.subspan(1),
                                            [&](const SeekPoint& point) { return clock.timeOf(point.cycles) < time; });
    };
    const SeekPoint& begin = *std::prev(firstFrom(range.begin - timeTolerance));
    const auto end = firstFrom(range.end + timeTolerance);
    return {begin.byte, begin.cycles, end == points.end() ? packet.contentBits : std::uint64_t(end->byte) * 8,
            clock.cyclesAt(packet.time.end)};
}

} // namespace

std::vector<std::uint64_t> packSeekPoints(std::vector<SeekPoint> points)
{
    std::ranges::sort(points, {},
                      [](const SeekPoint& each) { return std::tuple(each.stream, each.packetBegin, each.byte); });
    std::vector<std::uint64_t> words(points.size() * wordsPerSeekPoint);
    std::ranges::copy(std::as_bytes(std::span(points)), std::as_writable_bytes(std::span(words)).begin());
    return words;
}

std::vector<SeekPoint> unpackSeekPoints(const std::vector<std::uint64_t>& words)
{
    std::vector<SeekPoint> points(words.size() / wordsPerSeekPoint);
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(points));
    std::ranges::copy(std::as_bytes(std::span(words)).first(bytes.size()), bytes.begin());
    return points;
}

void narrowPackets(Recording& recording, const std::vector<SeekPoint>& points, TimeRange range)
{
    const auto isOfEarlierPacket = [](const SeekPoint& left, const SeekPoint& right) {
        return std::pair(left.stream, left.packetBegin) < std::pair(right.stream, right.packetBegin);
    };
    std::uint64_t number = 0;
    for (Source& source : recording.sources) {
        for (Stream& stream : source.streams) {
            for (StreamPacket& packet : stream.packets) {
                const bool isInside = range.begin <= packet.time.begin && packet.time.end < range.end;
                if (isInside || packet.isShort || !packet.mayHoldEventsOf(range))
                    continue;
                const auto own = std::equal_range(points.begin(), points.end(), SeekPoint{number, packet.time.begin},
                                                  isOfEarlierPacket);
                if (own.first != own.second)
                    packet.slice = sliceFor(packet, {own.first, own.second}, source.metadata.clock, range);
            }
            ++number;
        }
    }
}

} // namespace stallview::ctf
