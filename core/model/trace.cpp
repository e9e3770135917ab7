#include "core/model/trace.h"

#include <functional>

namespace stallview {
namespace {

template <class Combine>
Recorded combined(const std::vector<Recorded>& hosts, Combine combine)
{
    static constexpr std::array flags{&Recorded::switches,  &Recorded::wakeups,   &Recorded::wakers,
                                      &Recorded::syscalls,  &Recorded::irqs,      &Recorded::softirqs,
                                      &Recorded::statedump, &Recorded::migrations};
    std::optional<Recorded> all;
    for (const Recorded& host : hosts) {
        if (host == Recorded())
            continue;
        all = all.value_or(host);
        for (const auto flag : flags)
            (*all).*flag = combine((*all).*flag, host.*flag);
    }
    return all.value_or(Recorded());
}

} // namespace

bool Recorded::shows(State state) const
{
    switch (state) {
    case State::Unknown:
        return true;
    case State::Syscall:
        return syscalls && switches;
    case State::Irq:
        return irqs;
    case State::Softirq:
        return softirqs;
    default:
        return switches;
    }
}

const SchedMark* Thread::markAt(SchedMark::Kind kind, Time time, std::optional<std::size_t> from) const
{
    for (std::size_t i = from ? *from : marks.firstFrom(time); i < marks.size() && marks[i].time <= time; ++i) {
        if (marks[i].time == time && marks[i].kind == kind)
            return &marks[i];
    }
    return nullptr;
}

const SchedMark* Thread::lastMark(SchedMark::Kind kind, Time until, Time after) const
{
    for (std::size_t i = marks.firstFrom(until + 1ns); i-- > 0 && marks[i].time > after;) {
        if (marks[i].kind == kind)
            return &marks[i];
    }
    return nullptr;
}

ThreadId Cpu::threadAt(Time time) const
{
    const CpuTurn* turn = turns.latestAt(time);
    return turn ? turn->thread : ThreadId::Unknown;
}

Recorded Trace::recordedOn(HostId host) const
{
    return indexOf(host) < recordedByHost.size() ? recordedByHost[indexOf(host)] : Recorded();
}

Recorded Trace::recordedAnywhere() const
{
    return combined(recordedByHost, std::logical_or());
}

Recorded Trace::recordedEverywhere() const
{
    return combined(recordedByHost, std::logical_and());
}

QString Trace::detail(Label label) const
{
    const Activity what = activity(label);
    QString reason = reasonName(what.reason);
    if (what.name == NameId::None)
        return reason;
    if (!isOnCpu(what.state))
        return (reason + " in " + name(what.name)).trimmed();
    return name(what.name);
}

QString Trace::cpuName(CpuId id) const
{
    const QString plain = QStringLiteral("CPU %1").arg(cpu(id).number);
    return hosts.size() > 1 ? hosts.value(valueOf(cpu(id).host)) + ' ' + plain : plain;
}

QString Trace::threadName(ThreadId id) const
{
    if (!isThread(id))
        return id == ThreadId::Idle ? "idle" : "unknown";
    const Thread& named = thread(id);
    return named.tid == Tid::Unknown ? named.name : named.name + QStringLiteral(" (%1)").arg(valueOf(named.tid));
}

QString Trace::wakerName(const SchedMark& wake) const
{
    switch (wake.waker) {
    case Waker::Thread:
        return threadName(wake.wakerThread());
    case Waker::Timer:
        return "timer";
    case Waker::Disk:
        return "disk";
    case Waker::Network:
        return "network";
    case Waker::Interrupt:
        return wake.name() == NameId::None ? "interrupt" : name(wake.name());
    case Waker::Unknown:
        break;
    }
    return "unknown";
}

std::vector<ThreadId> Trace::threadsWithTid(Tid tid) const
{
    std::vector<ThreadId> found;
    for (std::size_t i = 0; i < threads.size(); ++i) {
        if (threads[i].tid == tid)
            found.push_back(static_cast<ThreadId>(i));
    }
    return found;
}

QString softirqName(unsigned vector)
{
    static const QStringList names{"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                   "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};
    return names.value(vector, QStringLiteral("vector %1").arg(vector));
}

} // namespace stallview
