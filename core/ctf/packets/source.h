#pragma once

#include "core/ctf/packets/excerpt.h"
#include "core/ctf/packets/packet_index.h"
#include "core/kernel/host_setup.h"
#include "core/model/diagnostic.h"
#include "core/model/ids.h"
#include "core/model/result.h"

namespace stallview::ctf {

struct StreamFile {
    QString path;
    qint64 size = 0;
    /// Whether its stream uses every byte of it, so that it can be decoded where it lies.
    bool isIntact = false;
};

struct StreamPacket : Packet {
    /// A position in Stream::files.
    std::size_t file = 0;
    /// Events that the tracer dropped between the end of the packet before and the end of this one.
    std::uint64_t lostEvents = 0;
    std::uint64_t lostPacketsBefore = 0;
    /// Whether its file goes on with unreadable data.
    bool precedesDamage = false;
    /// Whether it is not to be decoded.
    bool isLeftOut = false;
    /// Whether only its start is needed. A decoder can break off only in the last packet of a packet run.
    bool endsPacketRun = false;
};

/// One channel of one CPU, through all its files and rotated chunks.
struct Stream {
    std::uint64_t streamClass = 0;
    std::optional<int> cpu;
    std::vector<StreamFile> files;
    /// In time order, and never empty.
    std::vector<StreamPacket> packets;
};

/// A CPU that other channels cover, but this one does not.
struct MissingStream {
    std::uint64_t streamClass = 0;
    int cpu = 0;
};

/// One CTF trace, through all its rotated chunks.
struct Source {
    QStringList folders;
    QByteArray metadataText;
    Metadata metadata;
    std::vector<Stream> streams;
    std::vector<MissingStream> missingStreams;
    /// What its packets cover.
    TimeRange time;
    HostId host{};
    /// How far its times have moved by taking its host's clock.
    Duration clockShift{};
    Excerpt excerpt;
};

/// The traces that were recorded together.
struct Recording {
    std::vector<kernel::HostSetup> hosts;
    /// The first of each host come first, in the order of the hosts.
    std::vector<Source> sources;
    std::vector<Diagnostic> diagnostics;
    /// False if the system refused a file, which it may not do the next time.
    bool isRepeatable = true;
    /// Set where the hosts seem unrelated: the refusal, unless their packets or the user put them on one clock.
    std::optional<Error> unlessLinked;
};

} // namespace stallview::ctf
