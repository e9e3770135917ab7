#include "core/ctf/stream_merge.h"

namespace stallview::ctf {
namespace {

/// When a buffer is all but full, small events still fit after a larger one has been dropped. This many of the
/// smallest fit where a sched_switch does not, so the loss may begin that far from the packet's end.
constexpr std::size_t eventsAmongLosses = 8;

/// A block's events fit in a core's own cache.
constexpr std::size_t eventsPerBlock = 8192;
constexpr std::size_t textBytesPerBlock = 1 << 20;

/// A damaged packet may claim any time, and the extremes have a meaning in a Tournament.
Time earliestEventOf(const StreamPacket& packet)
{
    return std::clamp(packet.time.begin, Time::min() + 1ns, Time::max() - 1ns);
}

qint64 bytesToDecode(const StreamPacket& packet)
{
    return packet.isLeftOut ? 0 : packet.size;
}

} // namespace

StreamMerge::StreamMerge(const Recording& recording, TimeRange range, const DecodeOptions& options,
                         std::stop_token stop)
    : m_recording(recording), m_streams(streamsIn(recording, range)), m_pool(recording, m_streams, options),
      m_stop(std::move(stop)), m_leastEvents(options.request ? 1 : eventsPerBatch), m_order(m_streams.size()),
      m_openStreams(m_streams.size())
{
    for (std::uint32_t i = 0; i < m_streams.size(); ++i) {
        const StreamRange& each = m_streams[i];
        m_cursors.push_back({.source = each.source, .packet = each.firstPacket});
        m_order.set(i, earliestEventOf(each.stream->packets[each.firstPacket]));
        addGapsAroundExcerpt(i);
        for (const Gap& gap : gapsBetweenPackets(*each.stream, i))
            addGap(gap);
        for (std::size_t packet = each.firstPacket; packet < each.endPacket; ++packet)
            m_allBytes += bytesToDecode(each.stream->packets[packet]);
    }
}

bool StreamMerge::addGap(Gap gap)
{
    const Excerpt& excerpt = m_recording.sources[m_streams[gap.stream].source].excerpt;
    if (!excerpt.isWhole() && gap.cause != Gap::Cause::LeftOut) {
        if (!gap.range.overlaps(excerpt.range))
            return false;
        gap.range = gap.range.clippedTo(excerpt.range);
    }
    m_newGaps.push_back(gap);
    return true;
}

void StreamMerge::addGapsAroundExcerpt(std::size_t stream)
{
    const Excerpt& excerpt = m_recording.sources[m_streams[stream].source].excerpt;
    if (excerpt.isWhole())
        return;
    const TimeRange range = excerpt.range;
    // A gap wipes what is known when it begins. The second is for what the statedump says of open files and the like.
    if (range.begin >= excerpt.originEnd) {
        addGap({{allTime.begin, range.begin}, Gap::Cause::LeftOut, stream});
        addGap({{range.begin - 1ns, range.begin}, Gap::Cause::LeftOut, stream});
    }
    addGap({{range.end, Time::max()}, Gap::Cause::LeftOut, stream});
}

double StreamMerge::progress() const
{
    auto done = static_cast<double>(m_doneBytes);
    for (std::size_t stream = 0; stream < m_streams.size(); ++stream) {
        if (m_cursors[stream].packet == m_streams[stream].endPacket)
            continue;
        const StreamPacket& packet = m_streams[stream].stream->packets[m_cursors[stream].packet];
        const Duration passed = TimeRange{packet.time.begin, m_order.winner().time}.clippedTo(packet.time).length();
        done += double(bytesToDecode(packet)) * toSeconds(passed) / toSeconds(packet.time.length() + 1ns);
    }
    return done / double(std::max<qint64>(m_allBytes, 1));
}

std::set<QString> StreamMerge::damagedFiles() const
{
    std::set<QString> paths;
    for (const auto& [number, packets] : m_failedPackets) {
        const Stream& stream = *m_streams[number].stream;
        for (const FailedPacket& packet : packets)
            paths.insert(stream.files[stream.packets[packet.number].file].path);
    }
    return paths;
}

bool StreamMerge::fill(MergedBlock& block)
{
    for (const std::unique_ptr<Batch>& batch : std::exchange(block.spent, {}))
        m_pool.recycle(std::move(*batch));
    m_spentTextBytes = 0;
    block.events.resize(eventsPerBlock);
    block.count = 0;
    m_pool.service();

    const auto goesOn = [&] { return m_openStreams > 0 && !m_stop.stop_requested() && !m_pool.error(); };
    while (goesOn() && block.count < eventsPerBlock && m_spentTextBytes < textBytesPerBlock) {
        const std::size_t front = m_order.winner().stream;
        if (m_cursors[front].event != m_cursors[front].end)
            takeReadyEvents(block);
        else if (advanceFront(block))
            continue;
        else if (block.count < m_leastEvents)
            m_pool.waitFor(front, m_cursors[front].packet);
        else
            break;
    }
    block.gaps = std::exchange(m_newGaps, {});
    block.progress = progress();
    return goesOn();
}

/// Until the block is full, or the stream that is next has no event at hand.
void StreamMerge::takeReadyEvents(MergedBlock& block)
{
    MergedEvent* out = block.events.data() + block.count;
    const MergedEvent* const end = block.events.data() + block.events.size();
    std::uint64_t reordered = 0;
    for (source::Tournament::Entry front = m_order.winner(); out != end;) {
        Cursor& cursor = m_cursors[front.stream];
        const kernel::Event* const event = cursor.event;
        if (event == cursor.end) [[unlikely]]
            break;
        out->event = *event;
        out->event.time = front.time;
        out->texts = cursor.texts;
        out->source = cursor.source;
        ++out;
        if (++cursor.event == cursor.end) [[unlikely]]
            break;
        reordered += event[1].time < front.time ? 1 : 0;
        front = m_order.set(front.stream, std::max(event[1].time, front.time));
    }
    block.count = std::size_t(out - block.events.data());
    m_reorderedEvents += reordered;
}

void StreamMerge::retireBatch(Cursor& cursor, MergedBlock& block)
{
    if (!cursor.batch)
        return;
    m_spentTextBytes += cursor.batch->texts.size();
    block.spent.push_back(std::move(cursor.batch));
}

bool StreamMerge::advanceFront(MergedBlock& block)
{
    const auto [reached, stream] = m_order.winner();
    const StreamRange& range = m_streams[stream];
    Cursor& cursor = m_cursors[stream];
    retireBatch(cursor, block);
    const StreamPacket& packet = range.stream->packets[cursor.packet];
    PacketInbox& inbox = m_pool.inbox(stream, cursor.packet);
    if (packet.isLeftOut)
        inbox.isComplete = true;
    else if (inbox.isComplete && !std::exchange(cursor.isPacketJudged, true))
        judgePacket(stream, inbox);

    // Where a loss begins is known only at the packet's end, so its last events wait for that.
    const std::size_t heldBack = packet.lostEvents > 0 && !inbox.isComplete ? 1 : 0;
    if (inbox.batches.size() > heldBack) {
        cursor.batch = std::make_unique<Batch>(std::move(inbox.batches.front()));
        inbox.batches.pop_front();
        cursor.event = cursor.batch->events.data();
        cursor.end = cursor.event + cursor.batch->events.size();
        cursor.texts = cursor.batch->texts.data();
        m_reorderedEvents += cursor.event->time < reached ? 1 : 0;
        m_order.set(stream, std::max(cursor.event->time, reached));
        return true;
    }
    if (!inbox.isComplete)
        return false;
    m_pool.dropInbox(stream, cursor.packet);
    m_doneBytes += bytesToDecode(packet);
    cursor.isPacketJudged = false;
    const bool hasEnded = ++cursor.packet == range.endPacket;
    m_openStreams -= hasEnded ? 1 : 0;
    m_order.set(stream,
                hasEnded ? Time::max() : std::max(reached, earliestEventOf(range.stream->packets[cursor.packet])));
    return true;
}

/// Adds the gap at the end of a packet that lost events or cannot be read to its end.
void StreamMerge::judgePacket(std::size_t stream, const PacketInbox& inbox)
{
    const std::size_t number = m_cursors[stream].packet;
    const StreamPacket& packet = m_streams[stream].stream->packets[number];
    const bool isDamaged = inbox.failure || packet.isCut;
    if (inbox.failure && !packet.isCut)
        m_failedPackets[stream].push_back({number, *inbox.failure});
    if (!isDamaged && !inbox.isMismeasured && m_recording.sources[m_streams[stream].source].excerpt.isWhole()) {
        for (const PacketSlice& slice : inbox.slices)
            m_seekPoints.push_back({stream, packet.time.begin, slice.beginByte, slice.beginCycles});
    }
    if ((!isDamaged && packet.lostEvents == 0) || inbox.outlastsRange)
        return;

    std::size_t back = isDamaged ? 0 : eventsAmongLosses;
    Time begin = m_order.winner().time;
    for (std::size_t i = inbox.batches.size(); i-- > 0;) {
        const std::vector<kernel::Event>& events = inbox.batches[i].events;
        if (back < events.size()) {
            begin = events[events.size() - 1 - back].time;
            break;
        }
        back -= events.size();
    }
    if (addGap({{begin, packet.time.end}, isDamaged ? Gap::Cause::Damage : Gap::Cause::LostEvents, stream}) &&
        packet.lostEvents > 0)
        m_losses[stream].push_back(packet.lostEvents);
}

} // namespace stallview::ctf
