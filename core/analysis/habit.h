#pragma once

#include "core/model/trace.h"

namespace stallview::analysis {

/// Counts lengths in a fixed space, in bins that are an eighth of their length wide at most.
class RoughLengths {
public:
    void add(Duration length);
    /// It must have been added.
    void remove(Duration length);
    std::int64_t count() const { return m_count; }
    /// The middle of the bin that holds the rank. `share` is 0.5 for the median.
    Duration quantile(double share) const;

private:
    static constexpr unsigned fineBits = 3;

    std::array<std::uint32_t, 64U << fineBits> m_bins{};
    std::int64_t m_count = 0;
};

/// A delay that people notice, however slow the pace of the work.
inline constexpr Duration noticeableDelay = 100ms;
/// Fewer repeats than this make no habit.
inline constexpr std::int64_t fewestRepeats = 20;

/// The least that is worth telling of a range: a hundredth of it, or a noticeable delay.
inline Duration leastWorthTelling(TimeRange range)
{
    return std::min(noticeableDelay, range.length() / 100);
}

/// A stretch of one thread that took far longer than is usual, and is not yet explained.
struct SlowCase {
    enum class Kind : std::uint8_t {
        Span,
        Round,   ///< from the end of one idle wait to the start of the next
        WakeUp,  ///< of a real-time thread
        CpuWait, ///< a noticeable one of any thread, with or without a habit
    };

    TimeRange range;
    ThreadId thread = ThreadId::Unknown;
    Kind kind = Kind::Round;
    /// A span's name or, for a round, the call in which the thread idles.
    NameId name = NameId::None;
    Duration usual{};
    /// How long it usually is from one repeat to the next.
    Duration pace{};
    /// Whether nearly all the other repeats are alike, so that even more work of its own is a surprise.
    bool breaksSteadyHabit = false;
    /// Whether its like are more than a tenth of all, and so may be a kind of work.
    bool isCommon = false;
    /// Whether the longest sleep in it, if there is one, is in a call that most rounds make.
    bool waitsInUsualCall = true;
    /// Whether its like were too many to keep.
    bool hasMore = false;

    Duration lost() const { return range.length() - usual; }
};

/// Something that is done again and again: a thread's rounds, or the spans of one kind.
class Habit {
public:
    static constexpr std::size_t mostCases = 48;

    explicit Habit(std::int64_t fewest = fewestRepeats) : m_fewest(fewest) {}

    /// Repeats come in time order, thread by thread.
    void add(const SlowCase& repeat);
    std::int64_t count() const { return m_lengths.count(); }
    /// The repeats that took ten times the median, and stand well apart from three in four. They also took as long as
    /// it is on average from one repeat to the next, or a noticeable delay, unless `floor` replaces that.
    /// The habit is spent afterwards.
    std::vector<SlowCase> takeSlow(std::optional<Duration> floor = std::nullopt);

private:
    /// One stall can hold hundreds of requests, which must neither push out other stalls nor pass for the habit.
    static constexpr std::ptrdiff_t mostAtOnce = 8;

    void keepIfLong(const SlowCase& repeat);

    std::int64_t m_fewest;
    RoughLengths m_lengths;
    RoughLengths m_paces;
    Duration m_totalPace{};
    /// Longest first.
    std::vector<SlowCase> m_longest;
    std::optional<Time> m_lastBegin;
};

} // namespace stallview::analysis
