#pragma once

#include "core/load/event_index.h"
#include "ui/panels/parts/latest_task.h"

#include <QTimer>

#include <deque>

namespace stallview::ui {

/// Half-open runs of rows, in order.
using RowRuns = std::vector<std::pair<qint64, qint64>>;

/// The rows of the event table, of which only those near the view are in memory. No call blocks.
class EventRows : public QObject {
    Q_OBJECT

public:
    EventRows();

    /// Starts afresh, unless these are the rows that it has already. The trace may be null.
    void setSource(const TracePtr& trace, const EventFilter& filter);
    /// Stops all work, until the next setSource().
    void pause();

    const TracePtr& trace() const { return m_trace; }
    /// Null until the trace's files have been opened again.
    const std::shared_ptr<const load::EventReader>& reader() const { return m_reader; }
    const std::shared_ptr<const load::EventIndex>& index() const { return m_index; }
    qint64 count() const { return qint64(m_index->rows); }
    bool isBusy() const { return m_search.isRunning() || m_fetch.isRunning() || m_fetchDelay.isActive(); }

    /// Null while the row is not in memory.
    const EventRecord* at(qint64 row) const;
    /// Has the rows decoded if they are missing, and else the next ones before the user gets there.
    void want(qint64 first, qint64 end);
    /// The first row from the time on, or else the last. Nothing while its page is not in memory or not found yet.
    std::optional<qint64> rowAt(Time time) const;

signals:
    void restarted();
    void indexChanged();
    void rowsArrived();
    void failed(const QString& message);

private:
    struct Span {
        qint64 first = 0;
        qint64 end = 0;
    };

    void search();
    void takeIndex(std::shared_ptr<const load::EventIndex> index);
    void fail(const Error& error);
    Span missingIn(Span span) const;
    void fetch();

    TracePtr m_trace;
    std::shared_ptr<const load::EventReader> m_reader;
    std::shared_ptr<const load::EventIndex> m_index = std::make_shared<load::EventIndex>();
    /// The newest first.
    std::deque<std::shared_ptr<const load::EventBlock>> m_blocks;
    bool m_isPaused = true;
    Span m_wanted;
    Span m_fetching;
    QTimer m_fetchDelay;
    LatestTask m_search;
    LatestTask m_fetch;
};

} // namespace stallview::ui
