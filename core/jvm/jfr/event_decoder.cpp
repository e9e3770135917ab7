#include "core/jvm/jfr/event_decoder.h"

#include "core/jvm/jfr/sorted_chunk.h"

#include <QHash>

#include <list>
#include <mutex>

namespace stallview::jvm {
namespace {

/// Consecutive events of a sorted chunk, which are decoded together. A long event begins chunks before the one that
/// holds it, so a merge of whole chunks could need them all in memory at once.
struct FlightBatch {
    static constexpr std::size_t mostEvents = 1024;

    std::size_t chunk = 0;
    std::size_t first = 0;
    std::size_t count = 0;
    /// From the first event's time to just after the last one's.
    TimeRange range;
};

/// Knows where the events of the flight recordings are, and keeps the chunks that were used last.
class FlightEventStore {
public:
    FlightEventStore(TracePtr trace, EventSummary traced) : m_trace(std::move(trace)), m_summary(std::move(traced)) {}

    std::optional<Error> survey(const std::stop_token& stop);
    const EventSummary& summary() const { return m_summary; }
    /// In the order of their beginning.
    const std::vector<FlightBatch>& batches() const { return m_batches; }
    /// Any thread may call it.
    Result<std::vector<EventRecord>> decode(const FlightBatch& batch, const EventQuery& query) const;

private:
    struct Chunk {
        const Jvm* jvm = nullptr;
        FlightChunk place;
        std::shared_ptr<const JfrTypes> borrowedTypes;
        std::size_t events = 0;
    };

    SortedChunk& inMemory(std::size_t chunk) const;
    void addBatches(std::size_t chunk, const std::vector<SortedChunk::Event>& events);

    TracePtr m_trace;
    EventSummary m_summary;
    std::vector<Chunk> m_chunks;
    std::vector<FlightBatch> m_batches;
    QHash<QString, std::uint32_t> m_typeNumbers;
    mutable std::mutex m_mutex;
    /// The one used last comes first.
    mutable std::list<std::pair<std::size_t, std::unique_ptr<SortedChunk>>> m_inMemory;
};

SortedChunk& FlightEventStore::inMemory(std::size_t chunk) const
{
    const auto kept = std::ranges::find_if(m_inMemory, [&](const auto& each) { return each.first == chunk; });
    if (kept != m_inMemory.end()) {
        m_inMemory.splice(m_inMemory.begin(), m_inMemory, kept);
    } else {
        // One for each JVM, and one for the long events of a later chunk.
        constexpr std::size_t mostJvms = 8;
        if (m_inMemory.size() > std::min(m_trace->jvms.size(), mostJvms))
            m_inMemory.pop_back();
        const Chunk& wanted = m_chunks[chunk];
        m_inMemory.emplace_front(
            chunk, std::make_unique<SortedChunk>(*m_trace, *wanted.jvm, wanted.place, wanted.borrowedTypes));
    }
    return *m_inMemory.front().second;
}

void FlightEventStore::addBatches(std::size_t chunk, const std::vector<SortedChunk::Event>& events)
{
    const Time chunkBegin = m_chunks[chunk].place.range.begin;
    for (std::size_t i = 0; i < events.size(); ++i) {
        const Time time = events[i].time;
        if (i == 0 || m_batches.back().count == FlightBatch::mostEvents ||
            (time >= chunkBegin && events[i - 1].time < chunkBegin))
            m_batches.push_back({chunk, i, 0, {time, time}});
        ++m_batches.back().count;
        m_batches.back().range.end = time + 1ns;
    }
}

std::optional<Error> FlightEventStore::survey(const std::stop_token& stop)
{
    std::map<std::string, std::uint64_t> counts;
    for (const std::shared_ptr<const Jvm>& jvm : m_trace->jvms) {
        std::shared_ptr<const JfrTypes> earlierTypes;
        for (const FlightChunk& place : jvm->clock.isPlaced() ? distinctChunks(*jvm) : std::vector<FlightChunk>()) {
            if (stop.stop_requested())
                return Error::cancelled();
            m_chunks.push_back({jvm.get(), place, earlierTypes});
            const SortedChunk& chunk = inMemory(m_chunks.size() - 1);
            if (!chunk.types())
                return changedSinceOpened(place.file);
            if (std::exchange(earlierTypes, chunk.types()) != chunk.types())
                m_chunks.back().borrowedTypes.reset();
            m_chunks.back().events = chunk.events().size();
            m_summary.unreadable += chunk.impossibleEvents();
            addBatches(m_chunks.size() - 1, chunk.events());
            std::unordered_map<const JfrType*, std::uint64_t> byType;
            for (const SortedChunk::Event& event : chunk.events())
                ++byType[event.record.type];
            for (const auto& entry : byType)
                counts[entry.first->name] += entry.second;
        }
    }
    std::ranges::stable_sort(m_batches, {}, [](const FlightBatch& batch) { return batch.range.begin; });
    for (const FlightBatch& batch : m_batches)
        m_summary.range = m_summary.range.united(batch.range);
    for (const auto& entry : counts) {
        m_summary.counts.push_back({QString::fromStdString(entry.first), entry.second});
        m_typeNumbers[m_summary.counts.back().name] = m_summary.types++;
    }
    sortMostFrequentFirst(m_summary.counts);
    return std::nullopt;
}

Result<std::vector<EventRecord>> FlightEventStore::decode(const FlightBatch& batch, const EventQuery& query) const
{
    const std::scoped_lock lock(m_mutex);
    SortedChunk& chunk = inMemory(batch.chunk);
    if (chunk.events().size() != m_chunks[batch.chunk].events)
        return changedSinceOpened(m_chunks[batch.chunk].place.file);
    std::vector<EventRecord> records = chunk.decode(std::span(chunk.events()).subspan(batch.first, batch.count), query);
    for (EventRecord& record : records)
        record.type = m_typeNumbers.value(record.name);
    return records;
}

/// Hands the flight recordings' events to a visitor in time order, a stretch at a time.
class FlightEventMerge {
public:
    FlightEventMerge(const FlightEventStore& store, const EventQuery& query, const EventVisitor& visitor,
                     const std::stop_token& stop)
        : m_store(store), m_query(query), m_visitor(visitor), m_stop(stop)
    {
    }

    /// Visits the events before the time. Returns false once the reading has ended.
    bool advanceTo(Time until)
    {
        const std::vector<FlightBatch>& batches = m_store.batches();
        while (!m_hasEnded) {
            const Time next = m_open.empty() ? until : std::min(until, m_open.begin()->first.first);
            if (m_nextBatch < batches.size() && batches[m_nextBatch].range.begin <= next)
                openBatch(m_nextBatch++);
            else if (next < until)
                visitEarliest();
            else
                break;
        }
        return !m_hasEnded;
    }

    void end() { m_hasEnded = true; }
    const std::optional<Error>& error() const { return m_error; }

private:
    struct OpenBatch {
        std::vector<EventRecord> records;
        std::size_t next = 0;
    };

    void openBatch(std::size_t number)
    {
        const FlightBatch& batch = m_store.batches()[number];
        if (!batch.range.overlaps(m_query.range))
            return;
        if (m_visitor.reached)
            m_visitor.reached(std::max(batch.range.begin, m_query.range.begin));
        Result<std::vector<EventRecord>> records = m_store.decode(batch, m_query);
        m_hasEnded = !records || m_stop.stop_requested();
        if (!records) {
            m_error = records.error();
        } else if (!records->empty()) {
            const std::pair key{records->front().time, number};
            m_open.emplace(key, OpenBatch{std::move(*records)});
        }
    }

    void visitEarliest()
    {
        auto earliest = m_open.extract(m_open.begin());
        OpenBatch& batch = earliest.mapped();
        m_hasEnded = !m_visitor.take(batch.records[batch.next]);
        if (++batch.next < batch.records.size()) {
            earliest.key().first = batch.records[batch.next].time;
            m_open.insert(std::move(earliest));
        }
    }

    const FlightEventStore& m_store;
    const EventQuery& m_query;
    const EventVisitor& m_visitor;
    const std::stop_token& m_stop;
    std::size_t m_nextBatch = 0;
    /// By the time of the next event, and then by the batch's number.
    std::map<std::pair<Time, std::size_t>, OpenBatch> m_open;
    bool m_hasEnded = false;
    std::optional<Error> m_error;
};

class FlightEventDecoder : public EventDecoder {
public:
    FlightEventDecoder(const TracePtr& trace, std::shared_ptr<const EventDecoder> traced)
        : m_traced(std::move(traced)),
          m_store(trace, m_traced ? m_traced->summary() : EventSummary{{trace->extent.begin, trace->extent.end + 1ns}})
    {
    }

    std::optional<Error> survey(const std::stop_token& stop) { return m_store.survey(stop); }
    const EventSummary& summary() const override { return m_store.summary(); }

    std::optional<Error> read(const EventQuery& query, const EventVisitor& visitor,
                              const std::stop_token& stop) const override
    {
        // A flight recording does not say on which CPU anything happened.
        if (query.filter.cpu)
            return m_traced ? m_traced->read(query, visitor, stop) : std::nullopt;
        FlightEventMerge flight(m_store, query, visitor, stop);
        const auto take = [&](const EventRecord& event) {
            const bool goesOn = flight.advanceTo(event.time) && visitor.take(event);
            if (!goesOn)
                flight.end();
            return goesOn;
        };
        // While none of the tracer's events match, only this hears that the visitor has had enough.
        std::stop_source stopTraced;
        const std::stop_callback passOn(stop, [&] { stopTraced.request_stop(); });
        const auto reached = [&](Time time) {
            if (!flight.advanceTo(time))
                stopTraced.request_stop();
            else if (visitor.reached)
                visitor.reached(time);
        };
        if (m_traced && !query.isFlightOnly) {
            if (std::optional<Error> error = m_traced->read(query, {take, reached}, stopTraced.get_token()))
                return error;
        }
        if (!stop.stop_requested())
            flight.advanceTo(query.range.end);
        return flight.error();
    }

private:
    std::shared_ptr<const EventDecoder> m_traced;
    FlightEventStore m_store;
};

} // namespace

bool hasFlightEvents(const Trace& trace)
{
    return std::ranges::any_of(trace.jvms,
                               [](const auto& jvm) { return jvm->clock.isPlaced() && !jvm->chunks.empty(); });
}

Result<std::shared_ptr<const EventDecoder>>
openFlightEvents(const TracePtr& trace, std::shared_ptr<const EventDecoder> traced, const std::stop_token& stop)
{
    const auto decoder = std::make_shared<FlightEventDecoder>(trace, std::move(traced));
    if (const std::optional<Error> error = decoder->survey(stop))
        return *error;
    return std::shared_ptr<const EventDecoder>(decoder);
}

} // namespace stallview::jvm
