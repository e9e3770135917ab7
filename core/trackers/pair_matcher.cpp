#include "core/trackers/pair_matcher.h"

namespace stallview::trackers {

PairMatcher::Key PairMatcher::keyOf(const Half& half)
{
    const kernel::TrackedEvent& event = half.event;
    return {&half.kind, event.host, half.id, event.thread, isThread(event.thread) ? Tid::Unknown : event.pid};
}

SpanQueue& PairMatcher::queueOf(SpanLaneBuilder& lane)
{
    return m_queues.try_emplace(&lane, lane, m_trace.store, m_nesting).first->second;
}

void PairMatcher::begin(const Half& half, SpanLaneBuilder& lane, const AddFields& addFields)
{
    constexpr std::size_t idsWatched = 4096;
    const kernel::TrackedEvent& event = half.event;
    SpanKind& kind = half.kind;
    if (!kind.reusesIds && kind.firstIds.size() < idsWatched)
        kind.reusesIds = !kind.firstIds.insert(half.id).second;
    SpanQueue& queue = queueOf(lane);
    const SpanQueue::Ticket ticket = queue.begin(event.time, kind.name, kind.reach != SpanKind::Reach::Thread);
    addFields(lane, queue.fieldsOf(ticket), false);
    m_open[keyOf(half)].push_back({&queue, ticket, event.cpu, event.pid, &half.losses});
    m_lastSeen[{event.host, event.pid}] = event.time;
}

void PairMatcher::end(const Half& half, const std::function<SpanLaneBuilder&()>& ownLane, const AddFields& addFields)
{
    const kernel::TrackedEvent& event = half.event;
    m_lastSeen[{event.host, event.pid}] = event.time;
    if (const auto found = findBegin(half); found != m_open.end()) {
        const Open open = found->second.back();
        found->second.pop_back();
        if (found->second.empty())
            m_open.erase(found);
        if (!mayHaveLostItsEnd(open, half)) {
            addFields(open.queue->lane(), open.queue->fieldsOf(open.ticket), true);
            return open.queue->end(open.ticket, event.time);
        }
        open.queue->abandon(open.ticket,
                            std::min(event.time, open.losses->firstFrom(open.queue->beginOf(open.ticket))));
    }
    SpanLaneBuilder& lane = ownLane();
    std::vector<Field> fields;
    addFields(lane, fields, false);
    queueOf(lane).addEnd(half.kind.name, {std::max(m_trace.begin, half.losses.until()), event.time}, std::move(fields));
}

PairMatcher::OpenSpans::iterator PairMatcher::findBegin(const Half& half)
{
    // An id that this many threads have open at once identifies nothing.
    constexpr int mostThreads = 64;
    const Key key = keyOf(half);
    if (const auto own = m_open.find(key); own != m_open.end() || half.kind.reach == SpanKind::Reach::Thread)
        return own;
    auto best = m_open.end();
    // The same process comes first, and then the latest: an earlier one with the id has likely lost its end.
    const auto rank = [&](const Open& open) {
        return std::pair(open.pid == half.event.pid, open.queue->beginOf(open.ticket));
    };
    auto each = m_open.lower_bound({key.kind, key.host, key.id, ThreadId{}, Tid::Unknown});
    for (int seen = 0; seen < mostThreads && each != m_open.end(); ++each, ++seen) {
        if (each->first.kind != key.kind || each->first.host != key.host || each->first.id != key.id)
            break;
        const Open& open = each->second.back();
        const bool isElsewhere =
            open.pid != half.event.pid && open.pid != Tid::Unknown && half.event.pid != Tid::Unknown;
        if ((!isElsewhere || half.kind.reach == SpanKind::Reach::Host) &&
            (best == m_open.end() || rank(open) > rank(best->second.back())))
            best = each;
    }
    return best;
}

/// If the true end and another begin were lost in between, the two halves are of different spans.
bool PairMatcher::mayHaveLostItsEnd(const Open& open, const Half& half) const
{
    const Time begin = open.queue->beginOf(open.ticket);
    if (std::max(open.losses->until(), half.losses.until()) <= begin ||
        (half.kind.reach != SpanKind::Reach::Thread && !half.kind.reusesIds))
        return false;
    // As for the states, another CPU's gap does not count against a thread that is found where it was left.
    return open.cpu != half.event.cpu || open.cpu == CpuId::Unknown ||
           half.losses.untilOn(m_trace.cpus[indexOf(open.cpu)].number) > begin;
}

void PairMatcher::finish(Time end)
{
    for (const auto& [key, spans] : std::exchange(m_open, {})) {
        const kernel::LiveThread* const thread = isThread(key.thread) ? &m_trace.thread(key.thread) : nullptr;
        for (const Open& open : spans) {
            // Only the kernel tells whether a silent process still lives.
            const Time aliveUntil =
                thread && thread->hasStates ? thread->diedAt.value_or(end) : m_lastSeen[{key.host, open.pid}];
            open.queue->abandon(open.ticket,
                                std::min(aliveUntil, open.losses->firstFrom(open.queue->beginOf(open.ticket))));
        }
    }
}

} // namespace stallview::trackers
