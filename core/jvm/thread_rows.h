#pragma once

#include "core/model/jvm.h"
#include "core/model/trace.h"

#include <map>

namespace stallview::jvm {

/// Finds one JVM's threads among the trace's. One that the kernel does not show is added, with no states.
class JvmThreadRows {
public:
    JvmThreadRows(Trace& trace, const Jvm& jvm);

    /// The thread that had the tid, as the JVM sees it, and the name at that time. It may be unknown.
    ThreadId find(Tid tid, const QString& name, Time time);
    ThreadId findOrAdd(Tid tid, const QString& name, Time time);
    ThreadId findOrAdd(const JvmThread& thread, Time time);
    /// One stands for them all.
    ThreadId virtualThreads();

    const std::vector<GroupMember>& members() const { return m_members; }

private:
    ThreadId add(Tid tid, const QString& name, JvmRole role);

    Trace& m_trace;
    const Jvm& m_jvm;
    std::map<std::pair<Tid, QString>, ThreadId> m_named;
    std::multimap<Tid, ThreadId> m_kernelThreads;
    ThreadId m_virtualThreads = ThreadId::Unknown;
    std::vector<GroupMember> m_members;
};

/// A JVM that has its place on the timeline.
struct JvmOnTimeline {
    const Jvm& jvm;
    LaneGroupId group;
    QString groupKey;
    JvmThreadRows rows;
};

LaneInfo threadLaneInfo(const Trace& trace, const JvmOnTimeline& jvm, ThreadId id, const QString& title);

} // namespace stallview::jvm
