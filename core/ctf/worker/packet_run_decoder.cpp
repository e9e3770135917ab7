#include "core/ctf/worker/packet_run_decoder.h"

#include "core/ctf/metadata/tsdl_writer.h"
#include "core/ctf/worker/value_copier.h"

namespace stallview::ctf {
namespace {

constexpr std::size_t longestText = 4096;
constexpr std::size_t textBytesPerBatch = 1 << 20;

[[gnu::always_inline]] inline std::int64_t numberIn(const bt_field* payload, const FieldRef& field)
{
    if (field.form == FieldRef::Form::Missing)
        return kernel::Event::absent;
    const bt_field* member = memberAt(payload, field.member);
    if (field.bits > 0) {
        const unsigned rest = 64 - field.bits;
        const std::uint64_t atTop = bt_field_integer_unsigned_get_value(member) << (rest - field.shift);
        return field.form == FieldRef::Form::Signed ? std::int64_t(atTop) >> rest : std::int64_t(atTop >> rest);
    }
    if (field.form == FieldRef::Form::Unsigned)
        return static_cast<std::int64_t>(bt_field_integer_unsigned_get_value(member));
    if (field.form == FieldRef::Form::Signed)
        return bt_field_integer_signed_get_value(member);
    const std::uint64_t length = bt_field_array_get_length(member);
    return length == 0 ? kernel::Event::absent
                       : bt_field_integer_signed_get_value(
                             bt_field_array_borrow_element_field_by_index_const(member, length - 1));
}

[[gnu::always_inline]] inline void fill(kernel::Event& event, const bt_field* scope, std::span<const FieldRef> fields,
                                        std::string& texts)
{
    for (const FieldRef& field : fields) {
        if (field.slot.kind != kernel::Slot::Kind::Text) {
            field.slot.store(event, numberIn(scope, field));
            continue;
        }
        if (event.text == 0)
            event.text = static_cast<std::uint32_t>(texts.size());
        appendCharacters(scope, field, longestText, texts);
        texts += '\0';
    }
}

} // namespace

PreparedSource::PreparedSource(const Job& job)
    : declared(*parseMetadata(job.metadataText)), request(job.request),
      layouts(layOutEvents(declared, job.payloads, request.get(), job.tracked)), format(declared),
      tsdl(writeTsdl(layouts.metadata)), excerpt(job.excerpt), leastMeasuredPacket(job.leastMeasuredPacket)
{
    layouts.metadata.clock = job.clock;
    if (const std::optional<Time> zero = job.clock.timeOf(0); zero && toNs(*zero) < std::int64_t{3} << 60 &&
                                                              job.clock.frequency == Clock().frequency &&
                                                              job.clock.correction == ClockCorrection())
        plainOffset = zero->time_since_epoch();
    for (const auto& [id, stream] : declared.streams)
        eventById[id] = {};
    for (std::size_t i = 0; i < declared.events.size(); ++i) {
        const EventClass& event = declared.events[i];
        std::vector<PreparedEvent>& events = eventById[event.streamClass];
        events.resize(std::max<std::size_t>(events.size(), event.id + 1));
        events[event.id] = {static_cast<std::uint16_t>(i), namingOf(event.name), layouts.fields[i],
                            request || !layouts.tracked[i].empty() || !layouts.contexts[i].empty()};
    }
}

PacketRunDecoder::PacketRunDecoder(PacketRun packetRun, const PreparedSource& source, std::shared_ptr<OpenJob> job)
    : m_packetRun(std::move(packetRun)), m_source(source),
      m_eventById(source.eventById.at(m_packetRun.packets.front().streamClass)), m_job(std::move(job)),
      m_iterator(m_job->graph ? m_job->graph->stream(m_packetRun.id) : nullptr),
      m_reached(m_packetRun.packets.front().time.begin)
{
    if (source.request)
        m_picker = std::make_unique<EventPicker>(*source.request, source.declared, source.layouts);
}

PacketRunDecoder::~PacketRunDecoder()
{
    for (const bt_message* message : m_messages)
        bt_message_put_ref(message);
    m_job->files.release(m_packetRun);
}

bool PacketRunDecoder::fetch()
{
    bt_message_array_const messages = nullptr;
    std::uint64_t count = 0;
    if (!m_iterator || bt_message_iterator_next(m_iterator, &messages, &count) != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK) {
        m_failure = takeLibraryError();
        return false;
    }
    m_messages = {messages, count};
    return true;
}

Report PacketRunDecoder::decode(Batch& batch)
{
    batch.events.clear();
    // Events without text point at these two empty ones.
    batch.texts.assign(2, '\0');
    m_passedEvents = 0;
    if (const Packet& packet = m_packetRun.packets[m_packet]; !m_ruler && packet.size >= m_source.leastMeasuredPacket)
        m_ruler = std::make_unique<EventRuler>(m_source.layouts.metadata, m_packetRun.path, packet);

    const Report::Kind kind = fillBatch(batch);
    Report report{kind, id(), std::uint32_t(batch.events.size()), std::uint32_t(batch.texts.size()), m_passedEvents};
    report.outlastsRange = m_reached >= m_source.excerpt.range.end;
    if (m_ruler) {
        report.slice = m_ruler->takeSlice();
        report.isMismeasured =
            m_ruler->isLost() || (kind == Report::Kind::PacketEnd && needsRestOfPacket() && !m_ruler->isAtEnd());
    }
    if (kind == Report::Kind::Failed) {
        m_packet = m_packetRun.packets.size();
    } else if (kind == Report::Kind::PacketEnd) {
        if (++m_packet < m_packetRun.packets.size())
            m_reached = m_packetRun.packets[m_packet].time.begin;
        m_packetRun.deliveredEvents = 0;
        m_ruler.reset();
    }
    return report;
}

[[gnu::flatten]] Report::Kind PacketRunDecoder::fillBatch(Batch& batch)
{
    const Packet& packet = m_packetRun.packets[m_packet];
    while (m_passedEvents < eventsPerBatch && batch.texts.size() <= textBytesPerBatch) {
        if (m_messages.empty() && !fetch())
            return Report::Kind::Failed;
        const bt_message* message = m_messages.front();
        m_messages = m_messages.subspan(1);
        const bt_message_type type = bt_message_get_type(message);
        const bool isSound = type != BT_MESSAGE_TYPE_EVENT || append(message, packet, batch);
        bt_message_put_ref(message);
        if (!isSound)
            return Report::Kind::Failed;
        if (type == BT_MESSAGE_TYPE_PACKET_END)
            return Report::Kind::PacketEnd;
        if (m_hasDropped) [[unlikely]] {
            m_hasDropped = false;
            if (!needsRestOfPacket())
                return Report::Kind::PacketEnd;
            // A report's slice has no holes.
            if (m_ruler && !batch.events.empty())
                break;
        }
    }
    return Report::Kind::Events;
}

bool PacketRunDecoder::needsRestOfPacket() const
{
    const Excerpt& excerpt = m_source.excerpt;
    return m_packet + 1 < m_packetRun.packets.size() || m_reached < excerpt.headEnd() ||
           (m_reached < excerpt.range.end && m_packetRun.packets[m_packet].mayHoldEventsOf(excerpt.range));
}

std::optional<Time> PacketRunDecoder::timeOf(std::uint64_t cycles) const
{
    constexpr std::uint64_t someDecades = std::uint64_t{1} << 60U;
    if (m_source.plainOffset && cycles < someDecades) [[likely]]
        return Time(*m_source.plainOffset + Duration(cycles));
    return m_source.layouts.metadata.clock.timeOf(cycles);
}

/// Fails for a time that the packet cannot hold, which is how most damage inside one shows.
bool PacketRunDecoder::append(const bt_message* message, const Packet& packet, Batch& batch)
{
    const std::uint64_t cycles =
        bt_clock_snapshot_get_value(bt_message_event_borrow_default_clock_snapshot_const(message));
    const std::optional<Time> time = timeOf(cycles);
    if (!time || *time + timeTolerance < m_reached || *time - timeTolerance > packet.time.end) {
        m_failure = time && *time < m_reached ? Failure::Cause::TimeGoesBack : Failure::Cause::TimeRunsAhead;
        return false;
    }
    m_reached = std::max(m_reached, *time);
    const bt_event* decoded = bt_message_event_borrow_event_const(message);
    const std::uint64_t id = bt_event_class_get_id(bt_event_borrow_class_const(decoded));
    if (id >= m_eventById.size())
        return false;
    const PreparedEvent& prepared = m_eventById[id];
    if (m_ruler)
        m_ruler->pass(decoded, prepared.type, cycles);
    if (m_packetRun.deliveredEvents > 0) {
        --m_packetRun.deliveredEvents;
        return true;
    }
    ++m_passedEvents;
    if (!m_source.excerpt.range.contains(m_reached) && !m_source.excerpt.keeps(m_reached, prepared.naming)) {
        m_hasDropped = true;
        return true;
    }
    if (m_ruler)
        m_ruler->keep();

    // Of those on the way to a range, only the time matters.
    if (m_picker && m_picker->isEarly(m_reached) && !batch.events.empty()) {
        batch.events.back().time = m_reached;
        return true;
    }

    // Filled in place: copying a record just written in small pieces stalls the CPU.
    kernel::Event& event = batch.events.emplace_back();
    event.time = *time;
    event.type = prepared.type;
    event.cpu = static_cast<std::int16_t>(packet.cpu.value_or(kernel::Event::absent));
    if (prepared.hasMore)
        fillWhole(decoded, batch);
    else if (!prepared.fields.empty())
        fill(event, bt_event_borrow_payload_field_const(decoded), prepared.fields, batch.texts);
    return true;
}

/// Fills the batch's last event.
[[gnu::noinline]] void PacketRunDecoder::fillWhole(const bt_event* decoded, Batch& batch)
{
    kernel::Event& event = batch.events.back();
    const std::vector<TrackedRef>& tracked = m_source.layouts.tracked[event.type];
    if (!tracked.empty()) {
        event.text = static_cast<std::uint32_t>(batch.texts.size());
        copyValues(decoded, tracked, batch.texts);
    }
    if (const std::vector<FieldRef>& fields = m_source.layouts.fields[event.type]; !fields.empty())
        fill(event, bt_event_borrow_payload_field_const(decoded), fields, batch.texts);
    if (const std::vector<FieldRef>& contexts = m_source.layouts.contexts[event.type]; !contexts.empty())
        fill(event, bt_event_borrow_common_context_field_const(decoded), contexts, batch.texts);
    // In case it has no text after its values.
    if (!tracked.empty())
        batch.texts += '\0';
    if (m_picker) [[unlikely]] {
        event.time = m_reached;
        m_picker->judgeLast(decoded, batch);
    }
}

} // namespace stallview::ctf
