#pragma once

#include "core/ctf/packets/excerpt.h"
#include "core/ctf/packets/packet_index.h"
#include "core/ctf/worker/event_layout.h"
#include "core/ctf/worker/failure.h"

#include <QDataStream>

#include <limits>

// What the loader and its decoder workers, which are the same program, say to each other.

namespace stallview::ctf {

/// A run of packets that lie one after another in one file, and decode on their own.
struct PacketRun {
    std::uint32_t id = 0;
    QString path;
    /// Whether it is all of an intact file, which then needs no copy.
    bool isWholeFile = false;
    /// Events of the first packet that an earlier attempt got through.
    std::uint64_t deliveredEvents = 0;
    std::vector<Packet> packets;
};

/// Packet runs of one trace for a worker to add to those that it is decoding.
struct Job {
    std::uint32_t source = 0;
    /// Sent with a worker's first job for the source.
    QByteArray metadataText;
    /// Replaces the clock that the metadata declares.
    Clock clock;
    Payloads payloads = Payloads::Condensed;
    /// Null for a load. Sent with the metadata.
    std::shared_ptr<const EventRequest> request;
    /// Sent with the metadata.
    TrackedFields tracked;
    /// Sent with the metadata.
    Excerpt excerpt;
    /// In packets of this size or more, reports say where their events lie.
    qint64 leastMeasuredPacket = std::numeric_limits<qint64>::max();
    std::vector<PacketRun> packetRuns;
};

/// With its length in front, as a 64-bit integer in this machine's byte order.
QByteArray encodeJob(const Job& job);
/// From the bytes after the length.
Job decodeJob(const QByteArray& bytes);

/// What a worker writes: this header, then the kernel::Event records, then their texts.
struct Report {
    enum class Kind : std::uint32_t {
        /// It turns to this packet run, which is then to blame if the worker dies.
        Decoding,
        /// It turns to the job that begins with this packet run.
        Opening,
        Events,
        /// The last events of a packet.
        PacketEnd,
        /// The last events that can be had from the packet run.
        Failed,
    };

    Kind kind = Kind::Events;
    std::uint32_t packetRun = 0;
    std::uint32_t events = 0;
    std::uint32_t textBytes = 0;
    /// The events that were decoded for it, which under a request are more than it holds.
    std::uint32_t passedEvents = 0;
    /// For Failed.
    Failure failure;
    /// Where its events lie, in a packet that is measured.
    PacketSlice slice;
    /// Whether the packet's slices are not to be trusted.
    bool isMismeasured = false;
    /// Whether the packet has events after the excerpt's range.
    bool outlastsRange = false;
};

inline constexpr std::size_t eventsPerBatch = 4096;

/// Events of one packet, with the texts that they point into.
struct Batch {
    std::vector<kernel::Event> events;
    std::string texts;
};

} // namespace stallview::ctf
