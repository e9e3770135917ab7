#include "core/trackers/block_queue.h"

namespace stallview::trackers {
namespace {

constexpr std::uint32_t sectorBytes = 512;
constexpr std::uint64_t noSector = ~std::uint64_t{0};
/// By default the kernel gives up on a request after this long, so a missing event matters for no longer.
constexpr Duration requestTimeout = 30s;
/// More than any queue holds. Bios pile up on devices that make no requests, such as LVM's.
constexpr std::size_t mostPending = 16'384;

bool isEmptyWrite(const BlockEvent& event)
{
    return event.kind == DiskRequest::Kind::Write && event.sectors == 0;
}

/// The newest, so that one whose end was lost does not shift the pairs of all that follow.
template <class Map>
auto newestAt(Map& map, const typename Map::key_type& key)
{
    const auto [first, end] = map.equal_range(key);
    return first == end ? map.end() : std::prev(end);
}

} // namespace

/// A flush has no place on the disk, and its events differ in how they say so.
BlockQueue::Key BlockQueue::keyOf(const BlockEvent& event)
{
    return {event.kind, event.kind == DiskRequest::Kind::Flush ? 0 : event.sector};
}

BlockQueue::Pending BlockQueue::pendingOf(const BlockEvent& event)
{
    return {{.queued = event.time, .kind = event.kind, .asker = event.thread, .file = event.file}, event.sectors};
}

void BlockQueue::queueBio(const BlockEvent& event)
{
    if (event.time < m_knownFrom)
        return;
    if (m_bios.size() + m_emptyWrites.size() >= mostPending) {
        m_bios.clear();
        m_emptyWrites.clear();
    }
    if (isEmptyWrite(event)) {
        m_emptyWrites.emplace(event.time, pendingOf(event).request);
    } else if (event.sectors > 0) {
        m_bios.erase(keyOf(event));
        m_bios.emplace(keyOf(event), pendingOf(event));
    }
}

/// Takes parts that lie end to end, since others on the same sectors are requests of their own.
void BlockQueue::takeOver(PendingMap& earlier, const BlockEvent& event, Pending& into)
{
    const std::uint64_t end = event.sector + event.sectors;
    for (std::uint64_t next = event.sector; next < end;) {
        const auto found = earlier.lower_bound({event.kind, next});
        if (found == earlier.end() || found->first >= Key(event.kind, end))
            return;
        auto node = earlier.extract(newestAt(earlier, found->first));
        Pending& part = node.mapped();
        next = node.key().second + part.sectors;
        if (part.request.queued <= into.request.queued)
            into.request = part.request;
        if (part.arrived != DiskRequest::unseen) {
            // Of two that were merged, the later counts until the merge shows.
            if (std::max(part.arrived, into.arrived) < event.time) {
                m_depth.arrivals.push_back(std::max(part.arrived, into.arrived));
                m_depth.departures.push_back(event.time);
            }
            into.arrived = std::min(part.arrived, into.arrived);
        } else if (next > end) {
            // The bio was split.
            part.sectors = static_cast<std::uint32_t>(next - end);
            node.key().second = end;
            earlier.insert(std::move(node));
        }
        if (next <= event.sector)
            return;
    }
}

void BlockQueue::insert(const BlockEvent& event)
{
    if (event.sectors == 0 || event.time < m_knownFrom)
        return;
    m_hasInserted = true;
    if (m_waiting.size() >= mostPending)
        abandon(m_waiting, event.time);
    // The kernel inserts a request again after the driver has handed it back.
    if (const auto same = newestAt(m_waiting, keyOf(event));
        same != m_waiting.end() && same->second.request.issued != DiskRequest::unseen) {
        same->second.request.issued = DiskRequest::unseen;
        return;
    }
    Pending pending = pendingOf(event);
    pending.arrived = event.time;
    takeOver(m_bios, event, pending);
    m_waiting.emplace(keyOf(event), pending);
}

void BlockQueue::issue(const BlockEvent& event)
{
    const bool isFlush = event.kind == DiskRequest::Kind::Flush;
    if ((event.sectors == 0 && !isFlush) || event.time < m_knownFrom)
        return;
    if (m_issued.size() >= mostPending)
        abandon(m_issued, event.time);
    Pending pending = pendingOf(event);
    pending.arrived = event.time;
    takeOver(m_waiting, event, pending);
    takeOver(m_bios, event, pending);
    pending.request.issued = event.time;
    if (isFlush) {
        // One flush serves all who wait for one.
        pending.request = {.queued = event.time, .issued = event.time, .kind = event.kind};
        m_lastFlushIssued = event.time;
    } else if (pending.request.queued == event.time && event.time - m_knownFrom < requestTimeout) {
        m_possibleWaits.push_back({m_knownFrom, event.time});
    }
    m_issued.emplace(keyOf(event), pending);
}

void BlockQueue::requeue(const BlockEvent& event)
{
    const auto found = newestAt(m_issued, keyOf(event));
    if (found == m_issued.end())
        return;
    auto node = m_issued.extract(found);
    if (event.kind != DiskRequest::Kind::Flush)
        m_waiting.insert(std::move(node));
}

std::optional<DiskRequest> BlockQueue::complete(const BlockEvent& event)
{
    if (isEmptyWrite(event))
        return completeEmptyWrite(event);
    if (event.sectors == 0 && event.kind != DiskRequest::Kind::Flush)
        return std::nullopt;
    const bool writesFirstSector = event.kind == DiskRequest::Kind::Write && event.sector == 0;
    m_echoOfFirstSector = writesFirstSector ? 2 : std::max(m_echoOfFirstSector - 1, 0);

    const auto found = newestAt(m_issued, keyOf(event));
    if (found == m_issued.end()) {
        // What it waited as is left over, and would be taken for the next request on these sectors.
        Pending lost = pendingOf(event);
        lost.arrived = event.time;
        takeOver(m_waiting, event, lost);
        takeOver(m_bios, event, lost);
        doubtBefore(event.time);
        if (lost.request.queued == event.time)
            lost.request = {.kind = event.kind};
        lost.request.time = event.time;
        lost.request.bytes = event.sectors * sectorBytes;
        return lost.request;
    }
    auto node = m_issued.extract(found);
    Pending& pending = node.mapped();
    pending.request.bytes += event.sectors * sectorBytes;
    if (event.sectors < pending.sectors) {
        pending.sectors -= event.sectors;
        node.key().second += event.sectors;
        m_issued.insert(std::move(node));
        return std::nullopt;
    }
    pending.request.time = event.time;
    m_depth.arrivals.push_back(pending.arrived);
    m_depth.departures.push_back(event.time);
    m_latestServed = std::max(m_latestServed, pending.arrived);
    return pending.request;
}

/// A write that carried a flush is completed once more, empty, with its sector. One that never had data has no
/// sector, and /proc/diskstats counts it as a write.
std::optional<DiskRequest> BlockQueue::completeEmptyWrite(const BlockEvent& event)
{
    if (event.sector != 0 && event.sector != noSector)
        return std::nullopt;
    DiskRequest request{.kind = event.kind};
    if (const auto later = m_emptyWrites.upper_bound(m_lastFlushIssued); later != m_emptyWrites.begin())
        request = m_emptyWrites.extract(std::prev(later)).mapped();
    else if (event.sector == 0 && std::exchange(m_echoOfFirstSector, 0) > 0)
        return std::nullopt;
    request.time = event.time;
    return request;
}

void BlockQueue::doubtBefore(Time time)
{
    appendJoined(m_depth.doubts, {std::max(m_knownFrom, time - requestTimeout), std::max(m_knownFrom, time)});
}

/// One that no later request has overtaken is still there. Of any other, an event may be missing.
void BlockQueue::abandon(PendingMap& pending, Time end)
{
    for (const auto& [key, each] : pending) {
        if (each.arrived < m_latestServed || pending.size() >= mostPending) {
            m_depth.doubts.push_back({each.arrived, std::min(end, each.arrived + requestTimeout)});
        } else if (each.arrived < end) {
            m_depth.arrivals.push_back(each.arrived);
            m_depth.departures.push_back(end);
        }
    }
    pending.clear();
}

void BlockQueue::interrupt(TimeRange range)
{
    abandon(m_waiting, range.begin);
    abandon(m_issued, range.begin);
    m_bios.clear();
    m_emptyWrites.clear();
    if (m_knownFrom < range.begin)
        m_stretches.push_back({m_knownFrom, range.begin});
    m_depth.doubts.push_back(range);
    m_knownFrom = std::max(m_knownFrom, range.end);
}

DepthEvidence BlockQueue::takeEvidence(Duration longest)
{
    // A request can outlast a short stretch, and leave no event in it.
    for (const TimeRange stretch : m_stretches) {
        if (stretch.length() < longest)
            m_depth.doubts.push_back(stretch);
    }
    // Many requests skip the queue, so this is doubted only for as long as requests take on this disk.
    for (const TimeRange wait : m_possibleWaits) {
        if (m_hasInserted && wait.length() < longest)
            m_depth.doubts.push_back(wait);
    }
    return std::move(m_depth);
}

} // namespace stallview::trackers
