#include "core/model/recordable.h"

#include "core/model/ids.h"
#include "core/model/text.h"

#include <QStringList>

#include <algorithm>
#include <array>

namespace stallview {
namespace {

struct RecordingWords {
    Recordable what;
    /// The events, with commas between them, as LTTng and as the kernel name them.
    const char* lttngEvents = "";
    const char* kernelEvents = "";
    /// The category that holds them, if atrace has one.
    const char* atraceCategory = "";
    /// By Tracer, for what is no event. Where a tracer has no entry, the first serves.
    std::array<const char*, 5> commands{""};
};

constexpr RecordingWords recordingWords[] = {
    {Recordable::Switches, "sched_switch", "sched:sched_switch", "sched"},
    {Recordable::Wakers, "sched_waking", "sched:sched_waking", "sched"},
    {Recordable::Wakeups, "sched_waking,sched_wakeup,sched_wakeup_new",
     "sched:sched_waking,sched:sched_wakeup,sched:sched_wakeup_new", "sched"},
    {Recordable::Migrations, "sched_migrate_task", "sched:sched_migrate_task"},
    {.what = Recordable::Processes,
     .commands = {"lttng enable-event --kernel 'lttng_statedump_*'", "perf record --all-cpus", "",
                  "echo 1 > /sys/kernel/tracing/options/record-tgid", ""}},
    {Recordable::Syscalls, "--syscall --all", "raw_syscalls:*"},
    {Recordable::Irqs, "irq_handler_*,x86_irq_vectors_*,timer_hrtimer_expire_*",
     "irq:irq_handler_entry,irq:irq_handler_exit,timer:hrtimer_expire_entry,timer:hrtimer_expire_exit"},
    {Recordable::Softirqs, "irq_softirq_*", "irq:softirq_raise,irq:softirq_entry,irq:softirq_exit", "irq"},
    {Recordable::Timers, "timer_hrtimer_*", "timer:hrtimer_start,timer:hrtimer_expire_entry,timer:hrtimer_expire_exit"},
    {Recordable::DiskRequests, "block_bio_queue,block_rq_*",
     "block:block_bio_queue,block:block_rq_insert,block:block_rq_issue,block:block_rq_requeue,block:block_rq_complete"},
    {Recordable::Packets, "net_dev_queue,net_if_receive_skb", "net:net_dev_queue,net:netif_receive_skb"},
    {Recordable::Faults, "x86_exceptions_page_fault_*", "exceptions:page_fault_user,exceptions:page_fault_kernel"},
    {Recordable::Pages, "kmem_mm_page_alloc,kmem_mm_page_free", "kmem:mm_page_alloc,kmem:mm_page_free"},
    {Recordable::Reclaim, "mm_vmscan_direct_reclaim_*,mm_vmscan_memcg_reclaim_*",
     "vmscan:mm_vmscan_direct_reclaim_begin,vmscan:mm_vmscan_direct_reclaim_end,"
     "vmscan:mm_vmscan_memcg_reclaim_begin,vmscan:mm_vmscan_memcg_reclaim_end"},
    {Recordable::Compaction, "compaction_isolate_migratepages,compaction_migratepages",
     "compaction:mm_compaction_isolate_migratepages,compaction:mm_compaction_migratepages"},
    {Recordable::IdleStates, "power_cpu_idle", "power:cpu_idle", "idle"},

    {.what = Recordable::AllProcesses,
     .commands = {"lttng track --kernel --pid --all", "perf record --all-cpus", "trace-cmd record, without -F or -P",
                  "echo > /sys/kernel/tracing/set_event_pid", "echo > /sys/kernel/tracing/set_event_pid"}},
    {.what = Recordable::LargerBuffers,
     .commands = {"lttng enable-channel --kernel --subbuf-size=16M --num-subbuf=8 channel0",
                  "perf record --mmap-pages=64M", "trace-cmd record -b 65536",
                  "echo 65536 > /sys/kernel/tracing/buffer_size_kb", "atrace -b 65536"}},
    {.what = Recordable::SteadyClock,
     .commands = {"", "perf record --clockid=monotonic", "trace-cmd record -C mono",
                  "echo mono > /sys/kernel/tracing/trace_clock", "echo mono > /sys/kernel/tracing/trace_clock"}},
    {.what = Recordable::BlockedStacks,
     .commands = {"lttng enable-channel --kernel stacks\n"
                  "lttng enable-event --kernel --channel stacks sched_switch\n"
                  "lttng add-context --kernel --channel stacks --type callstack-kernel --type callstack-user",
                  "perf record -a -g -e sched:sched_switch", "perf record -a -g -e sched:sched_switch",
                  "perf record -a -g -e sched:sched_switch", "perf record -a -g -e sched:sched_switch"}},
    {.what = Recordable::CpuSamples, .commands = {"perf record -a -g -e cpu-clock"}},
    {.what = Recordable::UserCallers, .commands = {"perf record --call-graph fp"}},
    {.what = Recordable::Timestamps, .commands = {"perf record --timestamp"}},

    {.what = Recordable::LargerUserBuffers,
     .commands = {"lttng enable-channel --userspace --subbuf-size=16M --num-subbuf=8 channel0"}},
    {.what = Recordable::UserEvents, .commands = {"lttng enable-event --userspace 'PROVIDER:*'"}},
    {.what = Recordable::UserThreads,
     .commands = {"lttng add-context --userspace --type=vtid --type=vpid --type=procname"}},
    {.what = Recordable::Libraries,
     .commands = {"lttng enable-event --userspace 'lttng_ust_statedump:*,lttng_ust_lib:*'"}},
    {.what = Recordable::FunctionCalls,
     .commands = {"cc -finstrument-functions ...\n"
                  "lttng enable-event --userspace 'lttng_ust_cyg_profile*'\n"
                  "LD_PRELOAD=liblttng-ust-cyg-profile.so ./program"}},
    {.what = Recordable::HeapCalls,
     .commands = {"lttng enable-event --userspace 'lttng_ust_libc:*'\n"
                  "lttng add-context --userspace --type=ip\n"
                  "LD_PRELOAD=liblttng-ust-libc-wrapper.so ./program"}},

    {.what = Recordable::FlightRecording, .commands = {"-XX:StartFlightRecording:filename=app.jfr"}},
    {.what = Recordable::JavaProfile,
     .commands = {"java -XX:StartFlightRecording:settings=profile,filename=app.jfr ..."}},
    {.what = Recordable::Compilations,
     .commands = {"-XX:StartFlightRecording:filename=app.jfr,jdk.Compilation#threshold=0ms,"
                  "jdk.CompilationFailure#enabled=true"}},
    {.what = Recordable::GcLog, .commands = {"-Xlog:gc*,safepoint:file=gc.log:time,uptime,pid,tid,level,tags"}},
    {.what = Recordable::HeapRegions, .commands = {"-Xlog:gc*,gc+region=trace:file=gc.log:time,uptime"}},
};

const RecordingWords& wordsFor(Recordable what)
{
    static_assert(std::size(recordingWords) == indexOf(Recordable::HeapRegions) + 1);
    return *std::ranges::find(recordingWords, what, &RecordingWords::what);
}

QStringList eventsOf(Tracer tracer, const Recordables& wanted)
{
    QStringList events;
    for (const Recordable what : wanted) {
        const RecordingWords& words = wordsFor(what);
        events
            << QString(tracer == Tracer::Lttng ? words.lttngEvents : words.kernelEvents).split(',', Qt::SkipEmptyParts);
    }
    events.removeDuplicates();
    return events;
}

QString safeFromGlobbing(const QString& word)
{
    return word.contains('*') ? '\'' + word + '\'' : word;
}

QStringList commandsForEvents(Tracer tracer, Recordables wanted)
{
    QStringList commands;
    if (tracer == Tracer::Lttng && wanted.removeAll(Recordable::Syscalls) > 0)
        commands << QStringLiteral("lttng enable-event --kernel ") + wordsFor(Recordable::Syscalls).lttngEvents;
    if (tracer == Tracer::Atrace) {
        QStringList categories;
        for (const Recordable what : wanted)
            categories << wordsFor(what).atraceCategory;
        wanted.removeIf([](Recordable what) { return *wordsFor(what).atraceCategory != '\0'; });
        categories.removeAll({});
        categories.removeDuplicates();
        if (!categories.isEmpty())
            commands << "atrace " + categories.join(' ');
    }
    QStringList events = eventsOf(tracer, wanted);
    if (events.isEmpty())
        return commands;
    if (tracer == Tracer::Lttng || tracer == Tracer::Perf) {
        const char* command = tracer == Tracer::Lttng ? "lttng enable-event --kernel " : "perf record -a -e ";
        return commands << command + safeFromGlobbing(events.join(','));
    }
    std::ranges::transform(events, events.begin(), safeFromGlobbing);
    return commands << (tracer == Tracer::TraceCmd ? "trace-cmd record -e " + events.join(" -e ")
                                                   : "echo " + events.join(' ') + " >> /sys/kernel/tracing/set_event");
}

} // namespace

QString eventNames(Tracer tracer, const Recordables& events)
{
    // LTTng has options for system calls, and no name.
    return listInWords(
        eventsOf(tracer, events).replaceInStrings(wordsFor(Recordable::Syscalls).lttngEvents, "all system calls"));
}

QString howToRecord(Tracer tracer, const Recordables& wanted)
{
    QStringList lines = commandsForEvents(tracer, wanted);
    for (const Recordable what : wanted) {
        const auto& commands = wordsFor(what).commands;
        lines << (commands[indexOf(tracer)] ? commands[indexOf(tracer)] : commands.front());
    }
    lines.removeAll({});
    return lines.join('\n');
}

} // namespace stallview
