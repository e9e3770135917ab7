#include "core/analysis/why_text.h"

#include "core/model/text.h"

namespace stallview {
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
    const QString inCall = after(" in ", link.call);
    const QString lock = link.object.isEmpty() ? "a lock" : "the lock on " + link.object;
    switch (link.cause) {
    case Cause::OwnWork:
        return "ran" + forTime + after(", most of all in ", culprit.isEmpty() ? link.call : culprit);
    case Cause::CpuContention:
        return "waited" + time + " for " + (link.object.isEmpty() ? "a CPU" : link.object) +
               after(", held by ", culprit);
    case Cause::Throttled:
        return "was kept off an idle CPU" + forTime + ", most likely by a CPU quota";
    case Cause::Interrupts:
        return "lost" + (withTime ? time : " its CPU") + " to " + (culprit.isEmpty() ? "interrupts" : culprit);
    case Cause::Lock:
        return "waited" + time + " for " + lock + after(" held by ", culprit);
    case Cause::PriorityInversion:
        return "waited" + time + " for " + lock + " whose holder was kept off its CPU by the less urgent " + culprit;
    case Cause::Peer:
        return "waited" + time + inCall + " for " + (culprit.isEmpty() ? "another thread" : culprit);
    case Cause::Disk:
        return "waited" + time + inCall + (link.object.isEmpty() ? " for a disk" : " on " + link.object) +
               (isThread(link.culprit.thread) ? ", while " + culprit + " filled the disk's queue" : "");
    case Cause::Memory:
        return "waited" + time + " for memory" + after(" in ", link.object);
    case Cause::Network:
        return "waited" + time + inCall + " for " + (culprit.isEmpty() ? "the network" : culprit);
    case Cause::Sleep:
        return "slept" + forTime + inCall;
    case Cause::Gc:
        return "was stopped" + forTime + " by " + (culprit.isEmpty() ? "its JVM" : culprit);
    case Cause::Unknown:
        break;
    }
    return "spent" + (withTime ? time : " the time") + inCall + " on something that the recording does not show";
}

QString chainPhrase(const Trace& trace, std::span<const ChainLink> chain, bool withTime)
{
    QString text;
    for (std::size_t i = 0; i < chain.size(); ++i) {
        const QString name = nameOf(trace, chain[i].thread);
        if (i > 0)
            text += text.endsWith(' ' + name) ? ", which " : "; " + name + ' ';
        text += linkPhrase(chain[i], withTime && i == 0);
    }
    return text;
}

void putIntoWords(const Trace& trace, Explanation& explanation)
{
    const QString name = nameOf(trace, explanation.thread);
    const QString opening = explanation.subject == name
                                ? QString()
                                : explanation.subject + " took " + formatDuration(explanation.range.length()) + ": ";
    explanation.sentence =
        explanation.chain.empty() ? QString() : opening + name + ' ' + chainPhrase(trace, explanation.chain) + '.';
}

} // namespace stallview
