#pragma once

#include "core/model/ids.h"
#include "core/model/time.h"

#include <QString>

#include <array>
#include <numeric>

namespace stallview {

/// Idle is for CPUs only; WaitCpu and Blocked are for threads only.
enum class State : std::uint8_t { Unknown, Running, Syscall, Irq, Softirq, WaitCpu, Blocked, Idle };

inline constexpr std::size_t stateCount = 8;
inline constexpr std::array threadStates{State::Running, State::Syscall, State::Irq,    State::Softirq,
                                         State::WaitCpu, State::Blocked, State::Unknown};
inline constexpr std::array cpuStates{State::Idle, State::Running, State::Syscall,
                                      State::Irq,  State::Softirq, State::Unknown};

constexpr bool isOnCpu(State state)
{
    return state >= State::Running && state <= State::Softirq;
}

/// Why a thread is off its CPU.
enum class Reason : std::uint8_t {
    None,
    // Blocked
    Sleeping,
    Uninterruptible,
    Stopped,
    Traced,
    Parked,
    IdleKernelThread,
    // WaitCpu
    Woken,
    Preempted,
    Forked,
};

/// The event that began an interval. It tells a whole system call or interrupt from a resumed piece of one.
enum class Edge : std::uint8_t {
    None,
    Entry,  ///< the entry of the system call, IRQ or softirq that this interval is in
    Return, ///< the exit of the system call, IRQ or softirq that the interval before was in
};

/// What a thread or CPU does during an interval.
struct Activity {
    State state = State::Unknown;
    Reason reason = Reason::None;
    Edge edge = Edge::None;
    /// The IRQ or softirq; for Syscall, WaitCpu and Blocked, the open system call.
    NameId name = NameId::None;

    /// Neighbours that differ only in the event that began them read as one.
    bool readsAs(const Activity& other) const
    {
        return state == other.state && reason == other.reason && name == other.name;
    }

    bool operator==(const Activity&) const = default;
};

/// Stands for an Activity in a track: its state, and its position among that state's activities in the trace.
class Label {
public:
    static constexpr std::size_t perState = 1U << 13;

    constexpr Label() = default;
    /// Position 0 is the state with no further detail.
    constexpr explicit Label(State state, std::size_t position = 0)
        : m_bits(static_cast<std::uint16_t>(position << 3 | indexOf(state)))
    {
    }

    constexpr State state() const { return static_cast<State>(m_bits & 7U); }
    constexpr std::size_t position() const { return m_bits >> 3U; }
    bool operator==(const Label&) const = default;

private:
    std::uint16_t m_bits = 0;
};

struct StateTotals {
    std::array<Duration, stateCount> byState{};

    Duration& operator[](State state) { return byState[indexOf(state)]; }
    Duration operator[](State state) const { return byState[indexOf(state)]; }
    Duration sum() const { return std::accumulate(byState.begin(), byState.end(), Duration()); }
    Duration onCpu() const
    {
        return (*this)[State::Running] + (*this)[State::Syscall] + (*this)[State::Irq] + (*this)[State::Softirq];
    }

    StateTotals& operator+=(const StateTotals& other)
    {
        for (std::size_t i = 0; i < stateCount; ++i)
            byState[i] += other.byState[i];
        return *this;
    }

    friend StateTotals operator-(StateTotals left, const StateTotals& right)
    {
        for (std::size_t i = 0; i < stateCount; ++i)
            left.byState[i] -= right.byState[i];
        return left;
    }

    bool operator==(const StateTotals&) const = default;
};

/// As the command line spells it: "wait-cpu".
QString stateName(State state);
QString reasonName(Reason reason);

} // namespace stallview
