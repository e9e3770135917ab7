#include "core/ctf/stream_cutter.h"

namespace stallview::ctf {
namespace {

std::vector<PacketSlice> joinedSlices(const std::vector<PacketSlice>& slices)
{
    std::vector<PacketSlice> joined;
    for (const PacketSlice& slice : slices) {
        if (joined.empty() || std::uint64_t(slice.beginByte) * 8 > joined.back().endBit) {
            joined.push_back(slice);
        } else {
            joined.back().endBit = slice.endBit;
            joined.back().endCycles = slice.endCycles;
        }
    }
    return joined;
}

class StreamCutter {
public:
    StreamCutter(const Source& source, const Stream& stream)
        : m_clock(source.metadata.clock), m_stream(stream), m_range(source.excerpt.range),
          m_begin(m_clock.cyclesAt(m_range.begin)), m_end(m_clock.cyclesAt(m_range.end))
    {
    }

    void add(const StreamPacket& packet, const KeptOfPacket& kept)
    {
        PacketSlice inRange;
        for (const PacketSlice& slice : joinedSlices(kept.slices)) {
            if (slice.endCycles < m_begin)
                m_before.push_back({&packet, slice});
            else if (slice.beginCycles >= m_end)
                m_after.push_back({&packet, slice});
            else
                inRange = inRange.empty()
                              ? slice
                              : PacketSlice{inRange.beginByte, inRange.beginCycles, slice.endBit, slice.endCycles};
        }
        const bool isDamaged = kept.isDamaged || packet.isCut;
        const std::uint64_t missing =
            std::max<std::uint64_t>(packet.lostPacketsBefore, m_followsDamage || packet.followsDamage ? 1 : 0);
        m_followsDamage = isDamaged || packet.precedesDamage;
        if (!inRange.empty() || (packet.time.end >= m_range.begin && packet.time.begin < m_range.end)) {
            const std::uint64_t begin = std::max(m_clock.cyclesAt(packet.time.begin), m_begin);
            inRange.beginCycles = inRange.empty() ? begin : std::min(inRange.beginCycles, begin);
            const std::uint64_t end =
                isDamaged || packet.isOpen() ? begin : std::min(m_clock.cyclesAt(packet.time.end), m_end);
            inRange.endCycles = std::max(inRange.endCycles, end);
            m_inRange.push_back({&packet, inRange, packet.time.begin > m_range.begin ? missing : 0,
                                 kept.outlastsRange ? 0 : packet.lostEvents});
        } else if (packet.time.begin >= m_range.end && !m_closing) {
            const bool isCovered = !m_inRange.empty() && m_inRange.back().slice.endCycles >= m_end;
            m_closing = emptyAt(m_end, isCovered ? 0 : missing);
        }
    }

    /// Empty packets at the range's ends carry the counts of what is missing outside it, so those inside stay true.
    std::vector<CutPacket> finish()
    {
        std::vector<CutPacket> packets = m_before;
        const Time streamBegin = m_stream.packets.front().time.begin;
        if (streamBegin < m_range.begin) {
            packets.insert(packets.begin(), emptyAt(m_clock.cyclesAt(streamBegin), 0));
            if (!m_inRange.empty() || m_closing)
                packets.push_back(
                    emptyAt(m_inRange.empty() ? m_begin : std::min(m_begin, m_inRange.front().slice.beginCycles), 1));
        }
        packets.insert(packets.end(), m_inRange.begin(), m_inRange.end());
        if (m_closing && (packets.empty() || packets.back().slice.endCycles < m_end))
            packets.push_back(*m_closing);
        if (!m_after.empty())
            m_after.front().missingPacketsBefore = 1;
        packets.insert(packets.end(), m_after.begin(), m_after.end());
        // babeltrace2 refuses packets that overlap in time.
        for (std::size_t i = packets.size() - 1; i > 0; --i) {
            PacketSlice& earlier = packets[i - 1].slice;
            earlier.endCycles = std::min(earlier.endCycles, packets[i].slice.beginCycles);
            earlier.beginCycles = std::min(earlier.beginCycles, earlier.endCycles);
        }
        return packets;
    }

private:
    CutPacket emptyAt(std::uint64_t cycles, std::uint64_t missingBefore) const
    {
        return {&m_stream.packets.front(), {.beginCycles = cycles, .endCycles = cycles}, missingBefore};
    }

    const Clock& m_clock;
    const Stream& m_stream;
    TimeRange m_range;
    /// The same in cycles.
    std::uint64_t m_begin;
    std::uint64_t m_end;
    std::vector<CutPacket> m_before;
    std::vector<CutPacket> m_inRange;
    /// Set if the stream goes on after the range.
    std::optional<CutPacket> m_closing;
    std::vector<CutPacket> m_after;
    bool m_followsDamage = false;
};

} // namespace

std::vector<CutPacket> cutStream(const Source& source, const Stream& stream,
                                 const std::map<std::size_t, KeptOfPacket>& kept)
{
    StreamCutter cutter(source, stream);
    for (std::size_t i = 0; i < stream.packets.size(); ++i) {
        const auto found = kept.find(i);
        cutter.add(stream.packets[i], found == kept.end() ? KeptOfPacket() : found->second);
    }
    return cutter.finish();
}

} // namespace stallview::ctf
