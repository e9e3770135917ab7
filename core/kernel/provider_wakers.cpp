#include "core/kernel/state_provider.h"

namespace stallview::kernel {
namespace {

bool isDevice(Waker waker)
{
    return waker == Waker::Disk || waker == Waker::Network;
}

/// An interrupt wakes the thread that does the rest of its work only after its exit event.
bool handsOverTo(const Interrupt& interrupt, const LiveThread& thread)
{
    if (thread.service != Service::Irq)
        return thread.service == Service::Softirqs;
    return interrupt.number != Event::absent &&
           thread.rawName.starts_with("irq/" + std::to_string(interrupt.number) + '-');
}

void credit(SchedMark& mark, const Interrupt& interrupt, const LiveThread& woken)
{
    const bool isBySender = interrupt.source == Waker::Thread && interrupt.sender != woken.id;
    mark.waker = interrupt.source == Waker::Thread && !isBySender ? Waker::Network : interrupt.source;
    mark.argument = isBySender ? valueOf(interrupt.sender) : valueOf(interrupt.name);
}

} // namespace

Service StateProvider::serviceOf(std::string_view threadName)
{
    if (threadName.starts_with("irq/") || threadName.starts_with("napi/"))
        return Service::Irq;
    const bool servesSoftirqs = threadName.starts_with("ksoftirqd/") || threadName.starts_with("ktimers/") ||
                                threadName.starts_with("ktimersoftd/");
    return servesSoftirqs ? Service::Softirqs : Service::None;
}

Waker StateProvider::sourceOfSoftirq(int vector)
{
    using enum Waker;
    constexpr std::array sources{Interrupt, Timer, Network, Network, Disk, Disk, Interrupt, Interrupt, Timer};
    return std::size_t(vector) < sources.size() ? sources[vector] : Interrupt;
}

Wake StateProvider::attributeWake(LiveCpu& cpu, LiveThread& woken, const LiveCpu* target, EventKind kind)
{
    Wake wake{{m_now, 0, target ? target->id : CpuId::Unknown, SchedMark::Kind::Wake}};
    if (kind == EventKind::Wakeup && declares(EventKind::Waking))
        return wake;
    if (woken.service == Service::Irq)
        woken.deviceAt = m_now;
    // An uninterruptible one waits for a lock, not for work.
    if (cpu.justLeft && handsOverTo(*cpu.justLeft, woken) && !cpu.isInTimer &&
        (cpu.interrupts.empty() || cpu.interrupts.back().state == State::Softirq) &&
        m_trace.words.activity(woken.states.label()).reason != Reason::Uninterruptible) {
        credit(wake.mark, *cpu.justLeft, woken);
        return wake;
    }

    const LiveThread* const current = cpu.current;
    const bool isInIrq = !cpu.interrupts.empty() && cpu.interrupts.back().state == State::Irq;
    const bool isInServer = current && current != &woken && current->service != Service::None && !isInIrq;
    // sched_wakeup can run on the target's CPU on behalf of a waker elsewhere, which from Linux 5.8 on is usual.
    const bool mayBeForOther = kind == EventKind::Wakeup && target == &cpu && m_host.kernel >= QVersionNumber(5, 8);
    if (cpu.isInTimer) {
        wake.mark.waker = Waker::Timer;
    } else if (!cpu.interrupts.empty()) {
        credit(wake.mark, cpu.interrupts.back(), woken);
    } else if (isInServer && isDevice(current->device) && current->deviceAt >= woken.states.since()) {
        wake.mark.waker = current->device;
    } else {
        if (current && !mayBeForOther) {
            wake.mark.waker = Waker::Thread;
            wake.mark.argument = valueOf(current->id);
        }
        return wake;
    }
    // A timer outside any softirq is a hard interrupt that was not recorded.
    if (isInServer && !(cpu.isInTimer && cpu.interrupts.empty()))
        wake.relay = current->id;
    return wake;
}

/// Over loopback and between containers, the sender's own call raises NET_RX, which delivers its packets.
void StateProvider::noteRaise(LiveCpu& cpu, int vector, bool wasRaised)
{
    cpu.justLeft.reset();
    const LiveThread* const thread = cpu.current;
    if (cpu.interrupts.empty() && isDevice(sourceOfSoftirq(vector)))
        noteDevice(cpu, sourceOfSoftirq(vector));
    if (vector != netRxVector)
        return;

    ThreadId sender = ThreadId::Unknown;
    if (!cpu.interrupts.empty()) {
        sender = cpu.interrupts.back().sender;
    } else if (thread && thread->service == Service::None) {
        // An interrupt that was not recorded looks like the thread under it.
        const bool isInCall = thread->syscall.name != NameId::None || !declares(EventKind::SyscallEntry);
        if (thread->syscall.maySend || (isInCall && declares(EventKind::IrqEntry)))
            sender = thread->id;
    }
    cpu.localSender = wasRaised && cpu.localSender != sender ? ThreadId::Unknown : sender;
}

void StateProvider::noteDevice(LiveCpu& cpu, Waker device)
{
    if (!cpu.interrupts.empty()) {
        if (Interrupt& interrupt = cpu.interrupts.back(); interrupt.source != Waker::Thread)
            interrupt.source = device;
    } else if (cpu.current && cpu.current->service == Service::Irq) {
        cpu.current->device = device;
        cpu.current->deviceAt = m_now;
    }
}

} // namespace stallview::kernel
