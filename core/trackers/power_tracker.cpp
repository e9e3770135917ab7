#include "core/trackers/power_tracker.h"

namespace stallview::trackers {
namespace {

/// The kernel's PWR_EVENT_EXIT.
constexpr std::uint32_t leavesIdle = 0xffffffff;

void endIdleState(SpanLaneBuilder* lane, Time time, Span::Ends extent)
{
    if (lane && !lane->openSpans().empty())
        lane->end(std::max(time, lane->openSpans().back().range.begin), {}, extent);
}

} // namespace

void PowerTracker::subscribe(kernel::Subscription& events)
{
    const auto isNamed = [&name = events.type().name](const std::string& bare) {
        return name == bare || name == "power_" + bare || name == "power:" + bare;
    };
    const bool isFrequency = isNamed("cpu_frequency");
    if (events.type().kind != kernel::EventKind::Other || !(isFrequency || isNamed("cpu_idle")))
        return;
    const kernel::FieldKey state = events.integer("state");
    const kernel::FieldKey cpu = events.integer("cpu_id");
    events.onEach([=, this](const kernel::TrackedEvent& event) {
        if (!event.has(state) || !event.has(cpu) || event.bits(cpu) >= std::uint64_t(kernel::maxCpus))
            return;
        if (isFrequency)
            setFrequency(event, int(event.bits(cpu)), std::uint32_t(event.bits(state)));
        else
            setIdleState(event, int(event.bits(cpu)), std::uint32_t(event.bits(state)));
    });
}

LaneInfo PowerTracker::laneOf(HostId host, int cpu, const QString& key, const QString& what)
{
    return {.key = QStringLiteral("power/%1/%2/%3").arg(valueOf(host)).arg(key).arg(cpu, 4, 10, QChar('0')),
            .title = "CPU " + QString::number(cpu) + ' ' + what,
            .group = m_trace.lanes.resourcesOf(host)};
}

void PowerTracker::setFrequency(const kernel::TrackedEvent& event, int cpu, std::uint32_t kilohertz)
{
    Host& host = m_hosts[event.host];
    if (event.time < host.gapUntil)
        return;
    CounterLaneBuilder*& lane = host.cpus[cpu].frequency;
    if (!lane)
        lane = &m_trace.lanes.addCounter(laneOf(event.host, cpu, "frequency", "MHz"), {});
    lane->set(event.time, std::round(kilohertz / 1000.0));
}

void PowerTracker::setIdleState(const kernel::TrackedEvent& event, int cpu, std::uint32_t state)
{
    Host& host = m_hosts[event.host];
    CpuLanes& lanes = host.cpus[cpu];
    if (event.time < lanes.gapUntil)
        return;
    if (state == leavesIdle)
        return endIdleState(lanes.idle, event.time, Span::Ends::Whole);
    if (!lanes.idle)
        lanes.idle = &m_trace.lanes.addSpans(laneOf(event.host, cpu, "idle", "idle state"));
    // An entry without an exit tells only that the state began.
    endIdleState(lanes.idle, Time::min(), Span::Ends::EndMissing);
    lanes.idle->begin(
        {{event.time, event.time}, m_trace.words.name("state " + std::to_string(state)), Category::Sleep});
}

void PowerTracker::noteGap(const kernel::EventGap& gap)
{
    Host& host = m_hosts[gap.host];
    host.gapUntil = std::max(host.gapUntil, gap.range.end);
    if (gap.cpu != kernel::Event::absent)
        host.cpus.try_emplace(gap.cpu);
    for (auto& [number, lanes] : host.cpus) {
        if (lanes.frequency && !std::isnan(lanes.frequency->value()))
            lanes.frequency->set(gap.range.begin, CounterPoint::unknown);
        if (gap.isOn(gap.host, number)) {
            endIdleState(lanes.idle, gap.range.begin, Span::Ends::EndMissing);
            lanes.gapUntil = std::max(lanes.gapUntil, gap.range.end);
        }
    }
}

void PowerTracker::finish(Time end)
{
    for (auto& [id, host] : m_hosts) {
        for (auto& [number, lanes] : host.cpus) {
            if (lanes.frequency)
                lanes.frequency->set(end, lanes.frequency->value());
            endIdleState(lanes.idle, end, Span::Ends::EndMissing);
        }
    }
}

} // namespace stallview::trackers
