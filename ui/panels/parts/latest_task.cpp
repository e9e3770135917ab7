#include "ui/panels/parts/latest_task.h"

#include "core/model/out_of_memory.h"

#include <utility>

namespace stallview::ui {

void LatestTask::Context::post(std::function<void()> action) const
{
    QMetaObject::invokeMethod(
        &m_task,
        [action = std::move(action), stop = m_stop] {
            if (!stop.stop_requested())
                action();
        },
        Qt::QueuedConnection);
}

LatestTask::~LatestTask()
{
    stopAndWait();
}

void LatestTask::stopAndWait()
{
    stop();
    m_threads.waitForDone();
}

void LatestTask::start(std::function<std::function<void()>(const Context&)> job)
{
    stop();
    m_isRunning = true;
    m_threads.start([this, job = std::move(job), context = Context(*this, m_stop.get_token())] {
        if (context.stop().stop_requested())
            return;
        std::function<void()> last;
        const std::optional<Error> jobError = catchOutOfMemory([&] { last = job(context); });
        context.post([this, jobError, last = std::move(last)] {
            m_isRunning = false;
            if (const std::optional<Error> error = jobError ? jobError : catchOutOfMemory(last))
                emit failed(*error);
        });
    });
}

void LatestTask::stop()
{
    std::exchange(m_stop, {}).request_stop();
    m_isRunning = false;
}

} // namespace stallview::ui
