#pragma once

#include "core/jvm/jfr/field_writer.h"
#include "core/jvm/jfr/file.h"
#include "core/model/event_source.h"

#include <QFile>

namespace stallview::jvm {

/// A chunk in memory, with the events that may be listed in the order of their beginning. The JVM writes an event
/// when it ends, and each thread's apart.
class SortedChunk {
public:
    struct Event {
        Time time;
        JfrRecord record;
    };

    /// `earlierTypes` stand in when the chunk's own are unreadable.
    SortedChunk(const Trace& trace, const Jvm& jvm, const FlightChunk& place,
                std::shared_ptr<const JfrTypes> earlierTypes);
    Q_DISABLE_COPY_MOVE(SortedChunk)

    /// Null if the file no longer holds the chunk.
    std::shared_ptr<const JfrTypes> types() const { return m_chunk ? m_chunk->types() : nullptr; }
    const std::vector<Event>& events() const { return m_events; }
    /// How many are left out because their times are impossible.
    std::size_t impossibleEvents() const { return m_impossible; }

    /// Those of the events that the query wants. Their type is left for the caller to number.
    std::vector<EventRecord> decode(std::span<const Event> events, const EventQuery& query);

private:
    struct EventThread {
        QString name;
        Tid tid = Tid::Unknown;
        ThreadId id = ThreadId::Unknown;
    };

    void sortEvents(const FlightChunk& place, FileBytes bytes);
    const EventThread& threadOf(const JfrObject& event);
    EventThread identify(const JfrThread& thread) const;

    const Trace& m_trace;
    const Jvm& m_jvm;
    QFile m_device;
    std::optional<JfrFile> m_file;
    std::optional<JfrChunk> m_chunk;
    std::optional<JfrClock> m_clock;
    std::optional<JfrFieldWriter> m_writer;
    std::vector<Event> m_events;
    std::size_t m_impossible = 0;
    /// By the key in the chunk's pool.
    std::unordered_map<std::int64_t, EventThread> m_threads;
    /// The trace's threads that may be this JVM's, by the tid that the JVM knows them by.
    std::unordered_multimap<Tid, ThreadId> m_traceThreads;
};

} // namespace stallview::jvm
