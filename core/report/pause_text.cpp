#include "core/report/pause_text.h"

#include "core/analysis/why_text.h"
#include "core/model/text.h"

#include <cmath>

namespace stallview {
namespace {

QString ofThisPause(const StopCause& stop, double share)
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

QString sufferersOf(const Trace& trace, const StopCause& stop)
{
    if (stop.sufferer == Sufferer::OneThread)
        return trace.thread(stop.sufferingThread).name;
    return stop.sufferer == Sufferer::Workers ? "GC workers"
           : stop.sufferer == Sufferer::Crew  ? "GC threads"
                                              : "The JVM's threads";
}

/// " in write on /var/log/gc.log".
QString whereBlocked(const Trace& trace, const Charge& charge)
{
    if (charge.name == NameId::None)
        return {};
    return " in " + trace.name(charge.name) + (charge.file == NameId::None ? "" : " on " + trace.name(charge.file));
}

/// ", woken by the disk".
QString wokenBy(const Trace& trace, const Charge& charge, const QString& woken = "woken")
{
    static constexpr std::array sources{"", "", "a timer", "the disk", "the network", "an interrupt"};
    if (charge.waker == Waker::Unknown)
        return {};
    return ", " + woken + " by " +
           (charge.waker == Waker::Thread ? threadWithTid(trace, charge.other) : sources.at(indexOf(charge.waker)));
}

/// Empty where the culprit took nearly all of the cause's share.
QString culpritsPart(const StopCause& stop)
{
    constexpr double nearlyAll = 0.9;
    const double part = stop.culpritShare / stop.share(stop.cause);
    return part >= nearlyAll ? QString() : " for " + wholePercent(part) + " of that time";
}

QString explainWork(const Trace& trace, const StopCause& stop)
{
    static const std::map<Spent, QString> delays{
        {Spent::Contention, "waiting for a CPU"},   {Spent::Stacked, "queueing on one CPU"},
        {Spent::Throttled, "inferred throttling"},  {Spent::Blocked, "being blocked"},
        {Spent::Safepoint, "stopping the threads"}, {Spent::Interrupts, "interrupts"},
        {Spent::Waking, "waking idle CPUs"},        {Spent::Memory, "waiting for memory"}};
    constexpr double worthMention = 0.1;
    const auto largest =
        std::ranges::max_element(delays, {}, [&](const auto& delay) { return stop.share(delay.first); });
    const double lost = stop.share(largest->first);
    const QString worked =
        sufferersOf(trace, stop) + " worked on a CPU for " + ofThisPause(stop, stop.share(Spent::Work));
    if (lost >= worthMention)
        return worked + "; " + largest->second + " took " + wholePercent(lost) + '.';
    return worked + (stop.share(Spent::Work) >= 1 - 2 * worthMention ? "; nothing much held it up."
                                                                     : "; the rest went on several small delays.");
}

QString explainContention(const Trace& trace, const StopCause& stop)
{
    const ThreadId holder = stop.culprit.other;
    const bool isOwn =
        std::ranges::find(stop.jvm->threads, holder, &JvmThread::kernelThread) != stop.jvm->threads.end();
    return sufferersOf(trace, stop) + " waited for a CPU for " + ofThisPause(stop, stop.share(stop.cause)) + "; " +
           (isOwn ? "the JVM's own " + threadWithTid(trace, holder) : threadWithPid(trace, holder)) +
           (stop.namesakes > 0 ? " and " + formatCount(std::int64_t(stop.namesakes)) + " more of that name" : "") +
           " held it" + culpritsPart(stop) + '.';
}

QString explainSafepoint(const Trace& trace, const StopCause& stop)
{
    const double reaching = shareOfReaching(*stop.stop);
    QString start = "Reaching the safepoint took " + ofThisPause(stop, reaching);
    if (stop.doubt != Doubt::None)
        return start + (stop.doubt == Doubt::NoKernelTrace
                            ? ", says the JVM; it takes a kernel trace to tell what held it up."
                            : ", says the JVM; the kernel trace does not show what held it up.");
    // The shares charge interrupts and the like to their own causes, also while the threads are stopping.
    if (const QString net = wholePercent(stop.share(Spent::Safepoint)); net != wholePercent(reaching))
        start += " (" + net + " without other delays in that time)";
    if (!isThread(stop.culprit.thread))
        return start + "; the trace shows no one thread that held it up.";
    const StateTotals time = trace.thread(stop.culprit.thread).states.totals(reachingSafepoint(*stop.stop));
    const bool mostlyWaited = time[State::WaitCpu] > time.onCpu();
    return start + "; " + threadWithTid(trace, stop.culprit.thread) + " held it up, " +
           (mostlyWaited ? "waiting " + formatDuration(time[State::WaitCpu]) + " for a CPU."
                         : "staying on a CPU for " + formatDuration(time.onCpu()) + '.');
}

QString explainDoubt(const StopCause& stop)
{
    const QString pause = "this " + formatDuration(stop.stop->range.length()) + " pause";
    switch (stop.doubt) {
    case Doubt::NoKernelTrace:
        return "There is no kernel trace to say what happened during " + pause + '.';
    case Doubt::NotPlaced:
        return "The JVM could not be placed on the kernel trace's clock, so nothing is known of " + pause + '.';
    case Doubt::NoSwitches:
        return "The trace has no sched_switch events to say what ran during " + pause + '.';
    case Doubt::NoThreads:
        return "The kernel trace does not show the JVM's threads during " + pause + '.';
    case Doubt::TooShort:
        return "The JVM's clock is known to within " + formatDuration(stop.jvm->clock.uncertainty.value_or(0ns)) +
               ", too roughly to find " + pause + " in the kernel trace.";
    case Doubt::OutsideTrace:
        return "The kernel trace says nothing about " + ofThisPause(stop, stop.share(Spent::Unknown)) +
               ", which reaches beyond it.";
    case Doubt::NoWakeups:
        return "Without sched_waking events, sleeping cannot be told from waiting for a CPU for " +
               ofThisPause(stop, stop.share(Spent::Unknown)) + '.';
    case Doubt::NoMigrations:
        return "A waiting thread changed CPUs unseen, which leaves " + ofThisPause(stop, stop.share(Spent::Unknown)) +
               " unexplained; record sched_migrate_task.";
    case Doubt::EventsLost:
    case Doubt::None:
        break;
    }
    return "Events are lost or missing for " + ofThisPause(stop, stop.share(Spent::Unknown)) + '.';
}

QString explainBlocked(const Trace& trace, const StopCause& stop)
{
    const QString all = wholePercent(stop.share(Spent::Blocked));
    return (stop.sufferer == Sufferer::OneThread ? threadWithTid(trace, stop.sufferingThread) + " was"
                                                 : sufferersOf(trace, stop) + " were") +
           " blocked" + whereBlocked(trace, stop.culprit) + " for " + ofThisPause(stop, stop.culpritShare) +
           (all == wholePercent(stop.culpritShare) ? "" : " (" + all + " with other blocking)") +
           wokenBy(trace, stop.culprit, "mostly woken") + '.';
}

QString explainCause(const Trace& trace, const StopCause& stop)
{
    const auto share = [&] { return ofThisPause(stop, stop.share(stop.cause)); };
    switch (stop.cause) {
    case Spent::Work:
        return explainWork(trace, stop);
    case Spent::Contention:
        return explainContention(trace, stop);
    case Spent::Stacked:
        return sufferersOf(trace, stop) + " queued behind other GC threads for " + share() +
               ", while other CPUs were idle.";
    case Spent::Throttled:
        return sufferersOf(trace, stop) + " stood ready beside an idle CPU for " + share() +
               "; throttling by a CPU quota is inferred, since the trace has no event for it.";
    case Spent::Blocked:
        return explainBlocked(trace, stop);
    case Spent::Memory:
        return sufferersOf(trace, stop) + " waited for memory for " + share() + ", as for pages that were swapped out.";
    case Spent::Safepoint:
        return explainSafepoint(trace, stop);
    case Spent::Interrupts:
        return "Interrupts kept the JVM from its CPUs for " + share() +
               (stop.culprit.name == NameId::None ? ""
                                                  : "; it was " + trace.name(stop.culprit.name) + culpritsPart(stop)) +
               '.';
    case Spent::Unknown:
    case Spent::Waking:
        break;
    }
    return explainDoubt(stop);
}

/// What the JVM's own User, Sys and Real times add, as a further sentence. Empty where they look usual.
QString remarkOnCpuTimes(const StopCause& stop)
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
        return stop.doubt == Doubt::None
                   ? QString()
                   : " The JVM reports User=" + text(sum.user) + " and Sys=" + text(sum.system) +
                         " in Real=" + text(sum.real) + ": it was mostly blocked or kept off the CPUs.";
    }
    if (sum.system >= std::max(leastTelling, sum.real / 2) && sum.system > sum.user)
        return " The JVM reports Sys=" + text(sum.system) + " against User=" + text(sum.user) +
               ": most of its CPU time was in the kernel.";
    return {};
}

bool isWithinProcess(const Trace& trace, const Charge& charge)
{
    return isThread(charge.other) && trace.thread(charge.other).pid == trace.thread(charge.thread).pid;
}

QString holdUpText(const Trace& trace, const Charge& charge)
{
    switch (charge.spent) {
    case Spent::Contention:
        return (isWithinProcess(trace, charge) ? threadWithTid : threadWithPid)(trace, charge.other) + " held the CPU";
    case Spent::Throttled:
        return "throttled (inferred)";
    case Spent::Waking:
        return "idle CPU waking up";
    case Spent::Blocked:
        return "blocked" + whereBlocked(trace, charge);
    case Spent::Memory:
        return "waiting for memory";
    case Spent::Interrupts:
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

QString causeName(Spent cause)
{
    static constexpr std::array names{"gc-work", "cpu-contention", "stacked-workers", "throttled", "blocked",
                                      "memory",  "slow-safepoint", "interrupts",      "unknown",   "waking"};
    return names.at(indexOf(cause));
}

QString spentTitle(Spent spent)
{
    static constexpr std::array titles{"Working", "CPU held by others", "Stacked on one CPU",   "Throttled (inferred)",
                                       "Blocked", "Waiting for memory", "Threads slow to stop", "Interrupts",
                                       "Unknown", "Idle CPU waking up"};
    return titles.at(indexOf(spent));
}

QString culpritName(const Trace& trace, const StopCause& stop)
{
    const bool hasName = stop.cause == Spent::Blocked || stop.cause == Spent::Interrupts;
    if (hasName && stop.culprit.name != NameId::None)
        return trace.name(stop.culprit.name);
    return isThread(stop.culpritThread()) ? trace.thread(stop.culpritThread()).name : QString();
}

QString explanationOf(const Trace& trace, const StopCause& stop)
{
    // Where something held the stop up, the longest phase is only the one that it happened to hit.
    const bool wasHeldUp = stop.cause != Spent::Work && stop.cause != Spent::Unknown;
    return explainCause(trace, stop) + remarkOnCpuTimes(stop) +
           (wasHeldUp ? QString() : remarkOnPhases(*stop.jvm, *stop.stop));
}

QStringList holdUpsOf(const Trace& trace, const JvmStop& stop, const StopThread& thread)
{
    constexpr double leastShare = 0.005;
    // A JVM's threads sleep on one another in every stop, so that comes last.
    std::array<std::map<QString, double>, 2> groups;
    std::map<std::pair<bool, QString>, std::pair<Charge, double>> largestParts;
    for (const auto& [charge, share] : largestFirst(thread.account)) {
        const bool isRoutine =
            charge.spent == Spent::Blocked && (isWithinProcess(trace, charge) || charge.waker == Waker::Unknown);
        const QString text = holdUpText(trace, charge);
        groups.at(isRoutine ? 1 : 0)[text] += share;
        largestParts.try_emplace({isRoutine, text}, charge, share);
    }
    QStringList texts;
    for (const bool isRoutine : {false, true}) {
        for (const auto& [text, share] : largestFirst(groups.at(isRoutine ? 1 : 0))) {
            const auto& [charge, part] = largestParts.at({isRoutine, text});
            if (share >= leastShare && !text.isEmpty())
                texts << text + " for " +
                             formatDuration(Duration(std::llround(share * double(stop.range.length().count())))) +
                             wokenBy(trace, charge, part < share ? "mostly woken" : "woken");
        }
    }
    return texts;
}

} // namespace stallview
