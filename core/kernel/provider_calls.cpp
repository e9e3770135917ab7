#include "core/kernel/state_provider.h"

namespace stallview::kernel {
namespace {

Waker sourceOfSoftirq(int vector)
{
    using enum Waker;
    constexpr std::array sources{Interrupt, Timer, Network, Network, Disk, Disk, Interrupt, Interrupt, Timer};
    return std::size_t(vector) < sources.size() ? sources[vector] : Interrupt;
}

} // namespace

void StateProvider::onSyscallEntry(LiveCpu& cpu, const Event& event, PreparedType& type, const char* text)
{
    expectThreadContext(cpu);
    OpenSyscall call{type.subject, event.other, type.fileEffect};
    if (type.isNumberedSyscall)
        call = {m_trace.words.name("syscall " + std::to_string(event.other))};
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
    if (call.fileEffect == FileEffect::Open)
        thread->fileToOpen = text;
    else if (call.fileEffect == FileEffect::CloseMany)
        m_files.keepStandardStreams(thread->pid);
    else if (call.fileEffect == FileEffect::Close)
        m_files.close(thread->pid, call.descriptor);
}

void StateProvider::onSyscallExit(LiveCpu& cpu, const Event& event)
{
    expectThreadContext(cpu);
    LiveThread* thread = cpu.current;
    if (!thread) {
        cpu.withoutThread = {State::Running};
        return refresh(cpu, Edge::None);
    }
    const OpenSyscall call = std::exchange(thread->syscall, {});
    thread->earlyWake.reset();
    if (call.name != NameId::None)
        show(cpu, m_returnedToUser);
    if (call.fileEffect == FileEffect::Open)
        m_files.open(thread->pid, event.other, std::move(thread->fileToOpen));
    else if (call.fileEffect == FileEffect::Duplicate)
        m_files.open(thread->pid, event.other, std::string(m_files.file(thread->pid, call.descriptor)));
}

/// Only a thread makes system calls, and never inside an interrupt.
void StateProvider::expectThreadContext(LiveCpu& cpu)
{
    if (cpu.isIdle()) [[unlikely]]
        contradict(cpu);
    cpu.isInTimer = false;
    if (!cpu.interrupts.empty()) [[unlikely]] {
        cpu.interrupts.clear();
        refresh(cpu, Edge::None);
    }
}

void StateProvider::onIrqEntry(LiveCpu& cpu, const Event& event, const PreparedType& type, const char* name)
{
    NameId id = type.subject;
    if (id == NameId::None)
        id = m_trace.words.name(*name != '\0' ? std::string(name) : "irq " + std::to_string(event.other));
    enterInterrupt(cpu, {State::Irq, id, id == m_localTimerName ? Waker::Timer : Waker::Interrupt});
}

void StateProvider::onSoftirq(LiveCpu& cpu, const Event& event, EventKind kind)
{
    const bool isKnownVector = std::size_t(event.other) < m_softirqNames.size();
    const std::uint32_t bit = isKnownVector ? 1U << unsigned(event.other) : 0;
    const std::uint32_t before = cpu.queue.raisedSoftirqs;
    cpu.queue.raisedSoftirqs = kind == EventKind::SoftirqRaise ? before | bit : before & ~bit;
    if (cpu.queue.raisedSoftirqs != before)
        recordQueue(cpu);
    if (kind == EventKind::SoftirqEntry)
        enterInterrupt(cpu, {State::Softirq, isKnownVector ? m_softirqNames[event.other] : NameId::None,
                             sourceOfSoftirq(event.other)});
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

void StateProvider::leaveInterrupt(LiveCpu& cpu, State state)
{
    const auto open = std::find_if(cpu.interrupts.rbegin(), cpu.interrupts.rend(),
                                   [state](const Interrupt& interrupt) { return interrupt.state == state; });
    if (open == cpu.interrupts.rend())
        return;
    const bool isInnermost = open == cpu.interrupts.rbegin();
    cpu.interrupts.erase(open.base() - 1, cpu.interrupts.end());
    refresh(cpu, isInnermost ? Edge::Return : Edge::None);
}

} // namespace stallview::kernel
