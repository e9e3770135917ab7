#include "core/trackers/segment_matcher.h"

#include <algorithm>

namespace stallview::trackers {
namespace {

/// Keeps the search short where one segment recurs without end, as a keep-alive does.
constexpr std::size_t mostSendsSearched = 256;

std::uint64_t endOf(const SeenSegment& segment)
{
    return std::uint64_t{segment.key.sequence} + std::max(segment.bytes, 1U);
}

bool differInSequenceOnly(const SegmentKey& left, const SegmentKey& right)
{
    return left.acknowledged == right.acknowledged && left.variant == right.variant;
}

} // namespace

SegmentMatcher::SegmentMatcher(std::vector<SeenSegment> sends, std::vector<SeenSegment> arrivals)
    : m_sends(std::move(sends)), m_arrivals(std::move(arrivals))
{
    sortSends();
    dropForwarded();
}

void SegmentMatcher::sortSends()
{
    std::ranges::stable_sort(m_sends, {}, &SeenSegment::key);
    m_reach.resize(m_sends.size());
    for (std::size_t i = 0; i < m_sends.size(); ++i) {
        const bool continues = i > 0 && differInSequenceOnly(m_sends[i - 1].key, m_sends[i].key);
        m_reach[i] = std::max(continues ? m_reach[i - 1] : 0, endOf(m_sends[i]));
    }
}

void SegmentMatcher::dropForwarded()
{
    std::vector<std::size_t> found;
    for (const SeenSegment& arrival : m_arrivals) {
        findSends(arrival, found);
        for (const std::size_t i : found) {
            SeenSegment& send = m_sends[i];
            if (send.host == arrival.host && send.time >= arrival.time)
                send.connection = ConnectionId::None;
        }
    }
    if (std::erase_if(m_sends, [](const SeenSegment& send) { return send.connection == ConnectionId::None; }) > 0)
        sortSends();
}

void SegmentMatcher::findSends(const SeenSegment& arrival, std::vector<std::size_t>& found) const
{
    found.clear();
    const auto end = static_cast<std::size_t>(std::ranges::upper_bound(m_sends, arrival.key, {}, &SeenSegment::key) -
                                              m_sends.begin());
    for (std::size_t i = end; i-- > 0 && end - i <= mostSendsSearched;) {
        if (!differInSequenceOnly(m_sends[i].key, arrival.key) || m_reach[i] <= arrival.key.sequence)
            break;
        if (endOf(m_sends[i]) > arrival.key.sequence)
            found.push_back(i);
    }
    std::ranges::sort(found, {}, [this](std::size_t i) { return std::pair(m_sends[i].time, i); });
}

void SegmentMatcher::forEachCertainPair(const Visit& visit) const
{
    struct Match {
        /// The first arrival of the send, and the last on that connection.
        const SeenSegment* first = nullptr;
        const SeenSegment* last = nullptr;
        bool isInDoubt = false;
    };
    std::vector<Match> matches(m_sends.size());
    std::vector<std::size_t> found;
    for (const SeenSegment& arrival : m_arrivals) {
        findSends(arrival, found);
        if (found.empty() || m_sends[found.front()].host == arrival.host)
            continue;
        const SeenSegment& send = m_sends[found.front()];
        Match& match = matches[found.front()];
        // Stacked interfaces, such as a VLAN on a bond, each see the one send.
        match.isInDoubt |= std::any_of(found.begin() + 1, found.end(), [&](std::size_t i) {
            return m_sends[i].host != send.host || m_sends[i].connection == send.connection;
        });
        if (!match.first) {
            match.first = match.last = &arrival;
        } else if (arrival.connection == match.first->connection) {
            match.isInDoubt |= arrival.key.sequence < endOf(*match.last);
            match.last = &arrival;
        }
    }
    for (std::size_t i = 0; i < matches.size(); ++i) {
        if (matches[i].first && !matches[i].isInDoubt)
            visit(m_sends[i], *matches[i].first);
    }
}

void SegmentMatcher::forEachTransfer(const Visit& visit) const
{
    std::vector<std::size_t> found;
    for (const SeenSegment& arrival : m_arrivals) {
        findSends(arrival, found);
        const SeenSegment* chosen = nullptr;
        // Sequence numbers come round again after 4 GiB, so the last that is no retransmission is the one.
        for (const std::size_t i : found) {
            if (!chosen || (m_sends[i].time <= arrival.time && !m_sends[i].isRetransmission))
                chosen = &m_sends[i];
        }
        if (chosen)
            visit(*chosen, arrival);
    }
}

} // namespace stallview::trackers
