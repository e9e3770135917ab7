#include "core/report/pause_text.h"

#include "core/analysis/why_text.h"
#include "core/model/recordable.h"
#include "core/model/text.h"

#include <cmath>

namespace stallview::report {
namespace {

QString ofThisPause(const analysis::StopCause& stop, double share)
{
    return wholePercent(share) + " of this " + formatDuration(stop.stop->range.length()) + " pause";
}

QString threadWithTid(const Trace& trace, ThreadId id)
{
    return trace.thread(id).name + " (tid " + QString::number(valueOf(trace.thread(id).tid)) + ')';
}

QString threadWithPid(const Trace& trace, ThreadId id)
{
    const Thread& thread = trace.thread(id);
    return thread.pid == Tid::Unknown ? threadWithTid(trace, id)
                                      : thread.name + " (pid " + QString::number(valueOf(thread.pid)) + ')';
}

QString victimsOf(const Trace& trace, const analysis::StopCause& stop)
{
    if (stop.victim == analysis::Victim::OneThread)
        return trace.thread(stop.victimThread).name;
    return stop.victim == analysis::Victim::Workers        ? "GC workers"
           : stop.victim == analysis::Victim::Participants ? "GC threads"
                                                           : "The JVM's threads";
}

/// " in write on /var/log/gc.log".
QString whereBlocked(const Trace& trace, const analysis::Charge& charge)
{
    if (charge.name == NameId::None)
        return {};
    return " in " + trace.name(charge.name) + (charge.file == NameId::None ? "" : " on " + trace.name(charge.file));
}

/// ", woken by the disk".
QString wokenBy(const Trace& trace, const analysis::Charge& charge, const QString& woken = "woken")
{
    static constexpr std::array sources{"", "", "a timer", "the disk", "the network", "an interrupt"};
    if (charge.waker == Waker::Unknown)
        return {};
    return ", " + woken + " by " +
           (charge.waker == Waker::Thread ? threadWithTid(trace, charge.other) : sources.at(indexOf(charge.waker)));
}

/// Empty where the culprit took nearly all of the cause's share.
QString culpritsPart(const analysis::StopCause& stop)
{
    constexpr double nearlyAll = 0.9;
    const double part = stop.culpritShare / stop.share(stop.cause);
    return part >= nearlyAll ? QString() : " for " + wholePercent(part) + " of that time";
}

QString explainWork(const Trace& trace, const analysis::StopCause& stop)
{
    static const std::map<analysis::Spent, QString> delays{
        {analysis::Spent::Contention, "waiting for a CPU"},   {analysis::Spent::Stacked, "queueing on one CPU"},
        {analysis::Spent::Throttled, "inferred throttling"},  {analysis::Spent::Blocked, "being blocked"},
        {analysis::Spent::Safepoint, "stopping the threads"}, {analysis::Spent::Interrupts, "interrupts"},
        {analysis::Spent::Waking, "waking idle CPUs"},        {analysis::Spent::Memory, "waiting for memory"}};
    constexpr double worthMention = 0.1;
    const auto largest =
        std::ranges::max_element(delays, {}, [&](const auto& delay) { return stop.share(delay.first); });
    const double lost = stop.share(largest->first);
    const QString worked =
        victimsOf(trace, stop) + " worked on a CPU for " + ofThisPause(stop, stop.share(analysis::Spent::Work));
    if (lost >= worthMention)
        return worked + "; " + largest->second + " took " + wholePercent(lost) + '.';
    return worked + (stop.share(analysis::Spent::Work) >= 1 - 2 * worthMention
                         ? "; nothing much held it up."
                         : "; the rest went on several small delays.");
}

QString explainContention(const Trace& trace, const analysis::StopCause& stop)
{
    const ThreadId holder = stop.culprit.other;
    const bool isOwn =
        std::ranges::find(stop.jvm->threads, holder, &JvmThread::kernelThread) != stop.jvm->threads.end();
    return victimsOf(trace, stop) + " waited for a CPU for " + ofThisPause(stop, stop.share(stop.cause)) + "; " +
           (isOwn ? "the JVM's own " + threadWithTid(trace, holder) : threadWithPid(trace, holder)) +
           (stop.namesakes > 0 ? " and " + formatCount(std::int64_t(stop.namesakes)) + " more of that name" : "") +
           " held it" + culpritsPart(stop) + '.';
}

QString explainSafepoint(const Trace& trace, const analysis::StopCause& stop)
{
    const double reaching = analysis::shareOfReaching(*stop.stop);
    QString start = "Reaching the safepoint took " + ofThisPause(stop, reaching);
    if (stop.unknownReason != analysis::UnknownReason::None)
        return start + (stop.unknownReason == analysis::UnknownReason::NoKernelTrace
                            ? ", says the JVM; it takes a kernel trace to tell what held it up."
                            : ", says the JVM; the kernel trace does not show what held it up.");
    // The shares charge interrupts and the like to their own causes, also while the threads are stopping.
    if (const QString net = wholePercent(stop.share(analysis::Spent::Safepoint)); net != wholePercent(reaching))
        start += " (" + net + " without other delays in that time)";
    if (!isThread(stop.culprit.thread))
        return start + "; the trace shows no one thread that held it up.";
    const StateTotals time = trace.thread(stop.culprit.thread).states.totals(analysis::reachingSafepoint(*stop.stop));
    const bool mostlyWaited = time[State::WaitCpu] > time.onCpu();
    return start + "; " + threadWithTid(trace, stop.culprit.thread) + " held it up, " +
           (mostlyWaited ? "waiting " + formatDuration(time[State::WaitCpu]) + " for a CPU."
                         : "staying on a CPU for " + formatDuration(time.onCpu()) + '.');
}

QString explainUnknown(const Trace& trace, const analysis::StopCause& stop)
{
    const QString pause = "this " + formatDuration(stop.stop->range.length()) + " pause";
    switch (stop.unknownReason) {
    case analysis::UnknownReason::NoKernelTrace:
        return "There is no kernel trace to say what happened during " + pause + '.';
    case analysis::UnknownReason::NotPlaced:
        return "The JVM could not be placed on the kernel trace's clock, so nothing is known of " + pause + '.';
    case analysis::UnknownReason::NoSwitches:
        return "The trace has no sched_switch events to say what ran during " + pause + '.';
    case analysis::UnknownReason::NoThreads:
        return "The kernel trace does not show the JVM's threads during " + pause + '.';
    case analysis::UnknownReason::TooShort:
        return "The JVM's clock is known to within " + formatDuration(stop.jvm->clock.uncertainty.value_or(0ns)) +
               ", too roughly to find " + pause + " in the kernel trace.";
    case analysis::UnknownReason::OutsideTrace:
        return "The kernel trace says nothing about " + ofThisPause(stop, stop.share(analysis::Spent::Unknown)) +
               ", which reaches beyond it.";
    case analysis::UnknownReason::NoWakeups:
        return "Without sched_waking events, sleeping cannot be told from waiting for a CPU for " +
               ofThisPause(stop, stop.share(analysis::Spent::Unknown)) + '.';
    case analysis::UnknownReason::NoMigrations:
        return "A waiting thread changed CPUs unseen, which leaves " +
               ofThisPause(stop, stop.share(analysis::Spent::Unknown)) + " unexplained; record " +
               eventNames(trace.tracer, {Recordable::Migrations}) + '.';
    case analysis::UnknownReason::EventsLost:
    case analysis::UnknownReason::None:
        break;
    }
    return "Events are lost or missing for " + ofThisPause(stop, stop.share(analysis::Spent::Unknown)) + '.';
}

QString explainBlocked(const Trace& trace, const analysis::StopCause& stop)
{
    const QString all = wholePercent(stop.share(analysis::Spent::Blocked));
    return (stop.victim == analysis::Victim::OneThread ? threadWithTid(trace, stop.victimThread) + " was"
                                                       : victimsOf(trace, stop) + " were") +
           " blocked" + whereBlocked(trace, stop.culprit) + " for " + ofThisPause(stop, stop.culpritShare) +
           (all == wholePercent(stop.culpritShare) ? "" : " (" + all + " with other blocking)") +
           wokenBy(trace, stop.culprit, "mostly woken") + '.';
}

QString explainCause(const Trace& trace, const analysis::StopCause& stop)
{
    const auto share = [&] { return ofThisPause(stop, stop.share(stop.cause)); };
    switch (stop.cause) {
    case analysis::Spent::Work:
        return explainWork(trace, stop);
    case analysis::Spent::Contention:
        return explainContention(trace, stop);
    case analysis::Spent::Stacked:
        return victimsOf(trace, stop) + " queued behind other GC threads for " + share() +
               ", while other CPUs were idle.";
    case analysis::Spent::Throttled:
        return victimsOf(trace, stop) + " stood ready beside an idle CPU for " + share() +
               "; throttling by a CPU quota is inferred, since the trace has no event for it.";
    case analysis::Spent::Blocked:
        return explainBlocked(trace, stop);
    case analysis::Spent::Memory:
        return victimsOf(trace, stop) + " waited for memory for " + share() + ", as for pages that were swapped out.";
    case analysis::Spent::Safepoint:
        return explainSafepoint(trace, stop);
    case analysis::Spent::Interrupts:
        return "Interrupts kept the JVM from its CPUs for " + share() +
               (stop.culprit.name == NameId::None ? ""
                                                  : "; it was " + trace.name(stop.culprit.name) + culpritsPart(stop)) +
               '.';
    case analysis::Spent::Unknown:
    case analysis::Spent::Waking:
        break;
    }
    return explainUnknown(trace, stop);
}

/// What the JVM's own User, Sys and Real times add, as a further sentence. Empty where they look usual.
QString remarkOnCpuTimes(const analysis::StopCause& stop)
{
    // The JVM counts in ticks of 10 ms.
    constexpr Duration leastTelling = 100ms;
    GcCpuTimes sum;
    for (const GcPause& pause : stop.jvm->pausesIn(*stop.stop)) {
        if (const std::optional<GcCpuTimes>& times = pause.cpuTimes)
            sum = {saturatedSum(sum.user, times->user), saturatedSum(sum.system, times->system),
                   saturatedSum(sum.real, times->real)};
    }
    // A collection that is a small part of the stop does not explain it.
    if (sum.real < stop.stop->range.length() / 2)
        return {};
    const auto text = [](Duration time) { return time == 0ns ? QString("0") : formatDuration(time); };
    const bool wasOffCpu = sum.real >= leastTelling && saturatedSum(sum.user, sum.system) <= sum.real / 2;
    if (wasOffCpu) {
        return stop.unknownReason == analysis::UnknownReason::None
                   ? QString()
                   : " The JVM reports User=" + text(sum.user) + " and Sys=" + text(sum.system) +
                         " in Real=" + text(sum.real) + ": it was mostly blocked or kept off the CPUs.";
    }
    if (sum.system >= std::max(leastTelling, sum.real / 2) && sum.system > sum.user)
        return " The JVM reports Sys=" + text(sum.system) + " against User=" + text(sum.user) +
               ": most of its CPU time was in the kernel.";
    return {};
}

bool isWithinProcess(const Trace& trace, const analysis::Charge& charge)
{
    return isThread(charge.other) && trace.thread(charge.other).pid == trace.thread(charge.thread).pid;
}

QString holdUpText(const Trace& trace, const analysis::Charge& charge)
{
    switch (charge.spent) {
    case analysis::Spent::Contention:
        return (isWithinProcess(trace, charge) ? threadWithTid : threadWithPid)(trace, charge.other) + " held the CPU";
    case analysis::Spent::Throttled:
        return "throttled (inferred)";
    case analysis::Spent::Waking:
        return "idle CPU waking up";
    case analysis::Spent::Blocked:
        return "blocked" + whereBlocked(trace, charge);
    case analysis::Spent::Memory:
        return "waiting for memory";
    case analysis::Spent::Interrupts:
        return "interrupt " + trace.name(charge.name);
    default:
        return {};
    }
}

} // namespace

QString unlistedPausesNote(const Trace& trace)
{
    QStringList notes;
    for (const std::shared_ptr<const Jvm>& jvm : trace.jvms) {
        const bool hasSafepoints = std::ranges::any_of(jvm->stops, &JvmStop::isSafepoint);
        if (!jvm->recorded.pauses && !hasSafepoints)
            notes << "The pauses of " + jvm->name + " were not recorded.";
        else if (jvm->recorded.isIncomplete)
            notes << "Some pauses of " + jvm->name + " may be missing from its log.";
        if (!jvm->allocationStalls.empty())
            notes << jvm->name + " also stalled threads one by one, which is no stop; see its GC figures.";
    }
    return notes.join(' ');
}

QString wholePercent(double share)
{
    return QString::number(std::lround(share * 100)) + " %";
}

QString causeName(analysis::Spent cause)
{
    static constexpr std::array names{"gc-work", "cpu-contention", "stacked-workers", "throttled", "blocked",
                                      "memory",  "slow-safepoint", "interrupts",      "unknown",   "waking"};
    return names.at(indexOf(cause));
}

QString spentTitle(analysis::Spent spent)
{
    static constexpr std::array titles{"Working", "CPU held by others", "Stacked on one CPU",   "Throttled (inferred)",
                                       "Blocked", "Waiting for memory", "Threads slow to stop", "Interrupts",
                                       "Unknown", "Idle CPU waking up"};
    return titles.at(indexOf(spent));
}

QString culpritName(const Trace& trace, const analysis::StopCause& stop)
{
    const bool hasName = stop.cause == analysis::Spent::Blocked || stop.cause == analysis::Spent::Interrupts;
    if (hasName && stop.culprit.name != NameId::None)
        return trace.name(stop.culprit.name);
    return isThread(stop.culpritThread()) ? trace.thread(stop.culpritThread()).name : QString();
}

QString explanationOf(const Trace& trace, const analysis::StopCause& stop)
{
    // Where something held the stop up, the longest phase is only the one that it happened to hit.
    return explainCause(trace, stop) + remarkOnCpuTimes(stop) +
           (stop.isHeldUp() ? QString() : analysis::remarkOnPhases(*stop.jvm, *stop.stop));
}

QStringList holdUpsOf(const Trace& trace, const JvmStop& stop, const analysis::StopThread& thread)
{
    constexpr double leastShare = 0.005;
    // A JVM's threads sleep on one another in every stop, so that comes last.
    std::array<std::map<QString, double>, 2> groups;
    std::map<std::pair<bool, QString>, std::pair<analysis::Charge, double>> largestParts;
    for (const auto& [charge, share] : analysis::largestFirst(thread.account)) {
        const bool isRoutine = charge.spent == analysis::Spent::Blocked &&
                               (isWithinProcess(trace, charge) || charge.waker == Waker::Unknown);
        const QString text = holdUpText(trace, charge);
        groups.at(isRoutine ? 1 : 0)[text] += share;
        largestParts.try_emplace({isRoutine, text}, charge, share);
    }
    QStringList texts;
    for (const bool isRoutine : {false, true}) {
        for (const auto& [text, share] : analysis::largestFirst(groups.at(isRoutine ? 1 : 0))) {
            const auto& [charge, part] = largestParts.at({isRoutine, text});
            if (share >= leastShare && !text.isEmpty())
                texts << text + " for " +
                             formatDuration(Duration(std::llround(share * double(stop.range.length().count())))) +
                             wokenBy(trace, charge, part < share ? "mostly woken" : "woken");
        }
    }
    return texts;
}

} // namespace stallview::report
