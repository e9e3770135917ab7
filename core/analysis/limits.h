#pragma once

#include "core/analysis/comparison.h"

namespace stallview::analysis {

/// Something that a recording must keep within.
struct Limit {
    enum class Kind : std::uint8_t {
        Stop,
        Pause,
        Throughput,
        GcThroughput,
        AllocationStall,
        AllocationStalls,
        Span,
        Wakeup,
    };

    Kind kind = Kind::Stop;
    /// The longest that is allowed.
    Duration length{};
    /// The least throughput as a share, or the most allocation stalls.
    double amount = 0;
    /// A pattern for spans, or a thread filter for wake-ups.
    QString subject;
    /// For those two. Absent for the maximum.
    std::optional<double> quantile;
};

struct LimitResult {
    /// From the best to the worst.
    enum class Outcome : std::uint8_t { Within, CannotTell, Past };

    Outcome outcome = Outcome::CannotTell;
    /// What was recorded, even where that proves nothing: a length, or else a share or a count.
    std::optional<Duration> length;
    std::optional<double> amount;
    /// "The longest stop took 34.7 ms."
    QString sentence;
    /// Why the limit was broken, or why the recording cannot tell. A sentence or two each.
    QStringList reasons;
    /// Of the case that is explained.
    Cause cause = Cause::Unknown;
    Culprit culprit;
    std::optional<TimeRange> range;
    ThreadId thread = ThreadId::Unknown;

    /// Takes back a pass.
    void doubt(const QStringList& doubts);
    void blame(const Explanation& why);
};

/// It is never Within where data is missing. The filter chooses among spans. The trace needs its JVMs' lanes.
LimitResult checkLimit(const ComparedSide& run, const Limit& limit);

/// That nothing got worse.
LimitResult checkAgainstBaseline(const Comparison& comparison);

/// For checkLimit(), which adds what may be missing from the recording as a whole.
LimitResult checkJvmLimit(const Trace& trace, TimeRange range, const Limit& limit);

} // namespace stallview::analysis
