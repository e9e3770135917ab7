#pragma once

#include "core/jvm/jfr/stacks.h"
#include "core/model/memory_store.h"

namespace stallview::jvm {

/// The stacks of a few of a chunk's events as text, for a reader that has no trace to put them in.
class JfrStackTexts {
public:
    /// For those of the records, which the chunk's scan gave, that are of the named type.
    JfrStackTexts(JfrChunk& chunk, std::span<const JfrRecord> records, std::string_view type);

    /// A frame a line, the innermost first. Empty if the event has no stack.
    QString textOf(const JfrObject& event);

private:
    MemoryStore m_store;
    QStringList m_frames;
    NameTable m_names{m_frames};
    CallStacksBuilder m_builder{m_store};
    std::unordered_map<std::int64_t, StackId> m_ids;
    CallStacks m_stacks;
};

} // namespace stallview::jvm
