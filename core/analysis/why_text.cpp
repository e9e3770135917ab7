#include "core/analysis/why_text.h"

#include "core/analysis/why_advice.h"
#include "core/model/pause_details.h"
#include "core/model/text.h"

#include <cmath>

namespace stallview::analysis {
namespace {

QString after(const char* words, const QString& text)
{
    return text.isEmpty() ? QString() : words + text;
}

QString nameOf(const Trace& trace, ThreadId thread)
{
    return isThread(thread) && !trace.thread(thread).name.isEmpty() ? trace.thread(thread).name
                                                                    : trace.threadName(thread);
}

/// " on db-1" for a culprit on another host than the link's thread.
QString culpritsHost(const Trace& trace, const ChainLink& link)
{
    if (!isThread(link.thread) || !isThread(link.culprit.thread))
        return {};
    const HostId host = trace.thread(link.culprit.thread).host;
    return host == trace.thread(link.thread).host ? QString() : after(" on ", trace.hosts.value(valueOf(host)));
}

/// Empty where the culprit answers for nearly all of the link's time.
QString culpritsPart(const ChainLink& link, bool withTime)
{
    constexpr double nearlyAll = 0.9;
    if (link.culpritShare >= nearlyAll)
        return {};
    return withTime ? " for " + QString::number(std::lround(link.culpritShare * 100)) + " % of that time"
                    : " and others";
}

QString lockOf(const ChainLink& link)
{
    return link.object.isEmpty() ? "a lock" : "the lock on " + link.object;
}

QString lessUrgent(const ChainLink& link, bool withTime)
{
    return link.culprit.name.isEmpty() ? "less urgent threads"
                                       : "the less urgent " + link.culprit.name + culpritsPart(link, withTime);
}

/// For a link that went through another thread, whose name this is.
QString phraseThrough(const QString& via, const ChainLink& link, bool withTime)
{
    const QString waited = withTime ? "waited " + formatDuration(link.time) : "waited";
    const QString keptOff = via + ", which was kept off its CPU by ";
    if (link.cause == Cause::PriorityInversion)
        return waited + " for " + lockOf(link) + " held by " + keptOff + lessUrgent(link, withTime);
    return waited + after(" in ", link.call) + " for " + keptOff + link.culprit.name + culpritsPart(link, withTime);
}

} // namespace

QString causeTitle(Cause cause)
{
    static constexpr std::array<const char*, causeCount> titles{
        "Own work",       "CPU contention", "Throttled", "Interrupts", "Lock",  "Priority inversion",
        "Another thread", "Disk",           "Memory",    "Network",    "Sleep", "JVM stop",
        "Unknown"};
    return titles.at(indexOf(cause));
}

QString linkPhrase(const ChainLink& link, bool withTime)
{
    const QString time = withTime ? ' ' + formatDuration(link.time) : QString();
    const QString forTime = withTime ? " for" + time : QString();
    const QString& culprit = link.culprit.name;
    const QString blamed = culprit.isEmpty() ? culprit : culprit + culpritsPart(link, withTime);
    const QString inCall = after(" in ", link.call);
    const QString likely = link.isInferred ? ", most likely" : "";
    switch (link.cause) {
    case Cause::OwnWork:
        return (withTime ? "ran" : "was running") + forTime +
               after(link.culpritShare > 0.5 || culprit.isEmpty() ? ", mostly in " : ", most of all in ",
                     culprit.isEmpty() ? link.call : culprit);
    case Cause::CpuContention:
        if (isThread(link.via))
            return "waited" + time + inCall + " for a kernel thread that was kept off its CPU" + after(" by ", blamed);
        return "waited" + time + " for " + (link.object.isEmpty() ? "a CPU" : link.object) +
               after(", held by ", blamed);
    case Cause::Throttled:
        return "stood ready beside an idle CPU" + forTime + ", most likely throttled by a CPU quota";
    case Cause::Interrupts:
        return "lost" + (withTime ? time : " its CPU") + " to interrupts" + after(", mostly ", culprit);
    case Cause::Lock:
        return "waited" + time + " for " + lockOf(link) + (culprit.isEmpty() ? "" : likely + " held by " + blamed);
    case Cause::PriorityInversion:
        return "waited" + time + " for " + lockOf(link) + " whose holder was kept off its CPU by " +
               lessUrgent(link, withTime);
    case Cause::Peer:
        return "waited" + time + inCall + likely + " for " + (culprit.isEmpty() ? "other threads" : blamed);
    case Cause::Disk:
        if (!isThread(link.culprit.thread))
            return "waited" + time + inCall + likely + (link.object.isEmpty() ? " for a disk" : " on " + link.object);
        return "waited" + time + inCall + after(" on ", link.object) + ", while " +
               (link.isInferred ? "the disk's queue was full, most likely of what " + culprit + " had written"
                                : culprit + " filled the disk's queue");
    case Cause::Memory:
        return "waited" + time + likely + " for memory" + (link.object.isEmpty() ? "" : " (" + link.object + ')');
    case Cause::Network:
        if (link.object == packetsInFlight)
            return "waited" + time + inCall + " for " + link.object + after(" to and from ", blamed);
        return "waited" + time + inCall + " for " + (culprit.isEmpty() ? "the network" : blamed);
    case Cause::Sleep:
        return "slept" + forTime + inCall;
    case Cause::Gc:
        return "was stopped" + forTime + " by " + (culprit.isEmpty() ? "its JVM" : blamed);
    case Cause::Unknown:
        break;
    }
    if (link.unseen == Unseen::IdleExit)
        return "waited" + time + " for an idle CPU to start it";
    if (link.unseen == Unseen::Migrations)
        return "waited" + time + " for a CPU, and the trace does not show which";
    if (link.unseen == Unseen::Scheduling && !link.call.isEmpty())
        return "spent" + (withTime ? time : " the time") + " mostly" + inCall + ", either running or waiting";
    if (link.unseen == Unseen::Nothing || link.unseen == Unseen::Events || link.unseen == Unseen::Scheduling)
        return "spent" + (withTime ? time : " the time") + inCall + " on something that the recording does not show";
    return "waited" + time + inCall + after(" on ", link.object) + " for something that the trace does not show";
}

QString chainPhrase(const Trace& trace, std::span<const ChainLink> chain, bool withTime)
{
    // A later link that has less than this of the one before is only a part of the story.
    constexpr double mostOfIt = 0.75;
    QString text;
    QString blamed;
    for (std::size_t i = 0; i < chain.size(); ++i) {
        ChainLink link = chain[i];
        const bool isPart =
            i > 0 && toSeconds(link.time) < toSeconds(chain[i - 1].time) * chain[i - 1].culpritShare * mostOfIt;
        const bool isTimed = withTime && (i == 0 || isPart);
        const QString name = nameOf(trace, link.thread);
        if (i > 0) {
            const QString known = chain[i - 1].culprit.thread == link.thread ? blamed : name;
            text += text.endsWith(' ' + known) ? ", which " : "; " + known + ' ';
            text += isPart && !withTime ? "in part " : "";
        }
        link.culprit.name += culpritsHost(trace, link);
        if (isThread(link.culprit.thread) && link.culprit.thread != link.thread && link.culprit.name == name)
            link.culprit.name += " (tid " + QString::number(valueOf(trace.thread(link.culprit.thread).tid)) + ')';
        blamed = link.culprit.name;
        // This says all that the links after it do.
        if (isThread(link.via))
            return text + phraseThrough(nameOf(trace, link.via), link, isTimed);
        text += linkPhrase(link, isTimed);
    }
    return text;
}

void putIntoWords(const Trace& trace, Explanation& explanation, const QString& victims)
{
    if (explanation.chain.empty())
        return;
    const ChainLink& first = explanation.chain.front();
    const QString name = victims.isEmpty() ? nameOf(trace, first.thread) : victims;
    const QString length = formatDuration(explanation.range.length());
    const bool isAll = first.time * 10 >= explanation.range.length() * 9;
    const QString opening = explanation.subject != name ? explanation.subject + " took " + length + ": "
                            : isAll                     ? QString()
                                                        : "Of " + length + ", ";
    explanation.sentence = opening + name + ' ' + chainPhrase(trace, explanation.chain) + '.' +
                           (explanation.isEstimated ? " The times are estimates, from evenly spaced moments." : "");
    explanation.advice = adviceOn(trace, explanation.chain);
}

QString remarkOnPhases(const Jvm& jvm, const JvmStop& stop)
{
    constexpr Duration shortestLongStop = 10ms;
    constexpr int leastPartOfStop = 4;
    const GcPause* const pause = stop.range.length() >= shortestLongStop ? jvm.longestPauseIn(stop) : nullptr;
    const std::vector<PausePhase> phases = pause ? longestPhases(phasesOf(jvm, *pause)) : std::vector<PausePhase>();
    if (phases.empty() || phases.front().length < stop.range.length() / leastPartOfStop)
        return {};
    return " Its longest phase was " + phaseTitle(jvm, phases.front()) + ", at " +
           formatDuration(phases.front().length) + '.';
}

} // namespace stallview::analysis
