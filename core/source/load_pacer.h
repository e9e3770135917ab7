#pragma once

#include "core/model/trace.h"

#include <functional>

namespace stallview::source {

/// Decides when a load next tells of its progress, and when it next takes a snapshot.
class LoadPacer {
public:
    /// The least time between snapshots.
    explicit LoadPacer(Duration interval) : m_interval(interval) {}

    /// Call it often. Each listener may be empty.
    template <class Progress, class Snapshot>
    void tell(const std::function<void(double)>& onProgress, Progress progress,
              const std::function<void(Trace)>& onSnapshot, Snapshot snapshot)
    {
        const auto now = std::chrono::steady_clock::now();
        if (onProgress && now >= m_nextProgress) {
            onProgress(progress());
            m_nextProgress = now + 50ms;
        }
        if (onSnapshot && now >= m_nextSnapshot) {
            onSnapshot(snapshot());
            // With very many threads a snapshot is dear: keep them to a twentieth of the time.
            const Duration cost = std::chrono::steady_clock::now() - now;
            m_nextSnapshot = now + (m_interval == 0ns ? 0ns : std::max(m_interval, 20 * cost));
        }
    }

private:
    Duration m_interval;
    std::chrono::steady_clock::time_point m_nextProgress;
    std::chrono::steady_clock::time_point m_nextSnapshot = std::chrono::steady_clock::now() + m_interval / 2;
};

} // namespace stallview::source
