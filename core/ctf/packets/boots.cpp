#include "core/ctf/packets/boots.h"

namespace stallview::ctf {
namespace {

/// LTTng names its clock by the kernel's boot id. perf makes up a UUID at each conversion.
bool namesItsBoot(const Source& source)
{
    return !source.metadata.clockUuid.isNull() && !source.metadata.isPerf();
}

/// What to add to the trace's times to put them on the leader's clock.
Duration shiftOnto(const Source& source, const Source& leader)
{
    const Clock& own = source.metadata.clock;
    const Clock& shared = leader.metadata.clock;
    const std::optional<Time> ownZero = own.timeOf(0);
    const std::optional<Time> sharedZero = shared.timeOf(0);
    if (!areOfOneBoot(source, leader) || own.frequency != shared.frequency || !ownZero || !sharedZero)
        return 0ns;
    // In a time namespace the ticks themselves are shifted, and then only the trace's own offset fits.
    const Duration shift = *sharedZero - *ownZero;
    const TimeRange moved{source.time.begin + shift, source.time.end + shift};
    return source.time.overlaps(leader.time) && !moved.overlaps(leader.time) ? 0ns : shift;
}

} // namespace

bool areOfOneBoot(const Source& left, const Source& right)
{
    return namesItsBoot(left) && namesItsBoot(right) && left.metadata.clockUuid == right.metadata.clockUuid;
}

bool areOfDifferentBoots(const Source& left, const Source& right)
{
    return namesItsBoot(left) && namesItsBoot(right) && !areOfOneBoot(left, right);
}

bool overlapOnOneClock(const Source& source, const Source& leader)
{
    const Duration shift = shiftOnto(source, leader);
    return leader.time.overlaps({source.time.begin + shift, source.time.end + shift});
}

void adoptClock(Source& source, const Source& leader)
{
    const Duration shift = shiftOnto(source, leader);
    if (shift == 0ns)
        return;
    source.clockShift = shift;
    source.metadata.clock = leader.metadata.clock;
    source.time = {source.time.begin + shift, source.time.end + shift};
    for (Stream& stream : source.streams) {
        for (Packet& packet : stream.packets)
            packet.time = {packet.time.begin + shift, packet.isOpen() ? packet.time.end : packet.time.end + shift};
    }
}

} // namespace stallview::ctf
