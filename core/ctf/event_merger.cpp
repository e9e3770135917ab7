#include "core/ctf/event_merger.h"

namespace stallview::ctf {
namespace {

/// When a buffer is all but full, small events still fit after a larger one has been dropped. This many of the
/// smallest fit where a sched_switch does not, so the loss may begin that far from the packet's end.
constexpr std::size_t eventsAmongLosses = 8;

qint64 bytesToDecode(const StreamPacket& packet)
{
    return packet.isLeftOut ? 0 : packet.size;
}

} // namespace

EventMerger::EventMerger(const Recording& recording, TimeRange range, const DecodeOptions& options,
                         std::stop_token stop)
    : m_recording(recording), m_streams(streamsIn(recording, range)), m_pool(recording, m_streams, options),
      m_stop(std::move(stop))
{
    for (std::uint32_t i = 0; i < m_streams.size(); ++i) {
        const StreamRange& each = m_streams[i];
        m_cursors.push_back({.source = each.source, .packet = each.firstPacket});
        m_order.push_back({each.stream->packets[each.firstPacket].time.begin, i});
        addGapsAroundExcerpt(i);
        for (const Gap& gap : gapsBetweenPackets(*each.stream, i))
            addGap(gap);
        for (std::size_t packet = each.firstPacket; packet < each.endPacket; ++packet)
            m_allBytes += bytesToDecode(each.stream->packets[packet]);
    }
    std::ranges::sort(m_order, &Key::precedes);
}

bool EventMerger::addGap(Gap gap)
{
    const Excerpt& excerpt = m_recording.sources[m_streams[gap.stream].source].excerpt;
    if (!excerpt.isWhole() && gap.cause != Gap::Cause::LeftOut) {
        if (!gap.range.overlaps(excerpt.range))
            return false;
        gap.range = gap.range.clippedTo(excerpt.range);
    }
    m_gaps.emplace(gap.range.begin, gap);
    m_firstGapAt = m_gaps.begin()->first;
    return true;
}

void EventMerger::addGapsAroundExcerpt(std::size_t stream)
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

Gap EventMerger::takeGap()
{
    const Gap gap = m_gaps.extract(m_gaps.begin()).mapped();
    m_firstGapAt = m_gaps.empty() ? Time::max() : m_gaps.begin()->first;
    return gap;
}

double EventMerger::progress() const
{
    auto done = static_cast<double>(m_doneBytes);
    for (const Key& key : m_order) {
        const StreamPacket& packet = m_streams[key.stream].stream->packets[m_cursors[key.stream].packet];
        const Duration passed = TimeRange{packet.time.begin, m_order.front().time}.clippedTo(packet.time).length();
        done += double(bytesToDecode(packet)) * toSeconds(passed) / toSeconds(packet.time.length() + 1ns);
    }
    return done / double(std::max<qint64>(m_allBytes, 1));
}

std::set<QString> EventMerger::damagedFiles() const
{
    std::set<QString> paths;
    for (const auto& [number, packets] : m_failedPackets) {
        const Stream& stream = *m_streams[number].stream;
        for (const FailedPacket& packet : packets)
            paths.insert(stream.files[stream.packets[packet.number].file].path);
    }
    return paths;
}

bool EventMerger::fillFront()
{
    while (!m_order.empty() && !m_order.front().isReady) {
        if (m_stop.stop_requested() || m_pool.error())
            return false;
        advanceFront();
    }
    return !m_order.empty();
}

void EventMerger::advanceFront()
{
    const Key front = m_order.front();
    const StreamRange& range = m_streams[front.stream];
    Cursor& cursor = m_cursors[front.stream];
    const StreamPacket& packet = range.stream->packets[cursor.packet];
    PacketInbox& inbox = m_pool.inbox(front.stream, cursor.packet);
    if (packet.isLeftOut)
        inbox.isComplete = true;
    else if (inbox.isComplete && !std::exchange(cursor.isPacketJudged, true))
        judgePacket(front.stream, inbox);

    // Where a loss begins is known only at the packet's end, so its last events wait for that.
    const std::size_t heldBack = packet.lostEvents > 0 && !inbox.isComplete ? 1 : 0;
    if (inbox.batches.size() > heldBack) {
        m_pool.recycle(std::exchange(cursor.batch, std::move(inbox.batches.front())));
        inbox.batches.pop_front();
        cursor.event = cursor.batch.events.data();
        cursor.end = cursor.event + cursor.batch.events.size();
        rekeyFront(cursor);
        m_eventsSinceService += cursor.batch.events.size();
        if (m_eventsSinceService >= eventsPerBatch) {
            m_eventsSinceService = 0;
            m_pool.service();
        }
    } else if (!inbox.isComplete) {
        m_pool.waitFor(front.stream, cursor.packet);
    } else {
        m_pool.dropInbox(front.stream, cursor.packet);
        m_doneBytes += bytesToDecode(packet);
        cursor.isPacketJudged = false;
        if (++cursor.packet < range.endPacket) {
            sink({std::max(front.time, range.stream->packets[cursor.packet].time.begin), front.stream});
            return;
        }
        m_pool.recycle(std::exchange(cursor.batch, {}));
        const Key last = m_order.back();
        m_order.pop_back();
        if (!m_order.empty())
            sink(last);
    }
}

/// Adds the gap at the end of a packet that lost events or cannot be read to its end.
void EventMerger::judgePacket(std::size_t stream, const PacketInbox& inbox)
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
    Time begin = m_order.front().time;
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
