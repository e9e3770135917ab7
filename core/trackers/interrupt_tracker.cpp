#include "core/trackers/interrupt_tracker.h"

namespace stallview::trackers {

void InterruptTracker::subscribe(kernel::Subscription& events)
{
    const kernel::EventKind kind = events.type().kind;
    const bool isEntry = kind == kernel::EventKind::IrqEntry || kind == kernel::EventKind::SoftirqEntry;
    if (isEntry || kind == kernel::EventKind::IrqExit || kind == kernel::EventKind::SoftirqExit)
        events.onEach([=, this](const kernel::TrackedEvent& event) { follow(event, isEntry); });
}

void InterruptTracker::follow(const kernel::TrackedEvent& event, bool isEntry)
{
    if (event.cpu == CpuId::Unknown)
        return;
    const kernel::LiveCpu& live = m_trace.cpus[indexOf(event.cpu)];
    if (event.time < live.gapUntil || (isEntry && live.interrupts.empty()))
        return;
    m_cpus.resize(m_trace.cpus.size());
    CpuState& cpu = m_cpus[indexOf(event.cpu)];

    // The states drop an interrupt whose exit is missing, and one that a switch cuts short on PREEMPT_RT.
    const std::size_t outer = live.interrupts.size() - (isEntry ? 1 : 0);
    const auto isOuter = [&](const Served& served) {
        return served.span->span.range.begin >= live.turnSince &&
               std::ranges::any_of(std::span(live.interrupts).first(outer), [&](const kernel::Interrupt& each) {
                   return each.state == served.state && each.name == served.name;
               });
    };
    while (!cpu.served.empty() && !isOuter(cpu.served.back())) {
        const Served& served = cpu.served.back();
        const bool endsNow = !isEntry && live.justLeft && live.justLeft->state == served.state &&
                             live.justLeft->name == served.name && served.span->span.range.begin >= live.turnSince;
        closeInnermost(cpu, endsNow ? std::optional(event.time) : std::nullopt);
    }
    if (!isEntry)
        return;
    if (cpu.name == NameId::None)
        cpu.name = m_trace.words.name("CPU " + std::to_string(live.number));
    const kernel::Interrupt& interrupt = live.interrupts.back();
    Source& source = sourceOf(event.host, interrupt);
    source.waiting.push_back({{{event.time, event.time}, cpu.name}});
    cpu.served.push_back({&source, &source.waiting.back(), interrupt.state, interrupt.name});
}

InterruptTracker::Source& InterruptTracker::sourceOf(HostId host, const kernel::Interrupt& interrupt)
{
    Source& source = m_sources[{host, interrupt.state, interrupt.number, interrupt.name}];
    if (source.lane)
        return source;
    const bool isSoft = interrupt.state == State::Softirq;
    const bool hasNumber = interrupt.number != kernel::Event::absent;
    const QString number = QString::number(interrupt.number);
    const QString name = m_trace.words.text(interrupt.name);
    // The rows stand in the order of their keys: devices by number, the CPUs' own interrupts, and softirqs.
    const QString key = isSoft ? "softirq" : hasNumber ? number.rightJustified(6, '0') : "cpu";
    const QString title = isSoft                  ? "Softirq " + name
                          : !interrupt.hasOwnName ? "IRQ " + number
                          : hasNumber             ? "IRQ " + number + ' ' + name
                                                  : "IRQ " + name;
    source.lane = &m_trace.lanes.addSpans({.key = QStringLiteral("irq/%1/").arg(valueOf(host)) + key + '/' + name,
                                           .title = title,
                                           .group = m_trace.lanes.resourcesOf(host),
                                           .levelsShown = 1});
    return source;
}

void InterruptTracker::closeInnermost(CpuState& cpu, std::optional<Time> end)
{
    const Served served = cpu.served.back();
    cpu.served.pop_back();
    served.span->isOpen = false;
    if (end)
        served.span->span.range.end = *end;
    else
        served.span->span.ends = Span::Ends::EndMissing;
    for (auto& waiting = served.source->waiting; !waiting.empty() && !waiting.front().isOpen; waiting.pop_front())
        served.source->lane->add(waiting.front().span);
}

void InterruptTracker::noteGap(const kernel::EventGap& gap)
{
    for (std::size_t i = 0; i < m_cpus.size(); ++i) {
        const kernel::LiveCpu& live = m_trace.cpus[i];
        while (gap.isOn(live.host, live.number) && !m_cpus[i].served.empty())
            closeInnermost(m_cpus[i], std::nullopt);
    }
}

void InterruptTracker::finish(Time /*end*/)
{
    for (CpuState& cpu : m_cpus) {
        while (!cpu.served.empty())
            closeInnermost(cpu, std::nullopt);
    }
}

} // namespace stallview::trackers
