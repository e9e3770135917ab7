#include "core/ctf/packets/stream_gaps.h"

namespace stallview::ctf {

std::vector<Gap> gapsBetweenPackets(const Stream& stream, std::size_t streamNumber)
{
    std::vector<Gap> gaps;
    const auto add = [&](Time begin, Time end, Gap::Cause cause) {
        if (begin < end)
            gaps.push_back({{begin, end}, cause, streamNumber});
    };
    const StreamPacket& first = stream.packets.front();
    add(allTime.begin, first.time.begin, first.followsDamage ? Gap::Cause::Damage : Gap::Cause::NotYetRecorded);
    for (std::size_t i = 1; i < stream.packets.size(); ++i) {
        const StreamPacket& before = stream.packets[i - 1];
        const StreamPacket& packet = stream.packets[i];
        add(before.time.end, packet.time.begin, Gap::Cause::Pause);
        if (before.precedesDamage || packet.followsDamage)
            add(before.time.end, packet.time.begin, Gap::Cause::Damage);
        else if (packet.lostPacketsBefore > 0)
            add(before.time.end, packet.time.begin, Gap::Cause::LostPackets);
        else if (packet.lostEvents > 0)
            add(before.time.end, packet.time.begin, Gap::Cause::LostEvents);
    }
    const StreamPacket& last = stream.packets.back();
    add(last.time.end, Time::max(), Gap::Cause::Pause);
    add(last.time.end, Time::max(), last.precedesDamage ? Gap::Cause::Damage : Gap::Cause::NoLongerRecorded);
    return gaps;
}

std::vector<TimeRange> silencesOf(const Source& source)
{
    std::vector<TimeRange> open;
    for (const Stream& stream : source.streams) {
        const StreamPacket* before = nullptr;
        for (const StreamPacket& packet : stream.packets) {
            const bool followsLoss = before && (before->precedesDamage || packet.followsDamage ||
                                                packet.lostPacketsBefore > 0 || packet.lostEvents > 0);
            if (before && (followsLoss || packet.time.begin <= before->time.end))
                open.back().end = packet.time.end;
            else
                open.push_back(packet.time);
            before = &packet;
        }
    }
    std::ranges::sort(open, {}, &TimeRange::begin);
    std::vector<TimeRange> silences;
    Time reached = open.empty() ? Time() : open.front().end;
    for (const TimeRange range : open) {
        if (range.begin > reached)
            silences.push_back({reached, range.begin});
        reached = std::max(reached, range.end);
    }
    return silences;
}

} // namespace stallview::ctf
