#include "core/analysis/kernel_facts.h"

#include <algorithm>

namespace stallview::analysis {
namespace {

bool hasEventEndingIn(const Trace& trace, QLatin1String end)
{
    return std::ranges::any_of(trace.eventCounts, [&](const EventCount& type) { return type.name.endsWith(end); });
}

} // namespace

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

bool areOfOneProcess(const Trace& trace, ThreadId one, ThreadId other)
{
    if (!isThread(one) || !isThread(other))
        return false;
    const Thread& first = trace.thread(one);
    const Thread& second = trace.thread(other);
    return one == other || (first.pid != Tid::Unknown && first.pid == second.pid && first.host == second.host);
}

bool seesTimers(const Trace& trace)
{
    return hasEventEndingIn(trace, QLatin1String("hrtimer_expire_entry")) ||
           hasEventEndingIn(trace, QLatin1String("local_timer_entry"));
}

} // namespace stallview::analysis
