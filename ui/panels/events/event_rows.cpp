#include "ui/panels/events/event_rows.h"

namespace stallview::ui {
namespace {

constexpr auto rowsPerPage = qint64(load::EventIndex::pageRows);
constexpr qint64 rowsAhead = 3 * rowsPerPage;
constexpr std::size_t keptBlocks = 6;

} // namespace

EventRows::EventRows()
{
    m_fetchDelay.setSingleShot(true);
    connect(&m_fetchDelay, &QTimer::timeout, this, &EventRows::fetch);
    for (const LatestTask* task : {&m_search, &m_fetch})
        connect(task, &LatestTask::failed, this, &EventRows::fail);
}

void EventRows::setSource(const TracePtr& trace, const EventFilter& filter)
{
    const bool isWhole = m_reader && !m_index->searchedUntil;
    if (trace == m_trace && filter == m_index->filter && (isWhole || m_search.isRunning())) {
        m_isPaused = false;
        want(m_wanted.first, m_wanted.end);
        return;
    }
    pause();
    if (std::exchange(m_trace, trace) != trace)
        m_reader.reset();
    m_blocks.clear();
    m_wanted = {};
    const std::optional<load::EventIndex> all =
        trace && filter == EventFilter() ? load::indexOfAllEvents(*trace) : std::nullopt;
    m_index = std::make_shared<load::EventIndex>(
        all.value_or(load::EventIndex{.filter = filter, .searchedUntil = trace ? trace->extent.begin : Time()}));
    m_isPaused = !trace;
    if (trace)
        search();
    emit restarted();
    emit indexChanged();
}

void EventRows::pause()
{
    m_isPaused = true;
    m_search.stop();
    m_fetch.stop();
    m_fetchDelay.stop();
}

void EventRows::search()
{
    m_search.start([this, trace = m_trace, known = m_reader,
                    index = m_index](const LatestTask::Context& context) -> std::function<void()> {
        std::shared_ptr<const load::EventReader> reader = known;
        if (!reader) {
            Result<load::EventReader> opened = load::EventReader::open(trace, context.stop());
            if (!opened)
                return [this, error = opened.error()] { fail(error); };
            reader = std::make_shared<load::EventReader>(std::move(*opened));
        }
        const auto delivery = [this, reader](std::shared_ptr<const load::EventIndex> found) {
            return [this, reader, found = std::move(found)] {
                m_reader = reader;
                takeIndex(found);
            };
        };
        if (!index->searchedUntil)
            return delivery(index);
        Result<load::EventIndex> found = load::searchEvents(
            *reader, index->filter,
            [&](const load::EventIndex& soFar) { context.post(delivery(std::make_shared<load::EventIndex>(soFar))); },
            context.stop());
        if (!found)
            return [this, error = found.error()] { fail(error); };
        return delivery(std::make_shared<load::EventIndex>(std::move(*found)));
    });
}

void EventRows::takeIndex(std::shared_ptr<const load::EventIndex> index)
{
    m_index = std::move(index);
    emit indexChanged();
    want(m_wanted.first, m_wanted.end);
}

void EventRows::fail(const Error& error)
{
    pause();
    m_reader.reset();
    emit failed(error.message);
}

const EventRecord* EventRows::at(qint64 row) const
{
    const EventRecord* event = m_index->head ? m_index->head->at(row) : nullptr;
    for (auto block = m_blocks.begin(); !event && block != m_blocks.end(); ++block)
        event = (*block)->at(row);
    return event;
}

std::optional<qint64> EventRows::rowAt(Time time) const
{
    if (count() == 0 || (m_index->searchedUntil && m_index->lastRowTime < time))
        return std::nullopt;
    auto row = qint64(m_index->pageBefore(time));
    for (; row < count(); ++row) {
        const EventRecord* event = at(row);
        if (!event)
            return std::nullopt;
        if (event->time >= time)
            return row;
    }
    return row - 1;
}

EventRows::Span EventRows::missingIn(Span span) const
{
    span = {std::max<qint64>(span.first, 0), std::min(span.end, count())};
    while (span.first < span.end && at(span.first))
        ++span.first;
    while (span.first < span.end && at(span.end - 1))
        --span.end;
    return span;
}

void EventRows::want(qint64 first, qint64 end)
{
    m_wanted = {first, end};
    // Panning or dragging the scroll bar must not start decoders at every pixel.
    if (!m_isPaused && m_reader)
        m_fetchDelay.start(m_fetch.isRunning() ? 80ms : 0ms);
}

void EventRows::fetch()
{
    Span missing = missingIn(m_wanted);
    const bool isUrgent = missing.first < missing.end;
    const bool isOnItsWay = missing.first >= m_fetching.first / rowsPerPage * rowsPerPage &&
                            missing.end <= (m_fetching.end + rowsPerPage - 1) / rowsPerPage * rowsPerPage;
    if (m_fetch.isRunning() && (!isUrgent || isOnItsWay))
        return;
    if (missing.first >= missing.end)
        missing = missingIn({m_wanted.end, m_wanted.end + rowsAhead});
    if (missing.first >= missing.end)
        missing = missingIn({m_wanted.first - rowsAhead, m_wanted.first});
    // While a search adds rows all the time, there is always something ahead.
    if (missing.first >= missing.end || (!isUrgent && m_search.isRunning()))
        return;
    m_fetching = isUrgent ? missing : Span{missing.first - rowsAhead, missing.end + rowsAhead};
    m_fetch.start([this, reader = m_reader, index = m_index,
                   missing](const LatestTask::Context& context) -> std::function<void()> {
        Result<load::EventBlock> read =
            load::readRowsAround(*reader, *index, missing.first, missing.end, context.stop());
        if (!read)
            return [this, error = read.error()] { fail(error); };
        return [this, block = std::make_shared<const load::EventBlock>(std::move(*read))] {
            m_blocks.push_front(block);
            m_blocks.resize(std::min(m_blocks.size(), keptBlocks));
            emit rowsArrived();
            want(m_wanted.first, m_wanted.end);
        };
    });
}

} // namespace stallview::ui
