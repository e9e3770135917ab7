#pragma once

#include "core/model/category.h"
#include "core/model/field.h"
#include "core/model/summary_tree.h"

#include <bitset>

namespace stallview {

/// A named stretch of time. An empty range is an instant.
struct Span {
    /// Where an end was lost or lies outside the recording, the range holds only what is known.
    enum class Ends : std::uint8_t { Whole, BeginMissing, EndMissing };

    TimeRange range;
    NameId name = NameId::None;
    Category category = Category::General;
    Ends ends = Ends::Whole;
    /// Its stretch of SpanLane::fields, which the builder sets.
    std::uint16_t fieldCount = 0;
    std::uint32_t firstField = 0;
    StackId stack = StackId::None;

    bool operator==(const Span&) const = default;
};

/// Of the spans of one level that reach into a range.
struct SpanTotals {
    /// How much of the range they cover.
    Duration covered{};
    std::size_t count = 0;
    /// The first of the longest, by their whole length. Null if there are none.
    const Span* longest = nullptr;
};

/// Spans that never overlap, in time order. Each query takes logarithmic time.
struct SpanLevel {
    struct Summary {
        Duration total{};
        Duration longest = -1ns;
        std::uint64_t longestIndex = 0;

        static Summary of(const Span& span, std::size_t index)
        {
            return {span.range.length(), span.range.length(), index};
        }
        Summary& operator+=(const Summary& later)
        {
            total += later.total;
            longestIndex = later.longest > longest ? later.longestIndex : longestIndex;
            longest = std::max(longest, later.longest);
            return *this;
        }
        bool operator==(const Summary&) const = default;
    };

    Column<Span> spans;
    SummaryTree<Summary> summaries;

    /// The index of the first span that is not over at the time. An instant is over just after its time.
    std::size_t firstNotOver(Time time) const;
    /// The span that holds the time, or else an instant at it, or else null.
    const Span* at(Time time) const;
    /// The span at the time or, failing that, the nearest within the reach, or null.
    const Span* nearest(Time time, Duration reach) const;
    SpanTotals totals(TimeRange range) const;
    /// Fills `totals[i]` for [edges[i], edges[i + 1]). The edges ascend. Quicker than a call for each.
    void bucketTotals(std::span<const Time> edges, std::span<SpanTotals> totals) const;

    /// Calls `visit(const Span&)` for each span that reaches into the range, in order.
    template <class Visit>
    void forEach(TimeRange range, Visit visit) const
    {
        for (std::size_t i = firstNotOver(range.begin); i < spans.size() && spans[i].range.begin < range.end; ++i)
            visit(spans[i]);
    }
};

/// Spans by level. A span lies on the first level that is free at its begin, which for nested spans is their depth.
struct SpanLane {
    std::vector<SpanLevel> levels;
    Column<Field> fields;
    /// Of the fields of Type::Text, in UTF-8.
    Column<char> texts;
    /// Those that occur.
    std::bitset<categoryCount> categories;
    /// Whether each span lies inside one on every level above it.
    bool isNested = true;

    /// The level and the deeper ones, less those whose spans all lie inside its own.
    std::span<const SpanLevel> outermostFrom(std::size_t level) const
    {
        return level < levels.size() ? std::span(levels).subspan(level, isNested ? 1 : std::dynamic_extent)
                                     : std::span<const SpanLevel>();
    }
    QString textOf(const Field& field) const;
    std::vector<Field> fieldsOf(const Span& span) const { return fields.copyOf(span.firstField, span.fieldCount); }
};

} // namespace stallview
