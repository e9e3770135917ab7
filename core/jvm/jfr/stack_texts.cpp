#include "core/jvm/jfr/stack_texts.h"

namespace stallview::jvm {

JfrStackTexts::JfrStackTexts(JfrChunk& chunk, std::span<const JfrRecord> records, std::string_view type)
{
    std::unordered_map<std::int64_t, JfrObject> events;
    JfrObject event;
    for (const JfrRecord& record : records) {
        if (record.type->name != type)
            continue;
        chunk.locate(record, event);
        if (const std::int64_t key = event.integer("stackTrace").value_or(0); key != 0)
            events.try_emplace(key, event);
    }
    if (events.empty())
        return;
    chunk.recallStacks([&](std::uint64_t key) { return events.contains(static_cast<std::int64_t>(key)); });
    JfrStacks stacks(chunk, m_builder, m_names, std::nullopt);
    for (const auto& entry : events)
        m_ids[entry.first] = stacks.stackOf(entry.second, entry.first);
    m_stacks = m_builder.take(Taking::Final);
}

QString JfrStackTexts::textOf(const JfrObject& event)
{
    QStringList lines;
    for (StackId id = m_ids[event.integer("stackTrace").value_or(0)]; id != StackId::None;
         id = m_stacks.node(id).caller)
        lines << m_frames.value(static_cast<qsizetype>(m_stacks.node(id).frame));
    return lines.join('\n');
}

} // namespace stallview::jvm
