#include "core/trackers/span_queue.h"

namespace stallview::trackers {

SpanQueue::Ticket SpanQueue::begin(Time time, NameId name, bool mayOutlast)
{
    const Ticket ticket = m_first + m_waiting.size();
    if (const auto [latest, isFirst] = m_latestOfName.try_emplace(name, ticket); !isFirst) {
        if (Waiting* before = stillOpen(std::exchange(latest->second, ticket)))
            before->nextBegin = time;
    }
    m_waiting.push_back({.span = {{time, time}, name}, .mayOutlast = mayOutlast});
    while (!m_stack.empty() && !stillOpen(m_stack.back()))
        m_stack.pop_back();
    m_stack.push_back(ticket);
    m_lastEvent = time;
    return ticket;
}

void SpanQueue::end(Ticket ticket, Time time)
{
    Waiting& ended = m_waiting[ticket - m_first];
    ended.span.range.end = m_lastEvent = time;
    ended.isOpen = false;
    if (ended.nextBegin != Time::max())
        m_nesting.insert(ended.span.name);
    for (; !m_stack.empty() && m_stack.back() >= ticket; m_stack.pop_back()) {
        if (Waiting* inner = stillOpen(m_stack.back()); inner && !inner->mayOutlast)
            inner->outerEnd = time;
    }
    flush();
}

void SpanQueue::abandon(Ticket ticket, Time time)
{
    Waiting& lost = m_waiting[ticket - m_first];
    // Where spans of a name are never seen inside each other, the next begin means that this one was left.
    const Time next = m_nesting.contains(lost.span.name) ? Time::max() : lost.nextBegin;
    lost.span.range.end = std::max(lost.span.range.begin, std::min({time, lost.outerEnd, next}));
    lost.span.ends = Span::Ends::EndMissing;
    lost.isOpen = false;
    flush();
}

void SpanQueue::addEnd(NameId name, TimeRange range, std::vector<Field> fields)
{
    range.begin = std::min(std::max(range.begin, m_lastEvent), range.end);
    m_waiting.push_back({{range, name, Category::General, Span::Ends::BeginMissing}, std::move(fields), false});
    m_lastEvent = range.end;
    flush();
}

SpanQueue::Waiting* SpanQueue::stillOpen(Ticket ticket)
{
    return ticket >= m_first && m_waiting[ticket - m_first].isOpen ? &m_waiting[ticket - m_first] : nullptr;
}

void SpanQueue::flush()
{
    for (; !m_waiting.empty() && !m_waiting.front().isOpen; m_waiting.pop_front(), ++m_first)
        m_lane.add(m_waiting.front().span, m_waiting.front().fields);
}

} // namespace stallview::trackers
