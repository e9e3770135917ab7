#include "core/record/perf_commands.h"

namespace stallview::record {
namespace {

/// The tracepoints of one subsystem.
struct PerfEventGroup {
    const char* system;
    const char* names;
};

constexpr PerfEventGroup usualPerfEvents[] = {
    {"sched", "sched_waking sched_wakeup sched_wakeup_new sched_migrate_task"},
    {"sched", "sched_process_fork sched_process_exec sched_process_exit sched_process_free"},
    {"irq", "irq_handler_entry irq_handler_exit softirq_raise softirq_entry softirq_exit"},
    // By name, since the kernel lets nobody sample irq_work_exit.
    {"irq_vectors", "local_timer_entry local_timer_exit reschedule_entry reschedule_exit"},
    {"irq_vectors", "call_function_entry call_function_exit call_function_single_entry call_function_single_exit"},
    {"ipi", "ipi_entry ipi_exit"},
    {"timer", "hrtimer_expire_entry hrtimer_expire_exit"},
    {"block", "block_bio_queue block_rq_insert block_rq_issue block_rq_requeue block_rq_complete"},
    {"net", "net_dev_queue netif_receive_skb"},
    {"vmscan", "mm_vmscan_direct_reclaim_begin mm_vmscan_direct_reclaim_end"},
    {"vmscan", "mm_vmscan_memcg_reclaim_begin mm_vmscan_memcg_reclaim_end"},
    {"compaction", "mm_compaction_isolate_migratepages mm_compaction_migratepages"},
    {"power", "cpu_frequency"},
};
constexpr PerfEventGroup perfCallEvents{"raw_syscalls", "sys_enter sys_exit"};
constexpr PerfEventGroup perfPageEvents[] = {{"exceptions", "page_fault_user page_fault_kernel"},
                                             {"kmem", "mm_page_alloc mm_page_free"}};

} // namespace

QStringList perfArguments(const QString& file, const TraceOptions& options, const QStringList& available)
{
    // With a named clock, perf notes the time of day beside it. Its cache of binaries would be left in the home.
    QStringList arguments{"record",
                          "--all-cpus",
                          "--clockid=CLOCK_MONOTONIC",
                          QStringLiteral("--mmap-pages=%1M").arg(options.bufferMiB()),
                          "--no-bpf-event",
                          "--no-buildid-cache",
                          "--output=" + file};
    if (options.keep)
        arguments << "--overwrite"
                  << "--switch-output=signal"
                  << "--tail-synthesize";
    // Finding the build ids takes a second reading of the whole file.
    if (options.keep || !options.stacks)
        arguments << "--no-buildid";
    if (options.stacks)
        arguments << "--event=sched:sched_switch/call-graph=fp/"
                  << "--event=cpu-clock/freq=99,call-graph=fp/";
    else
        arguments << "--event=sched:sched_switch";

    const auto add = [&](const PerfEventGroup& group, const QStringList& modifiers) {
        QStringList events;
        for (const QString& name : QString(group.names).split(' ')) {
            if (const QString event = group.system + (':' + name); available.isEmpty() || available.contains(event))
                events << event;
        }
        // A modifier applies to the last event only.
        for (const QString& each : modifiers.isEmpty() && !events.isEmpty() ? QStringList(events.join(',')) : events)
            arguments << "--event=" + each << modifiers;
    };
    for (const PerfEventGroup& group : usualPerfEvents)
        add(group, {});
    // Each of perf's own writes would otherwise make events for it to write, without end.
    const QStringList notPerfsOwn("--exclude-perf");
    add(perfCallEvents, notPerfsOwn);
    if (options.pages) {
        for (const PerfEventGroup& group : perfPageEvents)
            add(group, notPerfsOwn);
    }
    return arguments;
}

} // namespace stallview::record
