#pragma once

#include "core/analysis/stop_crew.h"

#include <map>

namespace stallview {

/// What a stop's time went on. All but Waking can be its cause.
enum class Spent : std::uint8_t {
    Work,
    Contention,
    Stacked,
    Throttled,
    Blocked,
    Safepoint,
    Interrupts,
    Unknown,
    Waking, ///< the moment that an idle CPU needs to start a woken thread
};

inline constexpr std::size_t spentCount = indexOf(Spent::Waking) + 1;

/// One way in which a thread spent a stop's time.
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

/// Shares of the stop, which add up to one.
using StopAccount = std::map<Charge, double>;

template <class Key>
std::vector<std::pair<Key, double>> largestFirst(const std::map<Key, double>& shares)
{
    std::vector<std::pair<Key, double>> sorted(shares.begin(), shares.end());
    std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second; });
    return sorted;
}

/// Shares out each moment of the stop among the threads that it then waited for. The crew must have a leader.
StopAccount accountFor(const JvmProcess& process, const JvmStop& stop, const StopCrew& crew);

/// Shares of the range that one thread spent in each way, whether or not anything waited for it.
StopAccount accountFor(const Trace& trace, ThreadId thread, TimeRange range);

} // namespace stallview
