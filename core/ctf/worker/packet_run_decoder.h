#pragma once

#include "core/ctf/worker/event_picker.h"
#include "core/ctf/worker/event_ruler.h"
#include "core/ctf/worker/graph.h"
#include "core/ctf/worker/private_trace.h"

#include <span>

namespace stallview::ctf {

/// All that is looked up for an event, in one place.
struct PreparedEvent {
    /// The position in Metadata::events.
    std::uint16_t type = 0;
    Naming naming{};
    std::span<const FieldRef> fields;
    /// Whether it has contexts or tracked fields to read, or a request to answer.
    bool hasMore = false;
};

/// What a worker works out once for each trace.
struct PreparedSource {
    explicit PreparedSource(const Job& job);

    Metadata declared;
    std::shared_ptr<const EventRequest> request;
    EventLayouts layouts;
    PacketFormat format;
    std::string tsdl;
    Excerpt excerpt;
    qint64 leastMeasuredPacket;
    /// By stream class and event id.
    std::map<std::uint64_t, std::vector<PreparedEvent>> eventById;
    /// What makes a count of cycles a time, for a clock that counts nanoseconds and needs no correction.
    std::optional<Duration> plainOffset;
};

/// A job's files with the graph over them.
struct OpenJob {
    PrivateTrace files;
    std::optional<Graph> graph;
};

/// Turns the library's messages for one packet run into batches of compact events.
class PacketRunDecoder {
public:
    PacketRunDecoder(PacketRun packetRun, const PreparedSource& source, std::shared_ptr<OpenJob> job);
    PacketRunDecoder(const PacketRunDecoder&) = delete;
    PacketRunDecoder& operator=(const PacketRunDecoder&) = delete;
    ~PacketRunDecoder();

    std::uint32_t id() const { return m_packetRun.id; }
    Time reached() const { return m_reached; }
    bool isDone() const { return m_packet == m_packetRun.packets.size(); }

    /// Fills the batch, up to the end of a packet at most.
    Report decode(Batch& batch);
    /// Once it has failed: why.
    Failure::Cause failure() const { return m_failure; }

private:
    Report::Kind fillBatch(Batch& batch);
    bool needsRestOfPacket() const;
    std::optional<Time> timeOf(std::uint64_t cycles) const;
    bool append(const bt_message* message, const Packet& packet, Batch& batch);
    void fillWhole(const bt_event* decoded, Batch& batch);
    bool fetch();

    PacketRun m_packetRun;
    const PreparedSource& m_source;
    std::span<const PreparedEvent> m_eventById;
    std::shared_ptr<OpenJob> m_job;
    bt_message_iterator* m_iterator;
    std::span<const bt_message* const> m_messages;
    std::size_t m_packet = 0;
    Time m_reached;
    std::uint32_t m_passedEvents = 0;
    Failure::Cause m_failure = Failure::Cause::BadEvent;
    std::unique_ptr<EventPicker> m_picker;
    /// For the current packet, if that is measured.
    std::unique_ptr<EventRuler> m_ruler;
    /// Whether the last event was none of the excerpt's.
    bool m_hasDropped = false;
};

} // namespace stallview::ctf
