#include "core/load/event_reader.h"

namespace stallview {

void EventCounter::add(const EventRecord& event)
{
    if (event.type >= m_byType.size())
        m_byType.resize(event.type + 1);
    if (m_byType[event.type].count++ == 0)
        m_byType[event.type].name = event.name;
}

std::vector<EventCount> EventCounter::counts() const
{
    std::vector<EventCount> counts = m_byType;
    std::erase_if(counts, [](const EventCount& each) { return each.count == 0; });
    std::ranges::sort(counts, [](const EventCount& a, const EventCount& b) {
        return std::tie(b.count, a.name) < std::tie(a.count, b.name);
    });
    return counts;
}

Result<EventReader> EventReader::open(TracePtr trace, const std::stop_token& stop)
{
    Result<std::shared_ptr<const EventDecoder>> decoder = trace->eventSource->openEvents(trace, stop);
    if (!decoder)
        return decoder.error();
    return EventReader(std::move(trace), std::move(*decoder));
}

std::optional<Error> EventReader::read(const EventQuery& query, const EventVisitor& visitor,
                                       const std::stop_token& stop) const
{
    return m_decoder->read(query, visitor, stop);
}

Result<std::vector<EventCount>> EventReader::count(const EventQuery& query, const std::stop_token& stop) const
{
    if (query.filter.isByNameOnly() && query.range.begin <= m_trace->span.begin &&
        query.range.end > m_trace->span.end) {
        std::vector<EventCount> counts = m_trace->eventCounts;
        std::erase_if(counts, [&](const EventCount& each) { return !query.filter.wantsName(each.name.toStdString()); });
        return counts;
    }
    EventCounter counter;
    const auto take = [&](const EventRecord& event) {
        counter.add(event);
        return true;
    };
    if (const std::optional<Error> error =
            read({query.range, query.filter, FieldStyle::None, query.jobs}, {take}, stop))
        return *error;
    return counter.counts();
}

} // namespace stallview
