#include "core/analysis/why_advice.h"

#include "core/model/recordable.h"

namespace stallview::analysis {
namespace {

QString whatToRecord(Tracer tracer, Unseen unseen)
{
    const auto names = [tracer](const Recordables& events) { return eventNames(tracer, events); };
    switch (unseen) {
    case Unseen::Scheduling:
        return "Record a kernel trace with " + names({Recordable::Switches, Recordable::Wakers}) + " beside it.";
    case Unseen::Events:
        return "Events are lost or missing here. Record all processes for the whole time, with larger buffers.";
    case Unseen::Wakeups:
        return "Record " + names({Recordable::Wakers}) + ", which tells sleeping from waiting for a CPU.";
    case Unseen::Migrations:
        return "Record " + names({Recordable::Migrations}) + '.';
    case Unseen::Waker:
        return "Record system calls, " + names({Recordable::Wakers, Recordable::Irqs, Recordable::Softirqs}) +
               ", which tell what ends a wait.";
    case Unseen::Device:
        return "Record system calls, kernel call stacks, " + names({Recordable::DiskRequests, Recordable::Packets}) +
               ", which tell what it waited for.";
    case Unseen::End:
        return "Record until the wait is over: only its end tells what it was for.";
    case Unseen::IdleExit:
        return "Look at the CPU's idle states (" + names({Recordable::IdleStates}) +
               ") or, in a virtual machine, at the load on its host.";
    case Unseen::Nothing:
        break;
    }
    return {};
}

QString adviceOnDisk(const Trace& trace, const ChainLink& link)
{
    if (isThread(link.culprit.thread))
        return "Limit the I/O of " + link.culprit.name + " (io.max, ionice), or move one of the two to another disk.";
    if (isThread(link.thread) && !trace.io.recordedOn(trace.thread(link.thread).host).askers)
        return "Record " + eventNames(trace.tracer, {Recordable::DiskRequests}) +
               ", which tell who else used the disk.";
    return "Write or sync less on this path, or use a faster disk.";
}

} // namespace

QString adviceOn(const Trace& trace, std::span<const ChainLink> chain)
{
    const auto has = [&](Cause cause) { return std::ranges::count(chain, cause, &ChainLink::cause) > 0; };
    if (chain.empty())
        return {};
    if (has(Cause::PriorityInversion))
        return "Use a mutex that inherits priority (PTHREAD_PRIO_INHERIT).";
    const ChainLink& root = chain.back();
    const bool isUnderLock = chain.size() > 1 && chain[chain.size() - 2].cause == Cause::Lock;
    const bool isSlowByChoice = root.cause == Cause::Sleep || root.cause == Cause::OwnWork ||
                                root.cause == Cause::Network ||
                                (root.cause == Cause::Disk && !isThread(root.culprit.thread));
    if (isUnderLock && isSlowByChoice)
        return "Have " + chain[chain.size() - 2].culprit.name + " hold the lock for less time.";
    switch (root.cause) {
    case Cause::OwnWork:
        return root.culprit.name.isEmpty() ? "Record CPU samples or function calls to see where the time goes."
                                           : QString();
    case Cause::CpuContention:
        return root.culprit.name.isEmpty() ? QString()
                                           : "Move " + root.culprit.name + " to other CPUs, or lower its priority.";
    case Cause::Throttled:
        return "Check nr_throttled in the control group's cpu.stat, and raise its cpu.max.";
    case Cause::Interrupts:
        return "Move the interrupt to another CPU (/proc/irq/N/smp_affinity).";
    case Cause::Disk:
        return adviceOnDisk(trace, root);
    case Cause::Memory:
        return "Give it more memory, or keep its pages in memory (mlockall, memory.min).";
    case Cause::Network:
        if (root.object == packetsInFlight)
            return "Look for lost packets and full queues between the two ends.";
        return "Trace the other end too, with LTTng and " + eventNames(Tracer::Lttng, {Recordable::Packets}) +
               " on each host.";
    case Cause::Unknown:
        return whatToRecord(trace.tracer, root.unseen);
    default:
        return {};
    }
}

} // namespace stallview::analysis
