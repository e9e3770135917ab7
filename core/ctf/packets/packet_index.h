#pragma once

#include "core/ctf/metadata/metadata.h"

#include <QIODevice>

namespace stallview::ctf {

/// Old tracers stamp packets and events a few microseconds out of order. More than this is damage.
inline constexpr Duration timeTolerance = 1ms;
inline constexpr TimeRange allTime{timeFromNs(0), timeFromNs(std::int64_t{1} << 62)};

/// Events that follow one another in a packet, and can be decoded behind a copy of its header.
struct PacketSlice {
    /// Places count from the packet's start, and cycles are those of the trace's clock.
    qint64 beginByte = 0;
    std::uint64_t beginCycles = 0;
    std::uint64_t endBit = 0;
    std::uint64_t endCycles = 0;

    bool empty() const { return endBit == 0; }
    qint64 endByte() const { return qint64(endBit + 7) / 8; }
};

struct PacketCounts {
    std::uint64_t sequence = 0;
    /// From the stream's start to the packet's end.
    std::uint64_t discardedEvents = 0;
};

struct Packet {
    qint64 offset = 0;
    /// The bytes that are there, which for a cut packet are fewer than its header claims.
    qint64 size = 0;
    /// What its header claims, without the padding.
    std::uint64_t contentBits = 0;
    /// Unless empty, all of it that is to be decoded.
    PacketSlice slice;
    /// Its events lie in here, both ends included.
    TimeRange time;
    std::uint64_t streamClass = 0;
    std::optional<std::uint64_t> sequence;
    /// The tracer's running count.
    std::uint64_t discardedSoFar = 0;
    std::optional<int> cpu;
    /// Whether its header claims more bytes than are there.
    bool isShort = false;
    /// Whether events are among the bytes that are missing.
    bool isCut = false;
    /// Whether unreadable data lies between the packet before and this one.
    bool followsDamage = false;

    /// A packet that the tracer never closed has no end of its own.
    bool isOpen() const { return time.end == allTime.end; }
    Time lastKnownTime() const { return isOpen() ? time.begin : time.end; }
    bool mayHoldEventsOf(TimeRange range) const
    {
        return time.end + timeTolerance >= range.begin && time.begin - timeTolerance < range.end;
    }
    /// Ends it where the next begins, if it is open or claims to outlast that one.
    void endBefore(const Packet& next)
    {
        if (next.time.begin >= time.begin && (isOpen() || time.end > next.time.end))
            time.end = next.time.begin;
    }
};

struct PacketIndex {
    std::vector<Packet> packets;
    qint64 damagedBytes = 0;
    qint64 firstDamageAt = 0;
    bool endsInDamage = false;
    /// Set if the system could not read a header, which then counts among the damaged bytes.
    QString readError;
};

/// Where the packet headers of one trace keep the fields that frame a packet.
class PacketFormat {
public:
    explicit PacketFormat(const Metadata& metadata);

    /// The packet that begins with these bytes, with the size that it claims. Nothing if the header is not sound.
    std::optional<Packet> read(QByteArrayView bytes, qint64 restOfFile) const;
    /// Makes a copied header claim the packet's real size, so that a cut packet can be decoded up to the cut.
    void shorten(QByteArray& header, const Packet& packet) const;

    /// Whether headers have the fields that headerOfSlice() sets.
    bool canSlice() const;
    /// The packet's header from its file, changed to go before the slice's bytes. Empty if it cannot be read.
    QByteArray headerOfSlice(QIODevice& file, const Packet& packet, const PacketSlice& slice) const;
    void renumber(QByteArray& header, const Packet& packet, PacketCounts counts) const;

    qint64 headerBytesOf(const Packet& packet) const { return m_contexts.at(packet.streamClass).bytes; }
    /// Of the longest.
    qint64 headerBytes() const { return m_headerBytes; }
    /// What every packet begins with: the magic number and the trace's UUID, as far as declared.
    const QByteArray& signature() const { return m_signature; }

private:
    struct Slot {
        qint64 offset = 0;
        qint64 size = 0;
        bool isBigEndian = false;

        explicit operator bool() const { return size > 0; }
        std::uint64_t read(QByteArrayView bytes) const;
        void write(QByteArray& bytes, std::uint64_t value) const;
    };
    struct Context {
        Slot begin, end, contentBits, packetBits, sequence, discarded, cpu;
        qint64 bytes = 0;
    };
    using Slots = std::map<std::string, Slot, std::less<>>;

    static Slots locate(const TypePtr& scope, std::uint64_t& bitPosition, bool isBigEndian);

    Clock m_clock;
    QByteArray m_signature;
    Slot m_streamClass;
    std::map<std::uint64_t, Context> m_contexts;
    qint64 m_headerBytes = 0;
};

/// Finds the sound packets of a stream file from their headers, resuming after damage. LTTng's own index files
/// would be no quicker, and can be absent or stale. A file that is no stream of this trace has no packets.
PacketIndex indexPackets(QIODevice& file, const PacketFormat& format);

} // namespace stallview::ctf
