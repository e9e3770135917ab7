#include "core/tracepoints/tracepoint_source.h"

#include "core/kernel/event_views.h"
#include "core/source/turn_follower.h"
#include "core/tracepoints/record_writer.h"
#include "core/tracepoints/tracepoint_load.h"

#include <QDateTime>
#include <QFileInfo>

#include <mutex>

namespace stallview::tracepoints {
namespace {

/// Passes on the records that a query wants.
class EventPicker : public RecordSink {
public:
    EventPicker(const Trace& trace, const EventQuery& query, TimeRange range, const EventVisitor& visitor,
                const std::stop_token& stop)
        : m_trace(trace), m_query(query), m_range(range), m_visitor(visitor), m_stop(stop), m_turns(trace, range.begin),
          m_architecture(static_cast<kernel::Architecture>(trace.eventIndex.back()))
    {
    }

    bool take(const Record& record) override
    {
        if (record.format->isSideband || record.format->id >= maxFormats)
            return true;
        m_now = std::max(m_now, record.time);
        constexpr std::uint64_t recordsBetweenChecks = 4096;
        if (++m_records % recordsBetweenChecks == 0) {
            if (m_visitor.reached && m_range.contains(m_now))
                m_visitor.reached(m_now);
            if (m_stop.stop_requested())
                return false;
        }
        if (m_now < m_range.begin || m_now >= m_range.end)
            return m_now < m_range.end;
        const EventFilter& filter = m_query.filter;
        const std::optional<std::uint32_t> type = wantedType(*record.format);
        if (!type || (filter.cpu && *filter.cpu != record.cpu))
            return true;
        kernel::Event event{m_now, 0, static_cast<std::int16_t>(record.cpu)};
        event.set(kernel::Switch{.prevTid = record.tid});
        m_turns.locate(event, m_event);
        if ((filter.tid && m_event.tid != *filter.tid) || (!filter.text.isEmpty() && !holdsText(record)))
            return true;
        m_event.time = m_now;
        m_event.type = *type;
        m_event.name = m_trace.eventCounts[*type].name;
        if (m_query.style != FieldStyle::None)
            writeFields(record, m_architecture, m_query.style, m_event);
        return m_visitor.take(m_event);
    }

private:
    /// Its position among the trace's counts.
    std::optional<std::uint32_t> wantedType(const Format& format)
    {
        const auto [entry, isNew] = m_types.try_emplace(format.id);
        if (isNew && m_query.filter.wantsName(format.name)) {
            const std::vector<EventCount>& counts = m_trace.eventCounts;
            const auto found = std::ranges::find(counts, QString::fromStdString(format.name), &EventCount::name);
            if (found != counts.end())
                entry->second = static_cast<std::uint32_t>(found - counts.begin());
        }
        return entry->second;
    }

    bool holdsText(const Record& record)
    {
        writeFields(record, m_architecture, FieldStyle::Text, m_searched);
        return QString::fromStdString(m_searched.fields + '\n' + m_searched.context)
            .contains(m_query.filter.text, Qt::CaseInsensitive);
    }

    const Trace& m_trace;
    const EventQuery& m_query;
    TimeRange m_range;
    const EventVisitor& m_visitor;
    const std::stop_token& m_stop;
    source::TurnFollower m_turns;
    kernel::Architecture m_architecture;
    std::unordered_map<std::uint32_t, std::optional<std::uint32_t>> m_types;
    Time m_now = m_trace.extent.begin;
    std::uint64_t m_records = 0;
    EventRecord m_event;
    EventRecord m_searched;
};

/// A file as it was when it was opened. Its index fits no other.
struct OpenedFile {
    QString path;
    FileOpener open;
    qint64 size = QFileInfo(path).size();
    QDateTime modified = QFileInfo(path).lastModified();

    /// One that is still being written may grow.
    bool hasChanged() const
    {
        const QFileInfo now(path);
        return now.size() < size || (now.size() == size && now.lastModified() != modified);
    }
};

class TracepointDecoder : public EventDecoder {
public:
    TracepointDecoder(TracePtr trace, OpenedFile file)
        : m_trace(std::move(trace)),
          m_file(std::move(file)), m_summary{{m_trace->extent.begin, m_trace->extent.end + 1ns},
                                             m_trace->eventCounts,
                                             std::uint32_t(m_trace->eventCounts.size())}
    {
    }

    const EventSummary& summary() const override { return m_summary; }

    std::optional<Error> read(const EventQuery& query, const EventVisitor& visitor,
                              const std::stop_token& stop) const override
    {
        const TimeRange range = query.range.clippedTo(m_summary.range);
        if (range.empty() || m_trace->eventIndex.empty())
            return std::nullopt;
        if (m_file.hasChanged())
            return changedSinceOpened(m_file.path);
        std::unique_ptr<TracepointFile> idle = exchangeIdleFile(nullptr);
        Result<std::unique_ptr<TracepointFile>> file = idle ? std::move(idle) : m_file.open(m_file.path);
        if (!file)
            return file.error();
        EventPicker picker(*m_trace, query, range, visitor, stop);
        const std::span index(m_trace->eventIndex.data(), m_trace->eventIndex.size() - 1);
        const std::optional<Error> error = (*file)->read(range.begin, index, picker, stop);
        if ((*file)->isSlowToOpen() && (!error || error->isCancelled()))
            exchangeIdleFile(std::move(*file));
        return stop.stop_requested() ? std::nullopt : error;
    }

private:
    std::unique_ptr<TracepointFile> exchangeIdleFile(std::unique_ptr<TracepointFile> file) const
    {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_idleFile, std::move(file));
    }

    TracePtr m_trace;
    OpenedFile m_file;
    EventSummary m_summary;
    mutable std::mutex m_mutex;
    mutable std::unique_ptr<TracepointFile> m_idleFile;
};

class TracepointSource : public source::TraceSource {
public:
    TracepointSource(TraceFileSet files, FileOpener open)
        : m_files(std::move(files)), m_file{m_files.traces.front().path, std::move(open)}
    {
    }

    TraceFileSet files() const override { return m_files; }

    Result<source::SourceLoad> load(std::shared_ptr<ChunkStore> store, const source::SourceOptions& options,
                                    const source::SourceObserver& observer, const std::stop_token& stop) const override
    {
        if (m_files.traces.size() > 1) {
            Error error{"These are separate recordings, whose clocks cannot be lined up. Open one of them."};
            for (const TraceFiles& trace : m_files.traces)
                error.choices << trace.path;
            return error;
        }
        const Result<std::unique_ptr<TracepointFile>> file = m_file.open(m_file.path);
        if (!file)
            return file.error();
        Result<Trace> trace = loadTracepoints(**file, m_file.path, std::move(store), options, observer, stop);
        if (!trace)
            return trace.error();
        return source::SourceLoad{std::move(*trace), (*file)->isRepeatable()};
    }

    Result<std::shared_ptr<const EventDecoder>> openEvents(TracePtr trace,
                                                           const std::stop_token& /*stop*/) const override
    {
        return std::shared_ptr<const EventDecoder>(std::make_shared<TracepointDecoder>(std::move(trace), m_file));
    }

private:
    TraceFileSet m_files;
    OpenedFile m_file;
};

} // namespace

std::shared_ptr<const source::TraceSource> sourceOfTracepoints(TraceFileSet files, FileOpener open)
{
    return std::make_shared<const TracepointSource>(std::move(files), std::move(open));
}

} // namespace stallview::tracepoints
