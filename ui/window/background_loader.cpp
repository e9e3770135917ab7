#include "ui/window/background_loader.h"

#include "core/load/warm_up.h"

#include <mutex>
#include <utility>

#include <sys/resource.h>

namespace stallview {
namespace {

/// Holds only the newest snapshot, so that a busy window skips some instead of falling behind.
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

BackgroundLoader::~BackgroundLoader()
{
    cancel();
}

void BackgroundLoader::cancel()
{
    m_thread = {};
    m_isLoading = false;
}

void BackgroundLoader::start(const LoadRequest& request)
{
    cancel();
    m_isLoading = true;
    m_thread = std::jthread([this, request](const std::stop_token& stop) {
        // On Linux this is for one thread and what it starts, so the window stays ahead of the decoders.
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
        const auto post = [this, &stop](const std::function<void()>& deliver) {
            const auto unlessStopped = [stop, deliver] {
                if (!stop.stop_requested())
                    deliver();
            };
            QMetaObject::invokeMethod(this, unlessStopped, Qt::QueuedConnection);
        };
        const auto newest = std::make_shared<NewestSnapshot>();
        const auto deliverNewest = [this, newest] {
            if (const TracePtr trace = newest->exchange(nullptr))
                emit snapshotRead(trace);
        };
        const LoadObserver observer{
            .progress = [&](double done) { post([this, done] { emit progressed(done); }); },
            .snapshot =
                [&](TracePtr trace) {
                    newest->exchange(std::move(trace));
                    post(deliverNewest);
                },
        };
        const Result<TracePtr> result = loadTrace(request, observer, stop);
        newest->exchange(nullptr);
        post([this, result] {
            m_isLoading = false;
            if (result)
                emit loaded(*result);
            else
                emit failed(result.error());
        });
        if (result)
            warmUp(**result, stop);
    });
}

} // namespace stallview
