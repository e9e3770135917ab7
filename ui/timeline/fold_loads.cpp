#include "ui/timeline/fold_loads.h"

#include "core/model/out_of_memory.h"

#include <QThread>
#include <QtConcurrentRun>

namespace stallview::ui {

FoldLoads::~FoldLoads()
{
    clear();
    for (QFuture<void>& job : m_jobs)
        job.waitForFinished();
}

void FoldLoads::clear()
{
    const std::scoped_lock lock(m_mutex);
    for (auto& [heading, entry] : m_entries)
        entry.stop.request_stop();
    m_entries.clear();
}

void FoldLoads::setTrace(TracePtr trace, bool isSameRecording)
{
    if (!isSameRecording || !m_trace || !m_trace->loadedUntil)
        clear();
    m_trace = std::move(trace);
}

void FoldLoads::build(RowId heading, Entry& entry, Patience patience)
{
    // In the background it leaves the other cores to the window.
    const int cores = patience == Patience::Waits ? QThread::idealThreadCount() : 1;
    entry.stop.request_stop();
    entry.stop = {};
    entry.building = QtConcurrent::run(
        [this, heading, cores, trace = entry.trace, threads = entry.threads, stop = entry.stop.get_token()] {
            Index index;
            if (catchOutOfMemory(
                    [&] { index = std::make_shared<const analysis::ThreadLoadIndex>(trace, threads, cores, stop); }))
                return;
            const std::scoped_lock lock(m_mutex);
            if (stop.stop_requested())
                return;
            m_entries[heading].index = std::move(index);
            QMetaObject::invokeMethod(this, &FoldLoads::ready, Qt::QueuedConnection);
        });
    std::erase_if(m_jobs, [](const QFuture<void>& job) { return job.isFinished(); });
    m_jobs.push_back(entry.building);
}

std::vector<analysis::ThreadLoad> FoldLoads::loads(RowId heading, std::span<const ThreadId> threads,
                                                   std::span<const Time> edges, Patience patience)
{
    constexpr std::size_t fewItems = 4096;
    if (threads.size() < fewItems / 16 && analysis::itemsOfThreads(*m_trace, threads) < fewItems)
        return analysis::threadLoads(*m_trace, threads, edges);
    std::unique_lock lock(m_mutex);
    Entry& entry = m_entries[heading];
    if (const bool isSameTrace = entry.trace == m_trace; !isSameTrace || !std::ranges::equal(entry.threads, threads)) {
        if (isSameTrace)
            entry.index.reset();
        // Snapshots may come faster than a large index is built.
        if (!m_trace->loadedUntil || entry.building.isFinished() || patience == Patience::Waits) {
            entry.trace = m_trace;
            entry.threads.assign(threads.begin(), threads.end());
            build(heading, entry, patience);
        }
    }
    if (patience == Patience::Waits) {
        QFuture<void> building = entry.building;
        lock.unlock();
        building.waitForFinished();
        lock.lock();
    }
    const Index index = entry.index;
    lock.unlock();
    return index ? index->loads(edges) : std::vector<analysis::ThreadLoad>();
}

} // namespace stallview::ui
