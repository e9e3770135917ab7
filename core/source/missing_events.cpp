#include "core/source/missing_events.h"

#include "core/model/recordable.h"

namespace stallview::source {

void adviseOnMissingEvents(Trace& trace, HostId host, bool listsThreads)
{
    const QString where = trace.hosts.size() > 1 ? trace.hosts.value(valueOf(host)) + ": " : QString();
    const auto advise = [&](bool isRecorded, const QString& cost, Recordable what) {
        if (!isRecorded)
            trace.diagnostics.push_back(
                {Diagnostic::Kind::NotRecorded, where + cost, howToRecord(trace.tracer, {what})});
    };
    const Recorded has = trace.recordedOn(host);
    advise(has.switches, "No sched_switch events: which thread ran where is unknown.", Recordable::Switches);
    // The rest is for those who record the kernel.
    if (!trace.hasKernelTrace())
        return;
    advise(has.wakeups, "No wake-up events: blocked time includes waiting for a CPU, and there is no critical path.",
           Recordable::Wakeups);
    advise(has.wakers || !has.wakeups, "No sched_waking events: some wake-ups cannot be traced to their waker.",
           Recordable::Wakers);
    advise(has.migrations || !has.switches, "No sched_migrate_task events: which CPU a thread waited for is in doubt.",
           Recordable::Migrations);
    advise(has.syscalls, "No system call events: time in system calls counts as running.", Recordable::Syscalls);
    advise(has.irqs, "No IRQ events: an interrupt's time and wake-ups count for the thread that it landed on.",
           Recordable::Irqs);
    advise(has.softirqs, "No softirq events: a softirq's time and wake-ups count for the thread that it landed on.",
           Recordable::Softirqs);
    advise(has.statedump || listsThreads,
           QString(trace.tracer == Tracer::Lttng ? "No statedump" : "No list of threads") +
               ": threads are unknown until they first run, and have no process.",
           Recordable::Processes);
}

} // namespace stallview::source
