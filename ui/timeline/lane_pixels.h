#pragma once

#include "core/model/lane.h"
#include "ui/theme.h"
#include "ui/timeline/pixel_runs.h"

// The geometry of spans and counters. Each function costs per bucket, however many there are.

namespace stallview::ui {

/// For each bucket, over all the levels: how many spans, the longest, and the most that any one level covers.
std::vector<SpanTotals> spanTotals(std::span<const SpanLevel> levels, const Buckets& buckets);

/// As spanTotals(), but where a sleep shares a bucket of one level with other spans, those show instead.
std::vector<SpanTotals> shownSpanTotals(std::span<const SpanLevel> levels, const Buckets& buckets);

/// Solid, the share of each bucket that spans cover. Behind that and paler stands the bucket's longest span, as tall
/// as its length is against the longest in view. One that is far longer than most is solid too.
PixelRuns spanRuns(std::span<const SpanTotals> totals, const Buckets& buckets, const Theme& colors);

/// A band from each bucket's least value to its most, at least `lineShare` of the bar thick, over a paler fill. The
/// bar reaches from zero, or the least value if that is lower, to the most that the counter ever holds.
PixelRuns counterRuns(const CounterLane& lane, const Buckets& buckets, const Theme& colors, float lineShare);

QColor spanColor(const Span& span, const Theme& colors);
/// Its share of the bar's height. A sleep lies low, as a blocked state does, so that work stands out.
float spanHeight(const Span& span);

} // namespace stallview::ui
