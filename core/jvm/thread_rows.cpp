#include "core/jvm/thread_rows.h"

#include "core/jvm/recording.h"

namespace stallview::jvm {
namespace {

GroupMember memberFor(ThreadId thread, JvmRole role)
{
    const auto tagged = [&](const QString& tag, Category category) {
        return GroupMember{thread, roleName(role), tag, category};
    };
    switch (role) {
    case JvmRole::GcWorker:
        return tagged("GC", Category::GcPause);
    case JvmRole::ConcurrentGc:
        return tagged("GC", Category::ConcurrentGc);
    case JvmRole::Compiler:
        return tagged("JIT", Category::Compilation);
    case JvmRole::VmThread:
    case JvmRole::VmService:
        return tagged("VM", Category::General);
    case JvmRole::Application:
        break;
    }
    return tagged({}, Category::General);
}

} // namespace

JvmThreadRows::JvmThreadRows(Trace& trace, const Jvm& jvm) : m_trace(trace), m_jvm(jvm)
{
    for (const JvmThread& thread : jvm.threads) {
        if (!isThread(thread.kernelThread))
            continue;
        m_named.emplace(std::pair(thread.osTid, thread.name), thread.kernelThread);
        if (thread.osTid != Tid::Unknown)
            m_kernelThreads.emplace(thread.osTid, thread.kernelThread);
        m_members.push_back(memberFor(thread.kernelThread, thread.role));
    }
}

ThreadId JvmThreadRows::find(Tid tid, const QString& name, Time time)
{
    if (const auto named = m_named.find({tid, name}); named != m_named.end())
        return named->second;
    for (auto [same, end] = m_kernelThreads.equal_range(tid); same != end; ++same) {
        Thread& thread = m_trace.threads[indexOf(same->second)];
        const bool isNamesake = name.startsWith(thread.name);
        if (!isNamesake && !thread.states.extent().contains(time))
            continue;
        // The kernel keeps only the start of a name.
        if (isNamesake)
            thread.name = name;
        return same->second;
    }
    return ThreadId::Unknown;
}

ThreadId JvmThreadRows::findOrAdd(Tid tid, const QString& name, Time time)
{
    const ThreadId found = find(tid, name, time);
    return isThread(found) ? found : m_named[{tid, name}] = add(tid, name, roleOfThread(name));
}

ThreadId JvmThreadRows::findOrAdd(const JvmThread& thread, Time time)
{
    return isThread(thread.kernelThread) ? thread.kernelThread : findOrAdd(thread.osTid, thread.name, time);
}

ThreadId JvmThreadRows::virtualThreads()
{
    if (!isThread(m_virtualThreads))
        m_virtualThreads = add(Tid::Unknown, "Virtual threads", JvmRole::Application);
    return m_virtualThreads;
}

ThreadId JvmThreadRows::add(Tid tid, const QString& name, JvmRole role)
{
    const auto id = static_cast<ThreadId>(m_trace.threads.size());
    const Tid pid = m_jvm.kernelPid == Tid::Unknown ? m_jvm.pid : m_jvm.kernelPid;
    m_trace.threads.push_back({.tid = tid, .pid = pid, .host = m_jvm.host, .name = name});
    m_members.push_back(memberFor(id, role));
    return id;
}

LaneInfo threadLaneInfo(const Trace& trace, const JvmOnTimeline& jvm, ThreadId id, const QString& title)
{
    const Thread& thread = trace.thread(id);
    const QString key = jvm.groupKey + '/' + title + '/' + QString::number(valueOf(thread.tid)) + ' ' + thread.name;
    return {.key = key, .title = title, .thread = id, .group = jvm.group, .levelsShown = 1};
}

} // namespace stallview::jvm
