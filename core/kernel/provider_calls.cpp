#include "core/kernel/state_provider.h"

#include "core/kernel/event_names.h"

namespace stallview::kernel {

void StateProvider::onSyscallEntry(LiveCpu& cpu, const SyscallEntry& event, PreparedType& type, const char* text)
{
    if (event.caller.tid > 0)
        followContext(cpu, event.caller);
    // Without context switches, a call's time on a CPU cannot be told from its time asleep.
    if (!declares(EventKind::Switch))
        return;
    expectThreadContext(cpu);
    OpenSyscall call{type.subject, event.descriptor, type.fileEffect, type.maySend};
    if (type.isNumberedSyscall)
        call = {m_trace.words.numberedCall(event.number)};
    // Restoring the registers wipes out the call's number, so that its exit may go unreported.
    if (type.isSigreturn || (type.mayHideSigreturn && maybeSigreturn(event.number))) [[unlikely]] {
        if (cpu.current) {
            cpu.current->syscall = {};
            cpu.current->unconfirmedSyscall = {call.name, m_now};
        } else {
            cpu.withoutThread = {State::Running};
        }
        if (cpu.states.label().state() != State::Running)
            refresh(cpu, Edge::None);
        return;
    }
    const Label label = type.entryLabel && !type.isNumberedSyscall
                            ? *type.entryLabel
                            : m_trace.words.label({State::Syscall, Reason::None, Edge::Entry, call.name});
    type.entryLabel = label;
    show(cpu, label);

    LiveThread* thread = cpu.current;
    if (!thread) {
        cpu.withoutThread = {.state = State::Syscall, .name = call.name};
        return;
    }
    thread->syscall = call;
    thread->unconfirmedSyscall.name = NameId::None;
    if (movesData(call.fileEffect) || call.fileEffect == FileEffect::Control)
        m_trace.io.enterCall(thread->id, m_now, m_files, thread->pid, call.descriptor,
                             call.fileEffect == FileEffect::Copy ? event.number : Event::absent);
    else if (call.fileEffect == FileEffect::Open)
        thread->fileToOpen = text;
    else if (call.fileEffect == FileEffect::CloseMany)
        m_files.keepStandardStreams(thread->pid);
    else if (call.fileEffect == FileEffect::Close)
        m_files.close(thread->pid, call.descriptor);
}

void StateProvider::onSyscallExit(LiveCpu& cpu, const SyscallExit& event, const PreparedType& type)
{
    if (event.caller.tid > 0)
        followContext(cpu, event.caller);
    if (!declares(EventKind::Switch))
        return;
    expectThreadContext(cpu);
    LiveThread* thread = cpu.current;
    if (!thread) {
        cpu.withoutThread = {State::Running};
        return refresh(cpu, Edge::None);
    }
    if (thread->unconfirmedSyscall.name != NameId::None) [[unlikely]]
        confirmSyscall(cpu, type);
    const OpenSyscall call = std::exchange(thread->syscall, {});
    thread->earlyWake.reset();
    if (call.name != NameId::None)
        show(cpu, m_returnedToUser);
    // Where events are missing, this may be the exit of another call.
    if (movesData(call.fileEffect) && (type.subject == call.name || type.subject == NameId::None))
        m_trace.io.leaveCall(thread->id, m_now, call.fileEffect, event.result);
    else if (call.fileEffect == FileEffect::Open)
        m_files.open(thread->pid, event.result, std::move(thread->fileToOpen));
    else if (call.fileEffect == FileEffect::Duplicate)
        m_files.open(thread->pid, event.result, std::string(m_files.file(thread->pid, call.descriptor)));
}

void StateProvider::confirmSyscall(LiveCpu& cpu, const PreparedType& exit)
{
    LiveThread& thread = *cpu.current;
    const UnconfirmedSyscall call = std::exchange(thread.unconfirmedSyscall, {});
    // A call that seccomp refuses has an exit and no entry.
    if (exit.subject != call.name && exit.subject != NameId::None && exit.subject != m_unknownCallName)
        return;
    m_childrenReportExit |= call.isInherited;
    const Time from = std::max(call.since, cpu.unconfirmedSince());
    const Edge edge = from == call.since && !call.isInherited ? Edge::Entry : Edge::None;
    const Label label = m_trace.words.label({State::Syscall, Reason::None, edge, call.name});
    cpu.states.amend(from, label, m_trace.store);
    thread.states.amend(from, label, m_trace.store);
    thread.syscall = {call.name};
}

/// Only a thread makes system calls, and never inside an interrupt.
void StateProvider::expectThreadContext(LiveCpu& cpu)
{
    if (cpu.isIdle()) [[unlikely]]
        contradict(cpu);
    cpu.isInTimer = false;
    cpu.justLeft.reset();
    if (!cpu.interrupts.empty()) [[unlikely]] {
        cpu.interrupts.clear();
        refresh(cpu, Edge::None);
    }
}

void StateProvider::onIrqEntry(LiveCpu& cpu, const IrqEntry& event, const PreparedType& type, const char* name)
{
    // An IPI has no number, and perf gives only the address of its name.
    NameId id = type.subject;
    if (id == NameId::None)
        id = m_trace.words.name(*name != '\0'                   ? std::string(name)
                                : event.number == Event::absent ? "IPI"
                                                                : "irq " + std::to_string(event.number));
    Interrupt irq{State::Irq, id, id == m_localTimerName ? Waker::Timer : Waker::Interrupt, event.number};
    irq.hasOwnName = type.subject != NameId::None || *name != '\0' || event.number == Event::absent;
    enterInterrupt(cpu, irq);
}

void StateProvider::onSoftirq(LiveCpu& cpu, const Softirq& event, EventKind kind)
{
    const bool isKnownVector = std::size_t(event.vector) < m_softirqNames.size();
    const std::uint32_t bit = isKnownVector ? 1U << unsigned(event.vector) : 0;
    const std::uint32_t before = cpu.queue.raisedSoftirqs;
    cpu.queue.raisedSoftirqs = kind == EventKind::SoftirqRaise ? before | bit : before & ~bit;
    if (cpu.queue.raisedSoftirqs != before)
        recordQueue(cpu);
    if (kind == EventKind::SoftirqRaise)
        return noteRaise(cpu, event.vector, (before & bit) != 0);

    Interrupt softirq{State::Softirq, isKnownVector ? m_softirqNames[event.vector] : NameId::None,
                      sourceOfSoftirq(event.vector)};
    if (event.vector == netRxVector && isThread(cpu.localSender)) {
        softirq.source = Waker::Thread;
        softirq.sender = std::exchange(cpu.localSender, ThreadId::Unknown);
    }
    enterInterrupt(cpu, softirq);
}

void StateProvider::enterInterrupt(LiveCpu& cpu, Interrupt interrupt)
{
    // Nothing nests inside itself, so its earlier exit is missing.
    constexpr std::size_t deepest = 8;
    const auto unclosed = std::ranges::find_if(cpu.interrupts, [&](const Interrupt& open) {
        return open.state == interrupt.state && (open.state == State::Softirq || open.name == interrupt.name);
    });
    cpu.interrupts.erase(cpu.interrupts.size() == deepest ? cpu.interrupts.begin() : unclosed, cpu.interrupts.end());
    cpu.interrupts.push_back(interrupt);
    refresh(cpu, Edge::Entry);
}

void StateProvider::leaveInterrupt(LiveCpu& cpu, State state, bool mayWakeThread)
{
    const auto open = std::find_if(cpu.interrupts.rbegin(), cpu.interrupts.rend(),
                                   [state](const Interrupt& interrupt) { return interrupt.state == state; });
    if (open == cpu.interrupts.rend())
        return;
    const bool isInnermost = open == cpu.interrupts.rbegin();
    cpu.justLeft = *open;
    if (!mayWakeThread)
        cpu.justLeft->number = Event::absent;
    cpu.interrupts.erase(open.base() - 1, cpu.interrupts.end());
    refresh(cpu, isInnermost ? Edge::Return : Edge::None);
}

} // namespace stallview::kernel
