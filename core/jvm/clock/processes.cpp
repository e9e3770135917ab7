#include "core/jvm/clock/processes.h"

#include "core/jvm/recording.h"

#include <map>
#include <set>

namespace stallview::jvm {
namespace {

/// What the kernel keeps of a name. A character that the cut splits is left out.
QString kernelNameOf(const QString& name)
{
    constexpr qsizetype kernelNameBytes = 15;
    return QString::fromUtf8(name.toUtf8().left(kernelNameBytes)).remove(QChar::ReplacementCharacter);
}

struct ThreadMatches {
    std::vector<ThreadId> threads;
    /// How many agree in name too. A thread may have been renamed, and JDK 8 leaves most of them as "java".
    std::size_t named = 0;
    std::size_t count = 0;
};

ThreadMatches matchByTid(const Trace& trace, const Jvm& jvm, std::span<const ThreadId> threads, Tid Thread::*tid)
{
    std::multimap<Tid, ThreadId> byTid;
    for (const ThreadId id : threads) {
        if (trace.thread(id).*tid != Tid::Unknown)
            byTid.emplace(trace.thread(id).*tid, id);
    }
    ThreadMatches matches{std::vector(jvm.threads.size(), ThreadId::Unknown)};
    for (std::size_t i = 0; i < jvm.threads.size(); ++i) {
        const auto same = byTid.equal_range(jvm.threads[i].osTid);
        if (same.first == same.second)
            continue;
        const QString name = kernelNameOf(jvm.threads[i].name);
        const auto namesake = std::find_if(same.first, same.second, [&](const auto& entry) {
            return kernelNameOf(trace.thread(entry.second).name) == name;
        });
        if (namesake != same.second)
            matches.threads[i] = namesake->second;
        else if (std::next(same.first) == same.second)
            matches.threads[i] = same.first->second;
        matches.named += namesake != same.second ? 1 : 0;
        matches.count += isThread(matches.threads[i]) ? 1 : 0;
    }
    return matches;
}

/// For a container whose tids the trace does not translate: the names that only one thread has on either side.
ThreadMatches matchByName(const Trace& trace, const Jvm& jvm, std::span<const ThreadId> threads)
{
    QMultiHash<QString, ThreadId> byName;
    for (const ThreadId id : threads)
        byName.insert(kernelNameOf(trace.thread(id).name), id);
    QHash<QString, int> uses;
    for (const JvmThread& thread : jvm.threads)
        ++uses[kernelNameOf(thread.name)];
    ThreadMatches matches;
    for (const JvmThread& thread : jvm.threads) {
        const QString name = kernelNameOf(thread.name);
        matches.threads.push_back(uses.value(name) == 1 && byName.count(name) == 1 ? byName.value(name)
                                                                                   : ThreadId::Unknown);
    }
    return matches;
}

} // namespace

std::vector<ThreadId> CandidateProcess::stoppers(const Trace& trace) const
{
    std::vector<ThreadId> found;
    for (const ThreadId id : threads) {
        const QString& name = trace.thread(id).name;
        const JvmRole role = roleOfThread(name);
        // Shenandoah's workers also do its concurrent work.
        if (role == JvmRole::VmThread || (role == JvmRole::GcWorker && !name.startsWith(u"Shenandoah")))
            found.push_back(id);
    }
    return found;
}

std::vector<CandidateProcess> candidateProcesses(const Trace& trace, const Jvm& jvm, bool isOpenJ9)
{
    // Without a statedump many threads have no known process. They count as one.
    std::map<std::pair<HostId, Tid>, std::vector<ThreadId>> processes;
    for (std::size_t i = 0; i < trace.threads.size(); ++i)
        processes[{trace.threads[i].host, trace.threads[i].pid}].push_back(static_cast<ThreadId>(i));

    std::vector<std::pair<std::size_t, CandidateProcess>> ranked;
    for (auto& entry : processes) {
        CandidateProcess process{entry.first.first, entry.first.second, std::move(entry.second)};
        std::size_t vmThreads = 0;
        std::size_t jvmThreads = 0;
        bool hasPid = false;
        bool isJava = false;
        for (const ThreadId id : process.threads) {
            const Thread& thread = trace.thread(id);
            const JvmRole role = roleOfThread(thread.name);
            vmThreads += role == JvmRole::VmThread ? 1 : 0;
            jvmThreads += role == JvmRole::GcWorker || role == JvmRole::Compiler ? 1 : 0;
            isJava |= thread.name == u"java";
            hasPid |= jvm.pid != Tid::Unknown && (thread.namespaceTid == Tid::Unknown
                                                      ? process.pid == jvm.pid
                                                      : thread.tid == process.pid && thread.namespaceTid == jvm.pid);
        }
        const bool looksRight = isOpenJ9 ? vmThreads == 0 && jvmThreads > 0
                                         : vmThreads == 1 || (vmThreads > 1 && process.pid != Tid::Unknown);
        if (!looksRight && !hasPid && !isJava && vmThreads == 0)
            continue;

        const ThreadMatches outer = matchByTid(trace, jvm, process.threads, &Thread::tid);
        const ThreadMatches inner = matchByTid(trace, jvm, process.threads, &Thread::namespaceTid);
        ThreadMatches matches =
            std::pair(inner.named, inner.count) > std::pair(outer.named, outer.count) ? inner : outer;
        process.isIdentified = matches.named * 2 > matches.count || (hasPid && (looksRight || isJava)) ||
                               (isJava && !looksRight && matches.count > 3);
        if (!process.isIdentified && !looksRight)
            continue;
        // A log gives some threads' names without their tids.
        const ThreadMatches named = matchByName(trace, jvm, process.threads);
        if (!process.isIdentified || matches.count == 0)
            matches = named;
        for (std::size_t i = 0; i < jvm.threads.size(); ++i) {
            if (jvm.threads[i].osTid == Tid::Unknown)
                matches.threads[i] = named.threads[i];
        }
        process.matches = std::move(matches.threads);
        if (process.pid == Tid::Unknown) {
            const std::set<ThreadId> matched(process.matches.begin(), process.matches.end());
            std::erase_if(process.threads, [&](ThreadId id) {
                return !matched.contains(id) &&
                       (!looksRight || roleOfThread(trace.thread(id).name) == JvmRole::Application);
            });
        }
        ranked.emplace_back(process.isIdentified ? matches.named + 1 : 0, std::move(process));
    }
    std::stable_sort(ranked.begin(), ranked.end(),
                     [](const auto& left, const auto& right) { return left.first > right.first; });
    std::vector<CandidateProcess> candidates;
    candidates.reserve(ranked.size());
    for (auto& entry : ranked)
        candidates.push_back(std::move(entry.second));
    return candidates;
}

void adoptProcess(Trace& trace, Jvm& jvm, const CandidateProcess& process)
{
    jvm.host = process.host;
    jvm.kernelPid = process.pid;
    std::set<ThreadId> linked;
    for (std::size_t i = 0; i < process.matches.size(); ++i) {
        const ThreadId id = process.matches[i];
        if (!isThread(id))
            continue;
        jvm.threads[i].kernelThread = id;
        linked.insert(id);
        if (!jvm.threads[i].name.isEmpty())
            trace.threads[indexOf(id)].name = jvm.threads[i].name;
    }
    for (const ThreadId id : process.threads) {
        const Thread& thread = trace.thread(id);
        if (!linked.contains(id)) {
            jvm.threads.push_back({.name = thread.name,
                                   .osTid = thread.namespaceTid == Tid::Unknown ? thread.tid : thread.namespaceTid,
                                   .role = roleOfThread(thread.name),
                                   .kernelThread = id});
        }
    }
}

} // namespace stallview::jvm
