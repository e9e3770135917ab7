#include "ui/window/load_job.h"

#include <mutex>
#include <utility>

#include <sys/resource.h>
#include <unistd.h>

namespace stallview::ui {
namespace {

class NewestSnapshot {
public:
    TracePtr exchange(TracePtr trace)
    {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_trace, std::move(trace));
    }

private:
    std::mutex m_mutex;
    TracePtr m_trace;
};

} // namespace

load::LoadRequest requestFor(const QStringList& paths, const load::LoadRequest& other)
{
    return {.paths = paths, .jobs = other.jobs, .useCache = other.useCache, .symbolFolders = other.symbolFolders};
}

void yieldToWindow()
{
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, id_t(getpid())) + 5);
}

Result<TracePtr> loadInJob(const load::LoadRequest& request, const load::LoadObserver& observer,
                           const LatestTask::Context& context)
{
    yieldToWindow();
    const auto newest = std::make_shared<NewestSnapshot>();
    const auto deliverNewest = [newest, show = observer.snapshot] {
        if (const TracePtr trace = newest->exchange(nullptr))
            show(trace);
    };
    const load::LoadObserver posting{
        .progress = [&](double done) { context.post([show = observer.progress, done] { show(done); }); },
        .snapshot =
            [&](TracePtr trace) {
                newest->exchange(std::move(trace));
                context.post(deliverNewest);
            },
    };
    Result<TracePtr> result = load::loadTrace(request, posting, context.stop());
    newest->exchange(nullptr);
    return result;
}

} // namespace stallview::ui
