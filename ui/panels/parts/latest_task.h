#pragma once

#include "core/model/result.h"

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <stop_token>

namespace stallview::ui {

/// Runs one job at a time off the UI thread; a newer one stops it. It has threads of its own, since a job may wait
/// for decoders for seconds on end and must not hold up the others.
class LatestTask : public QObject {
    Q_OBJECT

public:
    /// What the job uses to talk back.
    class Context {
    public:
        const std::stop_token& stop() const { return m_stop; }
        /// Has the action run on the UI thread, unless the job has been stopped by then.
        void post(std::function<void()> action) const;

    private:
        friend class LatestTask;
        Context(LatestTask& task, std::stop_token stop) : m_task(task), m_stop(std::move(stop)) {}

        LatestTask& m_task;
        std::stop_token m_stop;
    };

    ~LatestTask() override;

    /// The job returns its last action for the UI thread. Only actions may touch the task's owner.
    void start(std::function<std::function<void()>(const Context&)> job);
    void stop();
    /// Returns when every job has ended.
    void stopAndWait();
    bool isRunning() const { return m_isRunning; }

signals:
    /// The job or its last action ran out of memory.
    void failed(const stallview::Error& error);

private:
    QThreadPool m_threads;
    std::stop_source m_stop;
    bool m_isRunning = false;
};

} // namespace stallview::ui
