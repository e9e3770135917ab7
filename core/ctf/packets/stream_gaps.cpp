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

} // namespace stallview::ctf
