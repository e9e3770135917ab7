#pragma once

#include "core/model/span_lane.h"

#include <queue>
#include <string_view>

namespace stallview {

/// Writes a span lane from left to right: either from whole spans by add(), or from begin() and end().
class SpanLaneBuilder {
public:
    explicit SpanLaneBuilder(ChunkStore& store) : m_store(&store) {}

    /// Spans must come in order of their begin, and an outer one before an inner one that begins with it.
    void add(Span span, std::span<const Field> fields = {});

    /// Opens a span inside those that are open. Its range's end is ignored.
    void begin(Span span, std::span<const Field> fields = {});
    /// Closes the innermost open span, if there is one, and gives it more fields.
    void end(Time time, std::span<const Field> fields = {}, Span::Ends ends = Span::Ends::Whole);
    /// Adds a span around all so far, which go one level deeper. None may be open.
    void enclose(Span span);
    /// From the outermost in.
    const std::vector<Span>& openSpans() const { return m_open; }

    /// A field for a span of this lane, with a text that seldom recurs. It is cut at 65,535 bytes.
    Field keepText(NameId name, std::string_view text);

    /// Without the spans that are still open.
    SpanLane take(Taking taking);

private:
    struct Level {
        ColumnBuilder<Span> spans;
        SummaryTreeBuilder<SpanLevel::Summary> summaries;
        Time end = Time::min();
    };

    template <class T>
    using LeastFirst = std::priority_queue<T, std::vector<T>, std::greater<>>;

    void put(std::size_t level, Span span, std::span<const Field> fields);

    ChunkStore* m_store;
    std::vector<Level> m_levels;
    ColumnBuilder<Field> m_fields;
    ColumnBuilder<char> m_texts;
    std::bitset<categoryCount> m_categories;
    bool m_isNested = true;

    std::vector<Span> m_open;
    /// The open spans' fields; until it closes, a span's firstField points here.
    std::vector<Field> m_openFields;

    /// For add(): the levels with the time when each is free again, and those that are.
    LeastFirst<std::pair<Time, std::size_t>> m_busy;
    LeastFirst<std::size_t> m_free;
};

} // namespace stallview
