#pragma once

#include "core/jvm/jfr/java_threads.h"
#include "core/jvm/jfr/placed_chunk.h"
#include "core/jvm/jfr/stacks.h"

namespace stallview::jvm {

/// A field that holds a number or a key, found once for all the events of a type.
class JfrNumberField {
public:
    JfrNumberField() = default;
    JfrNumberField(const JfrType& type, std::string_view name);

    bool exists() const { return m_index.has_value(); }
    /// Zero if the type has no such field.
    std::int64_t in(const JfrObject& event) const
    {
        return m_index ? static_cast<std::int64_t>(JfrCursor(event.fields[*m_index]).varint()) : 0;
    }

private:
    std::optional<std::size_t> m_index;
};

/// What every event of a thread has.
struct JfrThreadEvent {
    const JfrObject& object;
    TimeRange range;
    JfrThread& thread;
    ThreadId row;
    StackId stack;
};

/// What the keys and ticks in the chunk that is being read stand for.
struct JfrChunkView {
    JfrChunk& chunk;
    const JfrClock& clock;
    JfrStacks& stacks;
    JfrThreads& threads;
};

} // namespace stallview::jvm
