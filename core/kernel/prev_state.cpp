#include "core/kernel/prev_state.h"

namespace stallview::kernel {
namespace {

constexpr int reportedPreemption = 256;
constexpr Departure preempted{State::WaitCpu, Reason::Preempted};
constexpr Departure dead{.isDead = true};

constexpr Departure blockedFor(Reason reason)
{
    return {State::Blocked, reason};
}

bool reportsTaskState(const QVersionNumber& lttng)
{
    const int firstPatch = lttng.minorVersion() == 9 ? 15 : lttng.minorVersion() == 10 ? 12 : 0;
    return lttng >= QVersionNumber(2, 9) && lttng.microVersion() >= firstPatch;
}

} // namespace

PrevStateDecoder::PrevStateDecoder(const HostSetup& host) : m_isKernelsOwn(host.tracepoints == Tracepoints::Kernel)
{
    if (host.kernel.isNull())
        return;
    if (host.kernel < QVersionNumber(4, 14)) {
        m_encoding = Encoding::RawBefore414;
        m_preemptionFlag = host.kernel < QVersionNumber(3, 9)   ? 512
                           : host.kernel < QVersionNumber(4, 2) ? 1024
                           : host.kernel < QVersionNumber(4, 8) ? 2048
                                                                : 4096;
    } else if (host.tracepoints == Tracepoints::Kernel) {
        m_encoding = Encoding::Reported;
        m_shift = host.kernel < QVersionNumber(4, 20) ? Shift::Maybe : Shift::No;
    } else if (!host.tracer.isNull() && host.tracer != QVersionNumber(2, 11, 0)) {
        // Pre-releases of both kinds call themselves 2.11.0.
        m_encoding = reportsTaskState(host.tracer) ? Encoding::Reported : Encoding::Raw;
    }
}

void PrevStateDecoder::learnFromIdle(int value)
{
    if (m_shift == Shift::Maybe && (value == 0 || value == 1))
        m_shift = value == 1 ? Shift::Yes : Shift::No;
}

Departure PrevStateDecoder::decode(int value, Exiting exiting)
{
    if (value == blockedSomehow)
        return blockedFor(Reason::None);
    if (m_shift == Shift::Maybe && value == 0)
        m_shift = Shift::No;
    if (m_shift == Shift::No)
        return decodeUnshifted(value, exiting);
    // Shifted, an idle kernel thread has the value of a preempted one.
    const Departure shifted = value == reportedPreemption ? Departure() : decodeUnshifted(value / 2, exiting);
    if (m_shift == Shift::Yes)
        return shifted;
    const Departure plain = decodeUnshifted(value, exiting);
    if (plain == shifted)
        return plain;
    return plain.state == shifted.state ? Departure{plain.state} : Departure();
}

Departure PrevStateDecoder::decodeUnshifted(int value, Exiting exiting)
{
    constexpr int noLoad = 1024;
    if (value < 0 || value >= 8192)
        return {};
    if (m_isKernelsOwn && m_encoding == Encoding::Undecided && (value == 128 || value > reportedPreemption))
        m_encoding = value == 128 ? Encoding::Reported : Encoding::RawBefore414;
    if (m_encoding != Encoding::RawBefore414 && value >= reportedPreemption)
        m_encoding = value == reportedPreemption ? Encoding::Reported : Encoding::Raw;

    if (value == 0 || value >= m_preemptionFlag || value == reportedPreemption || value == 1024 || value == 2048)
        return preempted;
    if (value & 1)
        return blockedFor(Reason::Sleeping);
    if (value & 2)
        return blockedFor(value & noLoad ? Reason::IdleKernelThread : Reason::Uninterruptible);
    if (value & (4 | 8))
        return blockedFor(value & 4 ? Reason::Stopped : Reason::Traced);
    if (value == 16 || value == 32)
        return dead;
    return decodeAmbiguous(value, exiting);
}

Departure PrevStateDecoder::decodeAmbiguous(int value, Exiting exiting) const
{
    if (m_encoding == Encoding::RawBefore414)
        return value == 64 ? dead : value == 512 ? blockedFor(Reason::Parked) : Departure();
    // TASK_WAKING: the wake-up came while the thread was on its way out.
    if (value == 512)
        return {State::WaitCpu, Reason::Woken};
    if (value != 64 && value != 128)
        return {};
    if (exiting == Exiting::Yes || (value == 128 && m_encoding == Encoding::Raw))
        return dead;
    if (m_encoding == Encoding::Undecided && exiting == Exiting::Unrecorded)
        return {};
    return blockedFor(value == 64 ? Reason::Parked : Reason::IdleKernelThread);
}

} // namespace stallview::kernel
