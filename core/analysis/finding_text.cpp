#include "core/analysis/finding_text.h"

#include "core/analysis/habit.h"
#include "core/analysis/kernel_facts.h"
#include "core/analysis/why_text.h"
#include "core/model/recordable.h"
#include "core/model/text.h"

namespace stallview::analysis {

QString blamedName(const Trace& trace, const Culprit& culprit)
{
    return isTracerThread(trace, culprit.thread) ? "the tracer's own " + culprit.name : culprit.name;
}

QString blamingPhrase(const Trace& trace, std::vector<ChainLink> chain)
{
    for (ChainLink& link : chain)
        link.culprit.name = blamedName(trace, link.culprit);
    return chainPhrase(trace, chain, false);
}

QString timesText(std::size_t count)
{
    return count == 1 ? QStringLiteral("once") : count == 2 ? QStringLiteral("twice") : counted(count, "time");
}

QString howOftenAndLong(std::size_t count, Duration longest)
{
    return timesText(count) + (count > 1 ? ", for up to " : ", for ") + formatDuration(longest);
}

QString namesText(QStringList names)
{
    names.removeDuplicates();
    if (names.size() > 3)
        names = {names[0], names[1], counted(names.size() - 2, "other")};
    return listInWords(names);
}

QStringList blindSpotsOf(const Trace& trace, bool hasHabits)
{
    if (!trace.hasKernelTrace())
        return {"There is no kernel trace, so waits for a CPU or a disk are not seen. `stallview record` makes one."};
    const Recorded recorded = trace.recordedEverywhere();
    const auto advice = [&](const Recordables& events) { return " Record " + eventNames(trace.tracer, events) + '.'; };
    if (!recorded.switches)
        return {"Scheduling was not recorded, so no thread's waits are seen." +
                advice({Recordable::Switches, Recordable::Wakers})};
    QStringList spots;
    if (!hasHabits) {
        spots << "No thread went back to one idle wait " + QString::number(fewestRepeats) +
                     " times, so none has a habit to compare with. Record for longer, under load.";
    }
    // What lies outside a cut was never meant to be there.
    const auto hasGap = [range = trace.mainRange()](const Cpu& cpu) {
        return std::ranges::any_of(cpu.gaps, [range](TimeRange gap) { return gap.overlaps(range); });
    };
    if (trace.lostEvents == 0 && std::ranges::any_of(trace.cpus, hasGap))
        spots << "Not every CPU was recorded throughout, and a stall in a gap is not seen.";
    if (!recorded.wakeups)
        spots << "Wake-ups were not recorded, so late ones and who caused them are not seen." +
                     advice({Recordable::Wakers});
    if (!recorded.syscalls)
        spots << "System calls were not recorded, so a wait for a lock or an answer looks idle." +
                     advice({Recordable::Syscalls});
    if (!recorded.irqs && !recorded.softirqs)
        spots << "Interrupts were not recorded, so their time counts as the threads'." +
                     advice({Recordable::Irqs, Recordable::Softirqs});
    if (!trace.io.isRecordedAnywhere(&RecordedIo::issues))
        spots << "No disk requests were recorded, so a full queue and who filled it are not seen." +
                     advice({Recordable::DiskRequests});
    return spots;
}

} // namespace stallview::analysis
