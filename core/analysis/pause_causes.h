#pragma once

#include "core/analysis/stop_account.h"

#include <stop_token>

namespace stallview::analysis {

/// Why the kernel trace does not tell a stop's cause. The JVM's own files may still do so.
enum class UnknownReason : std::uint8_t {
    None,
    NoKernelTrace,
    NotPlaced,
    NoSwitches,
    NoThreads,
    TooShort,
    OutsideTrace,
    NoWakeups,
    NoMigrations,
    EventsLost
};

/// Whose time a cause took.
enum class Victim : std::uint8_t { Several, Participants, Workers, OneThread };

struct StopCause {
    const Jvm* jvm = nullptr;
    const JvmStop* stop = nullptr;
    /// Never Spent::Waking.
    Spent cause = Spent::Unknown;
    UnknownReason unknownReason = UnknownReason::None;
    /// By Spent. They add up to one.
    std::array<double, spentCount> shares{};

    /// The largest charge of the process, call, interrupt or thread that took most of the cause's share.
    Charge culprit;
    /// The share of the stop that this process, call, interrupt or thread took.
    double culpritShare = 0;
    /// For contention: how many more processes of the same name are counted with the culprit's.
    std::size_t namesakes = 0;
    Victim victim = Victim::Several;
    ThreadId victimThread = ThreadId::Unknown;
    /// The threads to blame that are no participants, the worst first.
    std::vector<ThreadId> outsiders;

    double share(Spent spent) const { return shares[indexOf(spent)]; }
    /// Whether the trace shows a cause other than the stop's own work.
    bool isHeldUp() const { return cause != Spent::Work && cause != Spent::Unknown; }
    /// The thread that held the CPU, was blocked or was late for the safepoint. Else ThreadId::Unknown.
    ThreadId culpritThread() const;
};

/// Every stop of the JVMs that overlaps a range, longest first.
class RankedStops {
public:
    RankedStops(const Trace& trace, TimeRange range);

    std::size_t size() const { return m_stops.size(); }
    /// Explains up to `count` of them, each whole, on all cores. None after a request to stop.
    std::vector<StopCause> causes(std::size_t firstRank, std::size_t count, const std::stop_token& stop = {}) const;

private:
    struct Entry {
        Duration length{};
        std::uint32_t process = 0;
        /// A position in the JVM's stops.
        std::uint32_t stop = 0;
    };

    std::vector<JvmProcess> m_processes;
    std::vector<Entry> m_stops;
};

/// Those of all the RankedStops.
std::vector<StopCause> stopCauses(const Trace& trace, TimeRange range, const std::stop_token& stop = {});
/// Only the first few.
std::vector<StopCause> longestStopCauses(const Trace& trace, TimeRange range, std::size_t count);

/// What one thread did during a stop.
struct StopThread {
    enum class Part : std::uint8_t { Leader, Straggler, Worker, Awaited };

    ThreadId thread = ThreadId::Unknown;
    Part part = Part::Leader;
    StateTotals time;
    ChargeShares account;
    /// The share of the stop that its cause took through this thread. Absent where the trace shows no cause.
    std::optional<double> causeShare;
};

/// The leader, the straggler if it mattered, the workers that were awake, and any other that the cause held up.
std::vector<StopThread> stopThreads(const Trace& trace, const StopCause& cause);

} // namespace stallview::analysis
