#include "core/source/missing_events.h"

namespace stallview::source {

void adviseOnMissingEvents(Trace& trace, HostId host)
{
    const QString where = trace.hosts.size() > 1 ? trace.hosts.value(valueOf(host)) + ": " : QString();
    const auto advise = [&](bool isRecorded, const QString& cost, const QString& arguments) {
        if (!isRecorded)
            trace.diagnostics.push_back(
                {Diagnostic::Kind::NotRecorded, where + cost, "lttng enable-event --kernel " + arguments});
    };
    const Recorded has = trace.recordedOn(host);
    advise(has.switches, "No sched_switch events: which thread ran where is unknown.", "sched_switch");
    // The rest is for those who record the kernel.
    if (!trace.hasKernelTrace())
        return;
    advise(has.wakeups, "No wake-up events: blocked time includes waiting for a CPU, and there is no critical path.",
           "sched_waking,sched_wakeup,sched_wakeup_new");
    advise(has.wakers || !has.wakeups, "No sched_waking events: some wake-ups cannot be traced to their waker.",
           "sched_waking");
    advise(has.migrations || !has.switches, "No sched_migrate_task events: which CPU a thread waited for is in doubt.",
           "sched_migrate_task");
    advise(has.syscalls, "No system call events: time in system calls counts as running.", "--syscall --all");
    advise(has.irqs, "No IRQ events: an interrupt's time and wake-ups count for the thread that it landed on.",
           "'irq_handler_*,x86_irq_vectors_*,timer_hrtimer_expire_*'");
    advise(has.softirqs, "No softirq events: a softirq's time and wake-ups count for the thread that it landed on.",
           "'irq_softirq_*'");
    advise(has.statedump, "No statedump: threads are unknown until they first run, and have no process.",
           "'lttng_statedump_*'");
}

} // namespace stallview::source
