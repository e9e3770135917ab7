#include "core/ctf/event_decoder.h"

#include "core/ctf/event_merger.h"
#include "core/source/turn_follower.h"

#include <map>

namespace stallview::ctf {
namespace {

class CtfEventDecoder : public EventDecoder {
public:
    CtfEventDecoder(TracePtr trace, Recording recording, std::set<QString> damagedFiles);

    const EventSummary& summary() const override { return m_summary; }
    std::optional<Error> read(const EventQuery& query, const EventVisitor& visitor,
                              const std::stop_token& stop) const override;

private:
    Recording streamsFor(const EventFilter& filter, TimeRange range) const;

    struct Type {
        QString name;
        std::uint32_t number = 0;
    };

    TracePtr m_trace;
    Recording m_recording;
    std::set<QString> m_damagedFiles;
    std::vector<SeekPoint> m_seekPoints;
    EventSummary m_summary;
    /// By source and position in its metadata.
    std::vector<std::vector<Type>> m_types;
};

CtfEventDecoder::CtfEventDecoder(TracePtr trace, Recording recording, std::set<QString> damagedFiles)
    : m_trace(std::move(trace)), m_recording(std::move(recording)), m_damagedFiles(std::move(damagedFiles)),
      m_seekPoints(unpackSeekPoints(m_trace->eventIndex))
{
    std::map<std::string_view, std::uint32_t> numbers;
    for (const Source& source : m_recording.sources) {
        std::vector<Type>& types = m_types.emplace_back();
        for (const EventClass& event : source.metadata.events)
            types.push_back({QString::fromStdString(event.name),
                             numbers.try_emplace(event.name, std::uint32_t(numbers.size())).first->second});
    }
    m_summary = {
        {m_trace->extent.begin, m_trace->extent.end + 1ns}, m_trace->eventCounts, std::uint32_t(numbers.size())};
}

/// The recording without the streams, and parts of packets, that cannot hold a match.
Recording CtfEventDecoder::streamsFor(const EventFilter& filter, TimeRange range) const
{
    std::set<std::string> occurring;
    for (const EventCount& each : m_trace->eventCounts)
        occurring.insert(each.name.toStdString());
    Recording recording = m_recording;
    narrowPackets(recording, m_seekPoints, range);
    for (Source& source : recording.sources) {
        std::set<std::uint64_t> streamClasses;
        for (const EventClass& event : source.metadata.events) {
            if (occurring.contains(event.name) && filter.wantsName(event.name))
                streamClasses.insert(event.streamClass);
        }
        std::erase_if(source.streams, [&](const Stream& stream) {
            return !streamClasses.contains(stream.streamClass) ||
                   (filter.cpu && stream.cpu && stream.cpu != filter.cpu);
        });
    }
    return recording;
}

std::optional<Error> CtfEventDecoder::read(const EventQuery& query, const EventVisitor& visitor,
                                           const std::stop_token& stop) const
{
    // A session that is still running has written events since, of which the trace knows nothing.
    const TimeRange range = query.range.clippedTo(m_summary.range);
    if (range.empty())
        return std::nullopt;
    auto request = std::make_shared<EventRequest>(EventRequest{range, query.filter, query.style});
    request->takesTidFromContext = !m_trace->recordedAnywhere().switches;
    if (query.filter.tid)
        request->turns = source::turnsOfTid(*m_trace, *query.filter.tid, range);
    const Recording recording = streamsFor(query.filter, range);
    EventMerger merger(recording, range, {.jobs = query.jobs, .request = request}, stop);

    source::TurnFollower turns(*m_trace, range.begin);
    EventRecord record;
    std::size_t sinceNotice = 0;
    for (const MergedEvent* item = merger.next(); item && item->event.time < range.end; item = merger.next()) {
        const kernel::Event& event = item->event;
        if (visitor.reached && (event.text == 0 || ++sinceNotice % eventsPerBatch == 0))
            visitor.reached(event.time);
        if (event.text == 0 || event.time < range.begin)
            continue;
        record.host = recording.sources[item->source].host;
        turns.locate(event, record);
        if (query.filter.tid && record.tid != *query.filter.tid)
            continue;
        const Type& type = m_types[item->source][event.type];
        record.time = event.time;
        record.name = type.name;
        record.type = type.number;
        const char* text = item->texts + event.text;
        if (query.style != FieldStyle::None) {
            for (std::string* part : {&record.fields, &record.context, &record.labels})
                text += part->assign(text).size() + 1;
        }
        if (!visitor.take(record))
            break;
    }
    const StreamMerge& merge = merger.finish();
    if (merge.pool().error())
        return merge.pool().error();
    for (const QString& path : merge.damagedFiles()) {
        if (!m_damagedFiles.contains(path))
            return Error{path + ": some of its events cannot be decoded again. Has it changed since it was opened?"};
    }
    return std::nullopt;
}

} // namespace

std::shared_ptr<const EventDecoder> eventDecoderFor(TracePtr trace, Recording recording, std::set<QString> damagedFiles)
{
    return std::make_shared<const CtfEventDecoder>(std::move(trace), std::move(recording), std::move(damagedFiles));
}

} // namespace stallview::ctf
