#include "core/record/lttng_commands.h"

namespace stallview::record {
namespace {

/// One command a group. LTTng accepts a name that the kernel lacks, so x86's can be asked for anywhere.
constexpr const char* tracepointGroups[] = {
    "sched_waking,sched_wakeup,sched_wakeup_new,sched_migrate_task",
    "sched_process_fork,sched_process_exec,sched_process_exit,sched_process_free",
    "irq_handler_*,irq_softirq_*,x86_irq_vectors_*_entry,x86_irq_vectors_*_exit",
    "timer_hrtimer_expire_exit",
    "block_bio_queue,block_rq_insert,block_rq_issue,block_rq_requeue,block_rq_complete",
    "net_dev_queue,net_if_receive_skb",
    ("mm_vmscan_direct_reclaim_begin,mm_vmscan_direct_reclaim_end,"
     "mm_vmscan_memcg_reclaim_begin,mm_vmscan_memcg_reclaim_end"),
    "compaction_isolate_migratepages,compaction_migratepages",
    "power_cpu_frequency",
};

constexpr const char* statedumpGroups[] = {
    "lttng_statedump_start,lttng_statedump_end,lttng_statedump_process_state,lttng_statedump_process_pid_ns",
    "lttng_statedump_file_descriptor,lttng_statedump_interrupt,lttng_statedump_block_device",
};

/// With stacks, these give the off-CPU and the CPU samples.
constexpr const char* sampledEvents = "sched_switch,timer_hrtimer_expire_entry";

QStringList bufferOptions(int mebibytes, const TraceOptions& options)
{
    if (!options.keep)
        return {"--subbuf-size=2M", QStringLiteral("--num-subbuf=%1").arg(mebibytes / 2)};
    // A snapshot is trimmed by whole sub-buffers, and the timer keeps those of a quiet CPU from spanning minutes.
    constexpr int subBuffers = 32;
    const Duration longest = std::max<Duration>(*options.keep / 4, 250ms);
    return {QStringLiteral("--subbuf-size=%1k").arg(mebibytes * 1024 / subBuffers),
            QStringLiteral("--num-subbuf=%1").arg(subBuffers), QStringLiteral("--switch-timer=%1").arg(longest / 1us)};
}

/// Writes the commands of one domain.
struct LttngDomainSetUp {
    QStringList domain;
    const TraceOptions& options;
    QList<QStringList> commands;

    void addChannel(const QString& channel, int mebibytes)
    {
        commands << QStringList("enable-channel") + domain + bufferOptions(mebibytes, options) + QStringList(channel);
    }

    void add(const QString& verb, const QString& channel, const QStringList& arguments)
    {
        commands << QStringList(verb) + domain + QStringList("--channel=" + channel) + arguments;
    }
};

QList<QStringList> kernelSetUp(const QString& session, const TraceOptions& options)
{
    LttngDomainSetUp setUp{{"--kernel", "--session=" + session}, options, {}};
    setUp.addChannel(mainChannel, options.bufferMiB());
    if (options.stacks) {
        setUp.addChannel("stacks", options.bufferMiB());
        setUp.add("add-context", "stacks", {"--type=callstack-kernel", "--type=callstack-user"});
    }
    setUp.add("enable-event", options.stacks ? "stacks" : mainChannel, {sampledEvents});
    for (const char* group : tracepointGroups)
        setUp.add("enable-event", mainChannel, {group});
    // A flight recorder repeats the statedump, which must not push the stall out of the buffers.
    if (options.keep)
        setUp.addChannel("names", TraceOptions::leastBufferMiB);
    for (const char* group : statedumpGroups)
        setUp.add("enable-event", options.keep ? "names" : mainChannel, {group});
    if (options.pages) {
        setUp.add("enable-event", mainChannel, {"x86_exceptions_page_fault_user,x86_exceptions_page_fault_kernel"});
        setUp.add("enable-event", mainChannel, {"kmem_mm_page_alloc,kmem_mm_page_free"});
    }
    setUp.add("enable-event", mainChannel, {"--syscall", "--all"});
    return setUp.commands;
}

QList<QStringList> userSpaceSetUp(const QString& session, const TraceOptions& options)
{
    LttngDomainSetUp setUp{{"--userspace", "--session=" + session}, options, {}};
    setUp.addChannel("programs", std::max(options.bufferMiB() / 4, TraceOptions::leastBufferMiB));
    setUp.add("enable-event", "programs", {"--all"});
    setUp.add("add-context", "programs", {"--type=vpid", "--type=vtid", "--type=procname", "--type=ip"});
    // Last, as LTTng before 2.12 lacks it.
    setUp.add("add-context", "programs", {"--type=pid_ns"});
    return setUp.commands;
}

} // namespace

LttngCommands lttngCommands(const QString& session, const QString& folder, const TraceOptions& options,
                            LttngDomains domains)
{
    LttngCommands commands{.create = {"create", session, "--output=" + folder},
                           .start = {"start", session},
                           .destroy = {"destroy", session}};
    if (options.keep)
        commands.create << "--snapshot";
    if (domains != LttngDomains::UserSpace)
        commands.kernel = kernelSetUp(session, options);
    if (domains != LttngDomains::Kernel)
        commands.userSpace = userSpaceSetUp(session, options);
    return commands;
}

} // namespace stallview::record
