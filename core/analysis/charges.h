#pragma once

#include "core/analysis/critical_path.h"

#include <map>

// How a thread spent its time, as far as the scheduler tells. A JVM's stops and "Why?" are both explained from this.

namespace stallview::analysis {

/// What time went on. Stacked and Safepoint are for stops only. All but Waking can be a stop's cause.
enum class Spent : std::uint8_t {
    Work,
    Contention,
    Stacked,
    Throttled,
    Blocked,
    Memory,
    Safepoint,
    Interrupts,
    Unknown,
    Waking, ///< the moment that an idle CPU needs to start a woken thread
};

inline constexpr std::size_t spentCount = indexOf(Spent::Waking) + 1;

/// One way in which a thread spent time.
struct Charge {
    Spent spent = Spent::Unknown;
    ThreadId thread = ThreadId::Unknown;
    /// For Contention and Stacked, what ran on the CPU. For Blocked, the waker if it was a thread.
    ThreadId other = ThreadId::Unknown;
    /// The system call or interrupt.
    NameId name = NameId::None;
    /// For Blocked.
    NameId file = NameId::None;
    Waker waker = Waker::Unknown;
    /// For Unknown: see CpuWait::movedUnseen.
    bool movedUnseen = false;

    auto operator<=>(const Charge&) const = default; // NOLINT(modernize-use-nullptr)
};

struct ChargedStretch {
    TimeRange range;
    Charge charge;
    /// The queue that the thread waits in.
    CpuId cpu = CpuId::Unknown;
};

/// Visits the segment's parts in time order, without a gap.
void forEachCharge(const Trace& trace, const PathSegment& segment,
                   const std::function<void(const ChargedStretch&)>& visit);

/// Shares of a range, which add up to one.
using ChargeShares = std::map<Charge, double>;

/// Shares of the range that one thread spent in each way, whether or not anything waited for it.
ChargeShares accountFor(const Trace& trace, ThreadId thread, TimeRange range);

template <class Key, class Amount>
std::vector<std::pair<Key, Amount>> largestFirst(const std::map<Key, Amount>& shares)
{
    std::vector<std::pair<Key, Amount>> sorted(shares.begin(), shares.end());
    std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second; });
    return sorted;
}

/// For each thread that held a CPU, the one that stands for its culprit. The victim's own threads answer for
/// themselves. Others count by process, and processes of one name together, as those of a parallel build.
std::map<ThreadId, ThreadId> groupHolders(const Trace& trace, const std::map<ThreadId, double>& shareByHolder,
                                          const std::function<bool(ThreadId)>& isVictimsOwn);

} // namespace stallview::analysis
