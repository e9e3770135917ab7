#pragma once

#include "core/jvm/jfr/chunk.h"
#include "core/model/name_table.h"
#include "core/model/samples.h"

namespace stallview::jvm {

/// The root of a stack whose outer frames the recorder left out.
inline const QString truncatedFrame = QStringLiteral("[truncated]");

/// "java.util.HashMap" for the class in a field. Empty if there is none.
QString jfrClassName(JfrChunk& chunk, const JfrObject& owner, std::string_view field);

/// Turns the stacks of one chunk into the trace's, each the first time that an event has it.
class JfrStacks {
public:
    /// For a recorder that cuts stacks without saying so, `depthLimit` is the number of Java frames that it keeps.
    JfrStacks(JfrChunk& chunk, CallStacksBuilder& stacks, NameTable& names, std::optional<std::size_t> depthLimit);

    /// From the event's field "stackTrace", whose key this is. StackId::None if the event has no stack.
    StackId stackOf(const JfrObject& event, std::int64_t key);
    /// "package.Class.method", or a native function's name, from the owner's field "method".
    NameId methodOf(const JfrObject& owner) { return frameOf(owner).name; }

private:
    struct Frame {
        NameId name = NameId::None;
        bool isJava = false;
    };

    Frame frameOf(const JfrObject& owner);
    StackId resolve(const JfrObject& stack);

    JfrChunk& m_chunk;
    CallStacksBuilder& m_builder;
    NameTable& m_names;
    std::optional<std::size_t> m_depthLimit;
    std::unordered_map<std::int64_t, StackId> m_stacks;
    std::unordered_map<std::int64_t, Frame> m_frames;
};

} // namespace stallview::jvm
