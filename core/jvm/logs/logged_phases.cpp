#include "core/jvm/logs/logged_phases.h"

namespace stallview::jvm {

void LoggedPhases::add(const PausePhase& phase, std::optional<Time> end)
{
    // G1 rounds most of its phases to zero.
    if (phase.length > 0ns && m_waiting.size() < jvm_limits::phasesPerPause)
        m_waiting.push_back({phase, end});
}

void LoggedPhases::giveToLastPause(Jvm& jvm)
{
    if (m_waiting.empty() || jvm.pauses.empty())
        return clear();
    GcPause& pause = jvm.pauses.back();
    const Duration length = pause.range.length();
    Duration left{};
    for (const Waiting& each : m_waiting)
        left += each.phase.level == 0 ? each.phase.length : 0ns;
    constexpr Duration rounding = 100us;
    if (left > length + rounding * std::ssize(m_waiting))
        return clear();

    const bool fits = left <= length;
    pause.firstPhase = static_cast<std::uint32_t>(jvm.pausePhases.size());
    pause.phaseCount = static_cast<std::uint32_t>(m_waiting.size());
    Duration taken{};
    for (Waiting& each : m_waiting) {
        PausePhase& phase = each.phase;
        // Stamps are coarser than lengths, so each phase is kept behind the last, with room for the rest.
        if (each.end && fits) {
            phase.offset = std::clamp(*each.end - phase.length - pause.range.begin, taken, length - left);
            taken = *phase.offset + phase.length;
        }
        left -= phase.level == 0 ? phase.length : 0ns;
        jvm.pausePhases.push_back(phase);
    }
    clear();
}

} // namespace stallview::jvm
