#include "core/trackers/span_queue.h"

namespace stallview::trackers {
namespace {

constexpr std::size_t spansPerStoredRun = 1024;

} // namespace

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
    Waiting& ended = waiting(ticket);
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
    Waiting& lost = waiting(ticket);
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
    const bool isHeld = ticket >= m_first || m_longOpen.contains(ticket);
    return isHeld && waiting(ticket).isOpen ? &waiting(ticket) : nullptr;
}

void SpanQueue::storeOldest()
{
    ColumnBuilder<Span> spans;
    ColumnBuilder<Field> fields;
    const Ticket first = m_first;
    for (; spans.size() < spansPerStoredRun; m_waiting.pop_front(), ++m_first) {
        Waiting& oldest = m_waiting.front();
        oldest.span.firstField = static_cast<std::uint32_t>(fields.size());
        oldest.span.fieldCount = static_cast<std::uint16_t>(oldest.fields.size());
        spans.append(oldest.span, m_store);
        for (const Field& field : oldest.fields)
            fields.append(field, m_store);
        if (oldest.isOpen)
            m_longOpen.emplace(m_first, std::move(oldest));
    }
    m_stored.push_back({first, spans.finish(m_store), fields.finish(m_store)});
}

bool SpanQueue::flushStored()
{
    for (; !m_stored.empty(); m_stored.pop_front()) {
        const StoredRun& run = m_stored.front();
        for (; m_next < run.first + run.spans.size(); ++m_next) {
            if (stillOpen(m_next))
                return false;
            if (m_next == run.first)
                m_store.flush();
            if (const auto late = m_longOpen.extract(m_next)) {
                m_lane.add(late.mapped().span, late.mapped().fields);
            } else {
                const Span& span = run.spans[m_next - run.first];
                m_lane.add(span, run.fields.copyOf(span.firstField, span.fieldCount));
            }
        }
    }
    return true;
}

void SpanQueue::flush()
{
    if (flushStored()) {
        for (; !m_waiting.empty() && !m_waiting.front().isOpen; m_waiting.pop_front(), m_next = ++m_first)
            m_lane.add(m_waiting.front().span, m_waiting.front().fields);
    }
    if (m_waiting.size() >= 2 * spansPerStoredRun)
        storeOldest();
}

} // namespace stallview::trackers
