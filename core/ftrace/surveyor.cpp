#include "core/ftrace/surveyor.h"

#include "core/ftrace/stack_joiner.h"

namespace stallview::ftrace {

using tracepoints::Loss;

Surveyor::Cpu& Surveyor::cpuNumbered(int number)
{
    if (std::size_t(number) >= m_cpus.size())
        m_cpus.resize(number + 1);
    return m_cpus[number];
}

void Surveyor::noteEvent(tracepoints::Format& format, Time time, int cpuNumber)
{
    Cpu& cpu = cpuNumbered(cpuNumber);
    if (isStack(format)) {
        m_hasStacks = true;
        if (cpu.lastFormat)
            cpu.lastFormat->hasStacks = true;
        return;
    }
    survey.span = {survey.formats.empty() ? time : survey.span.begin, std::max(survey.span.end, time)};
    if (format.id >= m_isListed.size())
        m_isListed.resize(format.id + 1);
    if (!m_isListed[format.id]) {
        m_isListed[format.id] = true;
        survey.formats.push_back(&format);
    }
    if (cpu.openLoss)
        survey.losses[*cpu.openLoss].range.end = time;
    cpu = {cpu.first.value_or(time), time, &format};
}

void Surveyor::noteLoss(int cpuNumber, std::uint64_t events)
{
    Cpu& cpu = cpuNumbered(cpuNumber);
    if (!cpu.openLoss) {
        cpu.openLoss = survey.losses.size();
        survey.losses.push_back({cpu.first ? Loss::Cause::Dropped : Loss::Cause::Overwritten,
                                 cpuNumber,
                                 {cpu.last, tracepoints::latestTime}});
    }
    survey.losses[*cpu.openLoss].events += events;
}

tracepoints::Survey Surveyor::finish()
{
    for (std::size_t number = 0; m_wasOverwritten && number < m_cpus.size(); ++number) {
        const auto isSame = [&](const Loss& loss) {
            return loss.cause == Loss::Cause::Overwritten && loss.cpu == int(number);
        };
        if (const std::optional<Time> first = m_cpus[number].first;
            first && std::ranges::none_of(survey.losses, isSame))
            survey.losses.push_back({Loss::Cause::Overwritten, int(number), {Time(), *first}});
    }
    survey.cpus = std::max(survey.cpus, int(m_cpus.size()));
    if (survey.architecture == kernel::Architecture::Unknown)
        survey.architecture = evidence.architecture();
    return std::move(survey);
}

} // namespace stallview::ftrace
