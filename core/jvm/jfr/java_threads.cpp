#include "core/jvm/jfr/java_threads.h"

#include <limits>

namespace stallview::jvm {

JfrThread JfrThread::of(JfrChunk& chunk, const JfrObject& thread)
{
    JfrThread found{.javaId = thread.integer("javaThreadId").value_or(0),
                    .name = chunk.text(thread, "javaName"),
                    .isVirtual = thread.integer("virtual").value_or(0) != 0};
    const std::int64_t tid = thread.integer("osThreadId").value_or(0);
    // A virtual thread has no tid of its own.
    if (tid > 0 && tid <= std::numeric_limits<std::int32_t>::max() && !found.isVirtual)
        found.tid = static_cast<Tid>(tid);
    if (found.name.isEmpty())
        found.name = chunk.text(thread, "osName");
    return found;
}

void JfrThreads::beginChunk(JfrChunk& chunk)
{
    m_chunk = &chunk;
    m_byKey.clear();
}

JfrThread& JfrThreads::threadOf(const JfrObject& event, std::string_view field, std::int64_t key)
{
    const auto [known, isNew] = m_byKey.try_emplace(key);
    if (isNew)
        known->second = JfrThread::of(*m_chunk, m_chunk->object(event, field));
    return known->second;
}

ThreadId JfrThreads::rowOf(JfrThread& thread, Time time, bool mayAdd)
{
    if (isThread(thread.row))
        return thread.row;
    if (thread.isVirtual)
        return thread.row = mayAdd ? m_rows.virtualThreads() : ThreadId::Unknown;
    if (thread.isUnknown())
        return thread.row = mayAdd ? m_rows.findOrAdd(Tid::Unknown, "Unknown threads", time) : ThreadId::Unknown;
    const std::pair identity{thread.tid, thread.javaId};
    if (const auto known = m_rowsByJavaId.find(identity); known != m_rowsByJavaId.end())
        return thread.row = known->second;
    thread.row = mayAdd ? m_rows.findOrAdd(thread.tid, thread.name, time) : m_rows.find(thread.tid, thread.name, time);
    if (isThread(thread.row) && thread.javaId > 0)
        m_rowsByJavaId.emplace(identity, thread.row);
    return thread.row;
}

} // namespace stallview::jvm
