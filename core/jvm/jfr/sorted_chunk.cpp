#include "core/jvm/jfr/sorted_chunk.h"

#include "core/jvm/jfr/event_secrets.h"

#include <QStringMatcher>

namespace stallview::jvm {

SortedChunk::SortedChunk(const Trace& trace, const Jvm& jvm, const FlightChunk& place,
                         std::shared_ptr<const JfrTypes> earlierTypes)
    : m_trace(trace), m_jvm(jvm), m_device(place.file)
{
    if (!m_device.open(QIODevice::ReadOnly))
        return;
    const std::optional<JfrHeader> header = m_file.emplace(m_device).headerAt(place.offset);
    if (!header || header->startTicks != place.startTicks)
        return;
    const FileBytes bytes = m_file->readChunk(place.offset, *header);
    if (bytes.size() < place.size || !m_chunk.emplace(bytes, *header, std::move(earlierTypes)).types())
        return;
    m_writer.emplace(*m_chunk, m_clock.emplace(place, *header, jvm.clock),
                     trace.jvms.size() > 1 ? jvm.name : QString());
    sortEvents(place, bytes);
    for (const JvmThread& thread : jvm.threads) {
        if (isThread(thread.kernelThread))
            m_traceThreads.emplace(thread.osTid, thread.kernelThread);
    }
    // The rows that were added for threads that the kernel does not show.
    const Tid pid = jvm.kernelPid == Tid::Unknown ? jvm.pid : jvm.kernelPid;
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const Thread& thread = trace.threads[i];
        if (!thread.hasStates() && thread.pid == pid && thread.host == jvm.host)
            m_traceThreads.emplace(thread.tid, static_cast<ThreadId>(i));
    }
}

void SortedChunk::sortEvents(const FlightChunk& place, FileBytes bytes)
{
    std::vector<const JfrType*> listed;
    for (const auto& entry : *m_chunk->types()) {
        const JfrType& type = entry.second;
        if (!type.fields.empty() && type.fields.front().name == "startTime" && !isSecretJfrEvent(type.name))
            listed.push_back(&type);
    }
    m_chunk->keepStacks();
    const std::vector<JfrRecord> records = m_chunk->scan(listed);
    const Time latest = plausibleEnds(place.range).end;
    m_events.reserve(records.size());
    for (const JfrRecord& record : records) {
        // A JVM that is still running has written events since, of which the trace knows nothing.
        if (std::size_t(record.body.data() - bytes.data()) >= place.size)
            break;
        JfrCursor in(record.body);
        const std::optional<Time> time = m_clock->timeOf(std::int64_t(in.varint()));
        if (time && *time < latest && !in.failed())
            m_events.push_back({*time, record});
        else
            ++m_impossible;
    }
    std::ranges::stable_sort(m_events, {}, &Event::time);
}

std::vector<EventRecord> SortedChunk::decode(std::span<const Event> events, const EventQuery& query)
{
    constexpr std::size_t constantBytesPerEvent = 1 << 20;
    const EventFilter& filter = query.filter;
    const QStringMatcher matcher(filter.text, Qt::CaseInsensitive);
    const auto holdsText = [&](const std::string& text) { return matcher.indexIn(QString::fromStdString(text)) >= 0; };
    // Absent for a type that is not wanted.
    std::unordered_map<const JfrType*, std::optional<QString>> names;
    std::vector<EventRecord> records;
    JfrObject object;
    for (const Event& event : events) {
        const JfrType* type = event.record.type;
        const auto [name, isNew] = names.try_emplace(type);
        if (isNew && filter.wantsName(type->name))
            name->second = QString::fromStdString(type->name);
        if (!name->second || !query.range.contains(event.time))
            continue;
        m_chunk->setBudget(2 * event.record.body.size() + constantBytesPerEvent);
        m_chunk->locate(event.record, object);
        const EventThread& thread = threadOf(object);
        if (filter.tid && thread.tid != *filter.tid)
            continue;
        EventRecord record{.time = event.time,
                           .name = *name->second,
                           .host = m_jvm.host,
                           .tid = thread.tid,
                           .thread = thread.id,
                           .threadName = thread.name};
        if (!filter.text.isEmpty()) {
            EventRecord shown;
            m_writer->write(object, FieldStyle::Text, shown);
            if (!holdsText(shown.fields) && !holdsText(shown.context))
                continue;
        }
        if (query.style != FieldStyle::None)
            m_writer->write(object, query.style, record);
        records.push_back(std::move(record));
    }
    return records;
}

const SortedChunk::EventThread& SortedChunk::threadOf(const JfrObject& event)
{
    static const EventThread none;
    const std::string_view field = event.type ? jfrThreadField(*event.type) : std::string_view();
    if (field.empty())
        return none;
    const auto [known, isNew] = m_threads.try_emplace(event.integer(field).value_or(0));
    if (isNew)
        known->second = identify(JfrThread::of(*m_chunk, m_chunk->object(event, field)));
    return known->second;
}

SortedChunk::EventThread SortedChunk::identify(const JfrThread& thread) const
{
    EventThread found{jfrThreadLabel(thread)};
    if (thread.tid == Tid::Unknown)
        return found;
    // The system may have given the tid to several threads in turn.
    const auto [first, end] = m_traceThreads.equal_range(thread.tid);
    for (auto each = first; each != end; ++each) {
        if (std::next(first) == end || m_trace.thread(each->second).name == found.name)
            found.id = each->second;
    }
    // A container's own tid would be taken for another thread's in the kernel trace.
    const bool isInContainer = m_jvm.kernelPid != Tid::Unknown && m_jvm.pid != m_jvm.kernelPid;
    if (isThread(found.id) && m_trace.thread(found.id).hasStates())
        found.tid = m_trace.thread(found.id).tid;
    else if (!isInContainer)
        found.tid = thread.tid;
    return found;
}

} // namespace stallview::jvm
