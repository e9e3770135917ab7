#pragma once

#include "core/analysis/spans.h"

namespace stallview::analysis {

/// A field with more values than this, among the spans of one name, does not split them.
inline constexpr std::size_t mostSplitValues = 50;

/// The spans of one name or, where they are split, those of them with one value of a field.
struct SpanGroupKey {
    QString name;
    /// Empty where they are not split.
    QString field;
    FieldValue value;

    bool operator==(const SpanGroupKey&) const = default;
};

struct SpanGroup {
    SpanGroupKey key;
    /// Of the whole spans.
    LatencyStatistics statistics;
    /// How many more lack their begin or end.
    std::int64_t incomplete = 0;
    /// The longest whole one or, if there is none, another.
    FoundSpan example;
};

struct SpanSummary {
    /// The program's own spans, then its function calls, then its waits; of each, the name with most time first.
    std::vector<SpanGroup> groups;
    /// The fields that are worth splitting by: for some name they have several values, but few, and those recur.
    /// Those of the first group come first.
    QStringList splittingFields;
    /// The names that were left whole because the field has too many values.
    QStringList unsplitNames;
};

/// Instants are left out. With a field, the names that have it are split by its value.
SpanSummary summariseSpans(const Trace& trace, const SpanQuery& query, const QString& splitField = {},
                           const std::stop_token& stop = {});

/// In no particular order, and without instants.
void forEachSpanOfGroup(const Trace& trace, SpanQuery query, const SpanGroupKey& group,
                        const std::function<void(const FoundSpan&)>& visit, const std::stop_token& stop = {});

struct SpanGroupDetail {
    /// Of the whole spans, as LatencyScatter thins them.
    std::vector<LatencyCase> scatter;
    /// Longest first. An incomplete span ranks by as much of it as was seen.
    std::vector<FoundSpan> slowest;
};

SpanGroupDetail spanGroupDetail(const Trace& trace, const SpanQuery& query, const SpanGroupKey& group,
                                std::size_t slowest, const std::stop_token& stop = {});

} // namespace stallview::analysis
