#pragma once

#include <QThread>

#include <atomic>
#include <future>
#include <vector>

namespace stallview::analysis {

/// Calls `work(index)` for each index below the count, on all cores, and waits. An exception comes out here.
template <class Work>
void forEachInParallel(std::size_t count, Work work)
{
    std::atomic<std::size_t> next = 0;
    const auto drain = [&] {
        for (std::size_t i = next++; i < count; i = next++)
            work(i);
    };
    std::vector<std::future<void>> others;
    for (std::size_t i = 1; i < std::min(count, static_cast<std::size_t>(QThread::idealThreadCount())); ++i)
        others.push_back(std::async(std::launch::async | std::launch::deferred, drain));
    drain();
    for (std::future<void>& other : others)
        other.get();
}

} // namespace stallview::analysis
