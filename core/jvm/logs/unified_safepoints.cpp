#include "core/jvm/logs/unified_safepoints.h"

namespace stallview::jvm {

const QString& UnifiedSafepoints::operationNamed(std::string_view name)
{
    const auto known = m_operations.find(name);
    return (known != m_operations.end() ? known : m_operations.emplace(name, logString(name)).first)->second;
}

bool UnifiedSafepoints::readSafepoint(std::string_view text, Tid writer)
{
    const std::string_view operation = text.substr(0, text.find('"'));
    const auto field = [&](std::string_view label) {
        return takeThrough(text, label) ? takeLength(text, 1ns) : std::nullopt;
    };
    const std::optional<Duration> sinceLast = field("Time since last: ");
    const std::optional<Duration> reaching = field("Reaching safepoint: ");
    const std::optional<Duration> total = field("Total: ");
    if (!sinceLast || !reaching || !total || !text.starts_with(" ns"))
        return false;
    if (writer != Tid::Unknown && !std::exchange(m_hasVmThread, true))
        m_run.recording.threadFor(writer, "VM Thread");
    if (Jvm& jvm = m_run.recording.jvm; jvm.timeBase != JvmTimeBase::None) {
        jvm.stops.push_back({m_run.endingNow(*total), std::min(*reaching, *total), operationNamed(operation)});
        m_run.noteOrderOfStop();
        m_sinceLast.push_back(*sinceLast);
    }
    return true;
}

void UnifiedSafepoints::chain()
{
    std::vector<JvmStop>& stops = m_run.recording.jvm.stops;
    if (stops.empty() || stops.size() != m_sinceLast.size())
        return;
    std::vector<Duration> chainEnds(stops.size());
    Duration elapsed{};
    for (std::size_t i = 0; i < stops.size(); ++i)
        chainEnds[i] = elapsed = std::min(elapsed + m_sinceLast[i] + stops[i].range.length(), jvm_limits::latestTime);
    // A line is stamped late, never early, so the earliest stamp anchors the chain. Missing lines only ever make the
    // later anchors later.
    std::vector<Time> anchors(stops.size());
    Time earliest = Time::max();
    for (std::size_t i = stops.size(); i-- > 0;)
        anchors[i] = earliest = std::min(earliest, stops[i].range.end - chainEnds[i]);

    const Duration resolution = m_run.recording.resolution;
    Time anchor = anchors.front();
    for (std::size_t i = 0; i < stops.size(); ++i) {
        const bool mayJustBeLate = i + 3 >= stops.size();
        if (anchors[i] - anchor > (mayJustBeLate ? 100ms : 2ms))
            anchor = anchors[i];
        const Duration shift = anchor + resolution / 2 + chainEnds[i] - stops[i].range.end;
        // The time of day was set in between.
        if (shift < -10s)
            return;
        stops[i].range = shifted(stops[i].range, shift);
    }
    m_run.recording.stopsAreExact = anchor == anchors.front();
}

} // namespace stallview::jvm
