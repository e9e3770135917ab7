#include "core/analysis/kernel_facts.h"

#include "core/analysis/processes.h"

#include <algorithm>

namespace stallview::analysis {

bool isKernelHelper(const Trace& trace, ThreadId id)
{
    static constexpr std::array prefixes{
        "kworker/", "jbd2/",      "ksoftirqd/",  "ktimers/",      "ktimersoftd/",    "irq/",       "napi/",
        "kswapd",   "kcompactd",  "xfsaild/",    "dmcrypt_write", "btrfs-transacti", "f2fs_ckpt-", "f2fs_flush-",
        "txg_sync", "migration/", "rcu_preempt", "rcu_sched",     "rcuc/",           "kthreadd",   "kjournald"};
    if (!isThread(id))
        return false;
    const Thread& thread = trace.thread(id);
    return std::ranges::any_of(prefixes,
                               [&](const char* prefix) { return thread.name.startsWith(QLatin1String(prefix)); });
}

bool isKernelThread(const Trace& trace, ThreadId thread)
{
    constexpr Tid kthreadd{2};
    return isKernelHelper(trace, thread) || trace.thread(thread).parent == kthreadd;
}

std::vector<bool> tracerThreads(const Trace& trace)
{
    const Processes processes(trace);
    std::vector<bool> areTracers(trace.threads.size());
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const QString& process = trace.thread(processes.leaderOf(static_cast<ThreadId>(i))).name;
        // LTTng-UST's threads in a program have its name and "-ust".
        areTracers[i] = process == "lttng" || process.startsWith("lttng-") || process.startsWith("ltt-") ||
                        process.startsWith("lt-lttng") || process == "perf" || process == "trace-cmd" ||
                        trace.threads[i].name.endsWith("-ust");
    }
    return areTracers;
}

bool isTracerThread(const Trace& trace, ThreadId thread)
{
    return isThread(thread) && tracerThreads(trace)[indexOf(thread)];
}

bool areOfOneProcess(const Trace& trace, ThreadId one, ThreadId other)
{
    if (!isThread(one) || !isThread(other))
        return false;
    const Thread& first = trace.thread(one);
    const Thread& second = trace.thread(other);
    return one == other || (first.pid != Tid::Unknown && first.pid == second.pid && first.host == second.host);
}

bool hasEventEndingIn(const Trace& trace, QStringView end)
{
    return std::ranges::any_of(trace.eventCounts, [&](const EventCount& type) { return type.name.endsWith(end); });
}

bool seesTimers(const Trace& trace)
{
    return hasEventEndingIn(trace, u"hrtimer_expire_entry") || hasEventEndingIn(trace, u"local_timer_entry");
}

} // namespace stallview::analysis
