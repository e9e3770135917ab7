#include "core/load/event_reader.h"

#include "core/ctf/event_merger.h"
#include "core/ctf/event_source.h"

namespace stallview {
namespace {

/// Tells the CPU and thread of events that come in time order.
class TurnFollower {
public:
    TurnFollower(const Trace& trace, Time begin) : m_trace(trace), m_cpuByNumber(trace.hosts.size())
    {
        for (const Cpu& cpu : trace.cpus) {
            std::vector<CpuId>& ids = m_cpuByNumber[indexOf(cpu.host)];
            ids.resize(std::max<std::size_t>(ids.size(), cpu.number + 1), CpuId::Unknown);
            ids[cpu.number] = static_cast<CpuId>(m_nextTurn.size());
            m_nextTurn.push_back(cpu.turns.firstFrom(begin));
        }
    }

    void locate(const kernel::Event& event, EventRecord& record)
    {
        const std::vector<CpuId>& ids = m_cpuByNumber[indexOf(record.host)];
        record.cpuNumber = event.cpu < 0 ? std::nullopt : std::optional<int>(event.cpu);
        record.cpu = event.cpu >= 0 && std::size_t(event.cpu) < ids.size() ? ids[event.cpu] : CpuId::Unknown;
        record.tid = std::max(Tid::Unknown, static_cast<Tid>(event.as<kernel::Switch>().prevTid));
        record.thread = record.tid == Tid::Idle ? ThreadId::Idle : ThreadId::Unknown;
        if (record.cpu == CpuId::Unknown)
            return;
        const Column<CpuTurn>& turns = m_trace.cpu(record.cpu).turns;
        std::size_t& next = m_nextTurn[indexOf(record.cpu)];
        while (next < turns.size() && turns[next].time < event.time)
            ++next;
        if (record.tid == Tid::Unknown && next > 0)
            record.tid = turns[next - 1].tid;
        for (std::size_t i = next > 0 ? next - 1 : 0; i < turns.size() && turns[i].time <= event.time; ++i) {
            if (turns[i].tid == record.tid) {
                record.thread = turns[i].thread;
                return;
            }
        }
    }

private:
    const Trace& m_trace;
    /// By host.
    std::vector<std::vector<CpuId>> m_cpuByNumber;
    std::vector<std::size_t> m_nextTurn;
};

/// When the tid had a CPU within the range, with both ends of each turn. Sorted and apart.
std::vector<TimeRange> turnsOfTid(const Trace& trace, Tid tid, TimeRange range)
{
    // Turns this close are joined, which keeps the list short for a thread that switches all the time.
    const Duration slack = range.length() / 100'000;
    std::vector<TimeRange> all;
    for (const Cpu& cpu : trace.cpus) {
        const Column<CpuTurn>& turns = cpu.turns;
        const std::size_t first = std::max<std::size_t>(turns.firstFrom(range.begin), 1) - 1;
        for (std::size_t i = first; i < turns.size() && turns[i].time < range.end; ++i) {
            if (turns[i].tid == tid)
                appendJoined(all, {turns[i].time, i + 1 < turns.size() ? turns[i + 1].time + 1ns : range.end}, slack);
        }
    }
    std::ranges::sort(all, {}, &TimeRange::begin);
    std::vector<TimeRange> joined;
    for (const TimeRange turn : all)
        appendJoined(joined, turn, slack);
    return joined;
}

} // namespace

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
    Result<ctf::Recording> recording =
        ctf::openRecording(trace->eventSource->folders, trace->eventSource->selection, stop);
    if (!recording)
        return recording.error();
    if (qsizetype(recording->hosts.size()) != trace->hosts.size())
        return Error{trace->paths.value(0) + ": has changed since it was opened. Open it again."};
    return EventReader(std::move(trace), std::move(*recording));
}

EventReader::EventReader(TracePtr trace, ctf::Recording recording)
    : m_trace(std::move(trace)), m_recording(std::move(recording))
{
    std::map<std::string_view, std::uint32_t> numbers;
    for (const ctf::Source& source : m_recording.sources) {
        std::vector<Type>& types = m_types.emplace_back();
        for (const ctf::EventClass& event : source.metadata.events)
            types.push_back({QString::fromStdString(event.name),
                             numbers.try_emplace(event.name, std::uint32_t(numbers.size())).first->second});
    }
}

/// The recording without the streams that cannot hold a match.
ctf::Recording EventReader::streamsFor(const EventFilter& filter) const
{
    std::set<std::string> occurring;
    for (const EventCount& each : m_trace->eventCounts)
        occurring.insert(each.name.toStdString());
    ctf::Recording recording = m_recording;
    for (ctf::Source& source : recording.sources) {
        std::set<std::uint64_t> streamClasses;
        for (const ctf::EventClass& event : source.metadata.events) {
            if (occurring.contains(event.name) && filter.wantsName(event.name))
                streamClasses.insert(event.streamClass);
        }
        std::erase_if(source.streams, [&](const ctf::Stream& stream) {
            return !streamClasses.contains(stream.streamClass) ||
                   (filter.cpu && stream.cpu && stream.cpu != filter.cpu);
        });
    }
    return recording;
}

std::optional<Error> EventReader::read(const EventQuery& query, const EventVisitor& visitor,
                                       const std::stop_token& stop) const
{
    // A session that is still running has written events since, of which the trace knows nothing.
    const TimeRange range = query.range.clippedTo({m_trace->span.begin, m_trace->span.end + 1ns});
    if (range.empty())
        return std::nullopt;
    auto request = std::make_shared<ctf::EventRequest>(ctf::EventRequest{range, query.filter, query.style});
    if (query.filter.tid)
        request->turns = turnsOfTid(*m_trace, *query.filter.tid, range);
    const ctf::Recording recording = streamsFor(query.filter);
    ctf::EventMerger merger(recording, range, {.jobs = query.jobs, .request = request}, stop);

    TurnFollower turns(*m_trace, range.begin);
    EventRecord record;
    std::size_t sinceNotice = 0;
    for (auto item = merger.next(); item.event && item.event->time < range.end; item = merger.next()) {
        const kernel::Event& event = *item.event;
        if (visitor.reached && (event.text == 0 || ++sinceNotice % ctf::eventsPerBatch == 0))
            visitor.reached(event.time);
        if (event.text == 0 || event.time < range.begin)
            continue;
        record.host = recording.sources[item.source].host;
        turns.locate(event, record);
        if (query.filter.tid && record.tid != *query.filter.tid)
            continue;
        const Type& type = m_types[item.source][event.type];
        record.time = event.time;
        record.name = type.name;
        record.type = type.number;
        const char* text = item.texts + event.text;
        if (query.style != FieldStyle::None) {
            for (std::string* part : {&record.fields, &record.context, &record.labels})
                text += part->assign(text).size() + 1;
        }
        if (!visitor.take(record))
            break;
    }
    if (merger.pool().error())
        return merger.pool().error();
    for (const QString& path : merger.damagedFiles()) {
        if (!m_trace->eventSource->damagedFiles.contains(path))
            return Error{path + ": some of its events cannot be decoded again. Has it changed since it was opened?"};
    }
    return std::nullopt;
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
