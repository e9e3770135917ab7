#include "core/load/event_reader.h"

#include "core/jvm/jfr/event_decoder.h"
#include "core/model/text.h"

namespace stallview::load {

bool hasEventsToList(const Trace& trace)
{
    return trace.eventSource || jvm::hasFlightEvents(trace);
}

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
    sortMostFrequentFirst(counts);
    return counts;
}

Result<EventReader> EventReader::open(TracePtr trace, const std::stop_token& stop)
{
    Result<std::shared_ptr<const EventDecoder>> decoder = std::shared_ptr<const EventDecoder>();
    if (trace->eventSource)
        decoder = trace->eventSource->openEvents(trace, stop);
    if (decoder && jvm::hasFlightEvents(*trace))
        decoder = jvm::openFlightEvents(trace, *decoder, stop);
    if (!decoder)
        return decoder.error();
    return EventReader(std::move(trace), std::move(*decoder));
}

QString EventReader::warning() const
{
    const auto unreadable = std::int64_t(summary().unreadable);
    return unreadable == 0 ? QString() : counted(unreadable, "JFR event") + " with impossible times left out";
}

std::optional<Error> EventReader::read(const EventQuery& query, const EventVisitor& visitor,
                                       const std::stop_token& stop) const
{
    return m_decoder->read(query, visitor, stop);
}

Result<std::vector<EventCount>> EventReader::count(const EventQuery& query, const std::stop_token& stop) const
{
    if (query.filter.isByNameOnly() && query.range.clippedTo(summary().range) == summary().range) {
        std::vector<EventCount> counts = summary().counts;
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

} // namespace stallview::load
