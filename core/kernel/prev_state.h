#pragma once

#include "core/kernel/host_setup.h"
#include "core/model/state.h"

namespace stallview::kernel {

/// What a thread does after it is switched out.
struct Departure {
    State state = State::Unknown;
    Reason reason = Reason::None;
    bool isDead = false;

    bool operator==(const Departure&) const = default;
};

/// Decodes sched_switch's prev_state. Versions suggest one of its three encodings, and telling values overrule them.
class PrevStateDecoder {
public:
    /// Whether the thread was seen to call exit. Unrecorded where the trace has no such events.
    enum class Exiting : std::uint8_t { Yes, No, Unrecorded };

    /// No value of the kernel's: for a tracer that says only that the thread was not preempted.
    static constexpr int blockedSomehow = -2;

    explicit PrevStateDecoder(const HostSetup& host);

    Departure decode(int value, Exiting exiting);
    /// The idle task is always runnable, so its value tells whether they are shifted.
    void learnFromIdle(int value);

private:
    enum class Encoding : std::uint8_t { Undecided, RawBefore414, Raw, Reported };

    /// The kernel's own tracepoint, which perf reads, gave 1 for runnable, 2 for sleeping and so on from 4.15 to 4.19.
    /// Both the fault and its fix were backported.
    enum class Shift : std::uint8_t { No, Maybe, Yes };

    Departure decodeUnshifted(int value, Exiting exiting);
    Departure decodeAmbiguous(int value, Exiting exiting) const;

    Encoding m_encoding = Encoding::Undecided;
    Shift m_shift = Shift::No;
    /// The kernel's own tracepoint has raw values only before 4.14.
    bool m_isKernelsOwn;
    /// TASK_STATE_MAX, with which raw values mark preemption.
    int m_preemptionFlag = 4096;
};

} // namespace stallview::kernel
