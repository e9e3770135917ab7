#pragma once

#include "core/analysis/thread_load.h"
#include "ui/row_id.h"

#include <QFuture>
#include <QObject>

#include <map>
#include <mutex>

namespace stallview::ui {

/// The load of the threads under each folded heading. An index is built in the background when a heading is first
/// drawn, and kept while the trace and the threads stay the same. Several threads may use it at once.
class FoldLoads : public QObject {
    Q_OBJECT

public:
    enum class Patience : std::uint8_t { Waits, DrawsLater };

    ~FoldLoads() override;

    void setTrace(TracePtr trace, bool isSameRecording);
    /// With DrawsLater it is empty, or of an earlier snapshot, until ready() is emitted.
    std::vector<analysis::ThreadLoad> loads(RowId heading, std::span<const ThreadId> threads,
                                            std::span<const Time> edges, Patience patience);

signals:
    void ready();

private:
    using Index = std::shared_ptr<const analysis::ThreadLoadIndex>;

    struct Entry {
        TracePtr trace;
        std::vector<ThreadId> threads;
        std::stop_source stop;
        QFuture<void> building;
        /// The latest that was finished.
        Index index;
    };

    void build(RowId heading, Entry& entry, Patience patience);
    void clear();

    TracePtr m_trace;
    std::mutex m_mutex;
    std::map<RowId, Entry> m_entries;
    /// All that may still run, the stopped ones too.
    std::vector<QFuture<void>> m_jobs;
};

} // namespace stallview::ui
