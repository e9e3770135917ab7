#pragma once

#include "core/analysis/explanation.h"
#include "core/analysis/span_summary.h"

namespace stallview::analysis {

/// Nothing for a span that is on no thread.
std::optional<Explanation> explainSpan(const Trace& trace, const FoundSpan& found, const std::stop_token& stop = {});

/// How the slowest 1 % of a group's spans differ from its typical ones.
struct SpanContrast {
    std::size_t slowCount = 0;
    Duration slowMean{};
    Duration median{};
    /// By Cause: how much longer a slow span spends on it than a typical one, on average. May be negative.
    std::array<Duration, causeCount> extraByCause{};
    /// Whether the causes come from only some of the slow spans.
    bool isSampled = false;
};

/// Nothing if the group has too few whole spans to tell what is typical.
std::optional<SpanContrast> contrastSpans(const Trace& trace, const SpanQuery& query, const SpanGroup& group,
                                          const std::stop_token& stop = {});

QString contrastSentence(const SpanContrast& contrast);

} // namespace stallview::analysis
