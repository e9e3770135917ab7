#include "core/jvm/jfr/stacks.h"

namespace stallview::jvm {

QString jfrClassName(JfrChunk& chunk, const JfrObject& owner, std::string_view field)
{
    return chunk.text(chunk.object(owner, field), "name").replace('/', '.');
}

JfrStacks::JfrStacks(JfrChunk& chunk, CallStacksBuilder& stacks, NameTable& names,
                     std::optional<std::size_t> depthLimit)
    : m_chunk(chunk), m_builder(stacks), m_names(names), m_depthLimit(depthLimit)
{
}

StackId JfrStacks::stackOf(const JfrObject& event, std::int64_t key)
{
    const auto [known, isNew] = m_stacks.try_emplace(key);
    if (isNew)
        known->second = resolve(m_chunk.object(event, "stackTrace"));
    return known->second;
}

JfrStacks::Frame JfrStacks::frameOf(const JfrObject& owner)
{
    const auto [known, isNew] = m_frames.try_emplace(owner.integer("method").value_or(0));
    if (!isNew)
        return known->second;
    const JfrObject method = m_chunk.object(owner, "method");
    // async-profiler gives a native function a signature that no method can have, and its library as a class.
    const bool isJava = !m_chunk.text(method, "descriptor").endsWith(u")L;");
    QStringList parts{jfrClassName(m_chunk, method, "type"), m_chunk.text(method, "name")};
    parts.removeAll(QString());
    known->second = {m_names(parts.isEmpty() ? "[unknown]" : isJava ? parts.join('.') : parts.back()), isJava};
    return known->second;
}

StackId JfrStacks::resolve(const JfrObject& stack)
{
    std::vector<NameId> innermostFirst;
    std::size_t javaFrames = 0;
    JfrObject element;
    for (const JfrRecord& record : JfrChunk::elements(stack, "frames")) {
        m_chunk.locate(record, element);
        const Frame frame = frameOf(element);
        innermostFirst.push_back(frame.name);
        javaFrames += frame.isJava ? 1 : 0;
    }
    if (stack.integer("truncated").value_or(0) != 0 || (m_depthLimit && javaFrames >= *m_depthLimit))
        innermostFirst.push_back(m_names(truncatedFrame));
    StackId id = StackId::None;
    for (; !innermostFirst.empty(); innermostFirst.pop_back())
        id = m_builder.call(id, innermostFirst.back());
    return id;
}

} // namespace stallview::jvm
