#include "core/kernel/state_provider.h"

#include "core/kernel/event_names.h"

namespace stallview::kernel {
namespace {

/// The bit of an IRQ handler's result that asks for its thread: IRQ_WAKE_THREAD.
constexpr int irqWakeThread = 2;

/// Whether the event says something only together with all that came before on its CPU.
bool needsWholeStream(EventKind kind)
{
    using enum EventKind;
    constexpr std::array kinds{SyscallEntry, SyscallExit, IrqEntry,  IrqExit,  SoftirqRaise,  SoftirqEntry,
                               SoftirqExit,  TimerEntry,  TimerExit, DiskDone, PacketReceived};
    return std::ranges::find(kinds, kind) != kinds.end();
}

} // namespace

StateProvider::StateProvider(LiveTrace& trace, HostId id, const HostSetup& host)
    : m_trace(trace), m_id(id), m_host(host), m_prevStates(host),
      m_returnedToUser(trace.words.label({.state = State::Running, .edge = Edge::Return})),
      m_localTimerName(trace.words.name("local_timer")), m_unknownCallName(trace.words.name("unknown"))
{

    for (unsigned vector = 0; vector < m_softirqNames.size(); ++vector)
        m_softirqNames[vector] = trace.words.name(softirqName(vector).toStdString());
}

PreparedType StateProvider::prepare(const EventType& type)
{
    m_declared.set(indexOf(type.kind));
    return {type.kind,
            type.fileEffect,
            type.isNumberedSyscall,
            type.maySend,
            maybeSigreturn(type.subject),
            type.isNumberedSyscall && type.tracepoints == Tracepoints::Lttng,
            type.hasFileTable,
            m_trace.words.name(type.subject)};
}

void StateProvider::start()
{
    m_now = m_trace.begin;
    m_anomalies.wasFiltered = m_isFiltered = m_host.isFiltered && declares(EventKind::Switch);
    // A few holes in the numbering are missing files. Many are CPUs that the machine does not use.
    const bool fillHoles = !m_host.cpus.empty() && std::size_t(m_host.cpus.back()) < 2 * m_host.cpus.size();
    for (int number = 0; !m_host.cpus.empty() && number <= m_host.cpus.back(); ++number) {
        if (std::ranges::binary_search(m_host.cpus, number))
            addCpu(number);
        else if (fillHoles)
            cpuNumbered(number);
    }
}

void StateProvider::handle(const Event& event, PreparedType& type, const char* text)
{
    if (type.kind == EventKind::Other && !m_host.cpus.empty())
        return;
    if (!m_overlaps.empty()) [[unlikely]]
        endOverlaps(event.time, event.cpu);
    // User space is recorded apart, and may go on where the kernel's trace has stopped.
    if (type.kind != EventKind::User)
        m_now = event.time;
    LiveCpu* const known = knownCpu(event.cpu);
    LiveCpu* const found = known ? known : cpuNumbered(event.cpu);
    if (!found) {
        m_anomalies.eventsWithoutCpu += bearsOnStates(type.kind) ? 1 : 0;
        return;
    }
    LiveCpu& cpu = *found;
    const bool isInGap = m_now < cpu.gapUntil;
    if (isInGap && needsWholeStream(type.kind))
        return;

    switch (type.kind) {
    case EventKind::SyscallEntry:
        return onSyscallEntry(cpu, event.as<SyscallEntry>(), type, text);
    case EventKind::SyscallExit:
        return onSyscallExit(cpu, event.as<SyscallExit>(), type);
    case EventKind::Switch:
        return isInGap ? onSwitchInGap(event.as<Switch>(), text) : onSwitch(cpu, event.as<Switch>(), text);
    case EventKind::Waking:
    case EventKind::Wakeup:
    case EventKind::WakeupNew:
        return onWake(cpu, event.as<Wakeup>(), type.kind, text);
    case EventKind::Migrate:
        return onMigrate(event.as<Migrate>(), text);
    case EventKind::IrqEntry:
        return onIrqEntry(cpu, event.as<IrqEntry>(), type, text);
    case EventKind::IrqExit: {
        const int result = event.as<IrqExit>().result;
        return leaveInterrupt(cpu, State::Irq, result == Event::absent || (result & irqWakeThread) != 0);
    }
    case EventKind::SoftirqRaise:
    case EventKind::SoftirqEntry:
        return onSoftirq(cpu, event.as<Softirq>(), type.kind);
    case EventKind::SoftirqExit:
        return leaveInterrupt(cpu, State::Softirq, false);
    case EventKind::TimerEntry:
    case EventKind::TimerExit:
        cpu.isInTimer = type.kind == EventKind::TimerEntry;
        cpu.timerDue.reset();
        return;
    case EventKind::DiskDone:
    case EventKind::PacketReceived:
        return noteDevice(cpu, type.kind == EventKind::DiskDone ? Waker::Disk : Waker::Network);
    case EventKind::Fork:
        return onFork(cpu, event.as<Fork>(), text);
    case EventKind::Exec:
        return onExec(cpu, event.as<Exec>());
    case EventKind::Exit:
        if (LiveThread* thread = livingThread(event.as<ThreadEnd>().tid, text))
            thread->isExiting = true;
        return;
    case EventKind::Free:
        return onFree(event.as<ThreadEnd>());
    case EventKind::DumpThread:
        return onDumpThread(event.as<DumpThread>(), type, text);
    case EventKind::DumpPidNs: {
        // The innermost namespace comes first.
        const auto dump = event.as<DumpPidNs>();
        if (LiveThread* thread = findThread(dump.tid))
            setNamespaceTid(*thread, dump.level > 0 ? dump.namespaceTid : Event::absent);
        return;
    }
    case EventKind::DumpFile:
        return m_files.dumpFile(event.as<DumpFile>(), text);
    case EventKind::User:
    case EventKind::Other:
        return;
    }
}

LiveCpu* StateProvider::cpuNumbered(int number)
{
    if (number < 0 || number >= maxCpus)
        return nullptr;
    if (LiveCpu* const known = knownCpu(number))
        return known;
    if (m_trace.cpus.size() + number >= indexOf(CpuId::Unknown))
        return nullptr;
    if (m_host.cpus.empty()) {
        while (m_cpuByNumber.size() <= std::size_t(number))
            addCpu(int(m_cpuByNumber.size()));
    } else {
        addCpu(number);
        m_anomalies.cpusWithoutStream.push_back(number);
        openGap(number, {m_now, Time::max()});
        m_cpuByNumber[number]->gaps.front().begin = m_trace.begin;
    }
    return m_cpuByNumber[number];
}

LiveCpu& StateProvider::addCpu(int number)
{
    m_trace.cpus.push_back({static_cast<CpuId>(m_trace.cpus.size()), number, m_id, TrackBuilder(m_trace.begin)});
    m_cpuByNumber.resize(std::max<std::size_t>(m_cpuByNumber.size(), number + 1));
    return *(m_cpuByNumber[number] = &m_trace.cpus.back());
}

LiveThread* StateProvider::findThread(int tid)
{
    const auto found = m_threadByTid.find(tid);
    return found == m_threadByTid.end() ? nullptr : found->second;
}

/// Creates it at its first mention. Null for the idle task, and for a thread that is known to be dead.
LiveThread* StateProvider::livingThread(int tid, const char* name)
{
    if (tid <= 0)
        return nullptr;
    LiveThread* thread = findThread(tid);
    if (!thread)
        thread = adoptThread(tid, name);
    if (!thread)
        thread = &addThread(tid, m_trace.begin);
    if (thread->diedAt)
        return nullptr;
    rename(*thread, name);
    return thread;
}

LiveThread& StateProvider::addThread(int tid, Time begin)
{
    m_trace.threads.push_back(
        {static_cast<ThreadId>(m_trace.threads.size()), static_cast<Tid>(tid), m_id, TrackBuilder(begin)});
    LiveThread& thread = *(m_threadByTid[tid] = &m_trace.threads.back());
    thread.hasStates = declares(EventKind::Switch);
    if (const auto kept = m_identities.extract(tid))
        identify({tid, kept.mapped().pid, kept.mapped().name, kept.mapped().namespaceTid, kept.mapped().parent});
    return thread;
}

void StateProvider::rename(LiveThread& thread, const char* name)
{
    if (*name != '\0' && thread.rawName != name) {
        thread.rawName = name;
        thread.name = QString::fromUtf8(name);
        thread.service = serviceOf(name);
    }
}

void StateProvider::show(LiveCpu& cpu, Label label)
{
    cpu.states.change(m_now, label, m_trace.store);
    if (cpu.current)
        cpu.current->states.change(m_now, label, m_trace.store);
}

void StateProvider::refresh(LiveCpu& cpu, Edge edge)
{
    Activity activity = cpu.withoutThread;
    if (!cpu.interrupts.empty())
        activity = {.state = cpu.interrupts.back().state, .name = cpu.interrupts.back().name};
    else if (cpu.current)
        activity = {.state = cpu.current->syscall.name == NameId::None ? State::Running : State::Syscall,
                    .name = cpu.current->syscall.name};
    activity.edge = edge;
    show(cpu, m_trace.words.label(activity));
}

void StateProvider::startTurn(LiveCpu& cpu, LiveThread* thread, State withoutThread, Time time)
{
    const bool wasKnown = cpu.isTurnKnown();
    if (cpu.current)
        cpu.current->isCurrent = false;
    cpu.current = thread;
    cpu.withoutThread = {withoutThread};
    cpu.turnSince = time;
    if (thread) {
        thread->isCurrent = true;
        thread->cpu = &cpu;
        cpu.turns.append({time, thread->id, thread->tid}, m_trace.store);
    } else if (cpu.isIdle()) {
        cpu.turns.append({time, ThreadId::Idle, Tid::Idle}, m_trace.store);
    } else if (wasKnown) {
        cpu.turns.append({time}, m_trace.store);
    }
}

void StateProvider::joinQueue(LiveThread& thread, LiveCpu* cpu)
{
    if (cpu && cpu == thread.cpu && thread.queueGeneration == cpu->queueGeneration)
        return;
    leaveQueue(thread);
    thread.cpu = cpu;
    if (cpu && m_now >= cpu->gapUntil && !missesSwitches()) {
        thread.queueGeneration = cpu->queueGeneration;
        ++cpu->queue.waitingThreads;
        recordQueue(*cpu);
    }
}

void StateProvider::leaveQueue(LiveThread& thread)
{
    if (thread.cpu && std::exchange(thread.queueGeneration, 0) == thread.cpu->queueGeneration) {
        --thread.cpu->queue.waitingThreads;
        recordQueue(*thread.cpu);
    }
}

void StateProvider::recordQueue(LiveCpu& cpu)
{
    cpu.queueHistory.append({m_now, cpu.queue.waitingThreads, cpu.queue.raisedSoftirqs}, m_trace.store);
}

Label StateProvider::offCpuLabel(const LiveThread& thread, State state, Reason reason)
{
    return state == State::Unknown ? Label() : m_trace.words.label({state, reason, Edge::None, thread.syscall.name});
}

} // namespace stallview::kernel
