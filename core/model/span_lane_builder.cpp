#include "core/model/span_lane_builder.h"

#include <limits>

namespace stallview {

void SpanLaneBuilder::add(Span span, std::span<const Field> fields)
{
    for (; !m_busy.empty() && m_busy.top().first <= span.range.begin; m_busy.pop())
        m_free.push(m_busy.top().second);
    const std::size_t level = m_free.empty() ? m_levels.size() : m_free.top();
    if (!m_free.empty())
        m_free.pop();
    m_isNested = m_isNested && (level == 0 || span.range.end <= m_levels[level - 1].end);
    put(level, span, fields);
    m_busy.emplace(m_levels[level].end, level);
}

void SpanLaneBuilder::begin(Span span, std::span<const Field> fields)
{
    span.firstField = static_cast<std::uint32_t>(m_openFields.size());
    m_openFields.insert(m_openFields.end(), fields.begin(), fields.end());
    m_open.push_back(span);
}

void SpanLaneBuilder::end(Time time, std::span<const Field> fields, Span::Ends ends)
{
    if (m_open.empty())
        return;
    Span span = m_open.back();
    m_open.pop_back();
    span.range.end = time;
    span.ends = std::max(span.ends, ends);
    m_openFields.insert(m_openFields.end(), fields.begin(), fields.end());
    put(m_open.size(), span, std::span(m_openFields).subspan(span.firstField));
    m_openFields.resize(span.firstField);
}

void SpanLaneBuilder::enclose(Span span)
{
    m_levels.emplace(m_levels.begin());
    put(0, span, {});
}

void SpanLaneBuilder::put(std::size_t level, Span span, std::span<const Field> fields)
{
    if (level >= m_levels.size())
        m_levels.resize(level + 1);
    Level& into = m_levels[level];
    // The searches rely on the order, whatever the timestamps claim.
    span.range.begin = std::max(span.range.begin, into.end);
    into.end = span.range.end = std::max(span.range.end, span.range.begin);

    span.firstField = static_cast<std::uint32_t>(m_fields.size());
    span.fieldCount = 0;
    for (const Field& field : fields) {
        if (field.type != Field::Type::Absent && span.fieldCount < std::numeric_limits<std::uint16_t>::max()) {
            m_fields.append(field, *m_store);
            ++span.fieldCount;
        }
    }
    m_categories.set(indexOf(span.category));
    into.summaries.append(SpanLevel::Summary::of(span, into.spans.size()), *m_store);
    into.spans.append(span, *m_store);
}

Field SpanLaneBuilder::keepText(NameId name, std::string_view text)
{
    text = text.substr(0, std::numeric_limits<std::uint16_t>::max());
    const auto place = static_cast<std::int64_t>(m_texts.size() << 16U | text.size());
    for (const char byte : text)
        m_texts.append(byte, *m_store);
    return {name, Field::Type::Text, Field::Use::Detail, place};
}

SpanLane SpanLaneBuilder::take(Taking taking)
{
    SpanLane lane{{}, m_fields.take(taking, *m_store), m_texts.take(taking, *m_store), m_categories, m_isNested};
    // A span that is still open leaves those inside it with nothing above them.
    lane.isNested = lane.isNested && m_open.empty();
    lane.levels.reserve(m_levels.size());
    for (Level& level : m_levels)
        lane.levels.push_back({level.spans.take(taking, *m_store), level.summaries.take(taking, *m_store)});
    return lane;
}

} // namespace stallview
