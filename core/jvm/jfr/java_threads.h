#pragma once

#include "core/jvm/jfr/chunk.h"
#include "core/jvm/thread_rows.h"

namespace stallview::jvm {

/// A thread as a flight recording names it.
struct JfrThread {
    Tid tid = Tid::Unknown;
    std::int64_t javaId = 0;
    QString name;
    bool isVirtual = false;
    /// Once it has been looked for and found.
    ThreadId row = ThreadId::Unknown;

    bool isUnknown() const { return tid == Tid::Unknown && name.isEmpty() && !isVirtual; }
    /// From a constant of type java.lang.Thread, which may be absent.
    static JfrThread of(JfrChunk& chunk, const JfrObject& thread);
};

/// The threads that one JVM's events name, and their rows.
class JfrThreads {
public:
    explicit JfrThreads(JvmThreadRows& rows) : m_rows(rows) {}

    /// Keys hold only within a chunk.
    void beginChunk(JfrChunk& chunk);
    /// The thread in the event's field, whose key this is.
    JfrThread& threadOf(const JfrObject& event, std::string_view field, std::int64_t key);
    /// ThreadId::Unknown if it has no row and may get none. Those that the file does not name share one.
    ThreadId rowOf(JfrThread& thread, Time time, bool mayAdd);

private:
    JvmThreadRows& m_rows;
    JfrChunk* m_chunk = nullptr;
    std::unordered_map<std::int64_t, JfrThread> m_byKey;
    /// A thread keeps its row when it is renamed.
    std::map<std::pair<Tid, std::int64_t>, ThreadId> m_rowsByJavaId;
};

} // namespace stallview::jvm
