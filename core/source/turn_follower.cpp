#include "core/source/turn_follower.h"

#include "core/kernel/event_views.h"

namespace stallview::source {

TurnFollower::TurnFollower(const Trace& trace, Time begin) : m_trace(trace), m_cpuByNumber(trace.hosts.size())
{
    for (const Cpu& cpu : trace.cpus) {
        std::vector<CpuId>& ids = m_cpuByNumber[indexOf(cpu.host)];
        ids.resize(std::max<std::size_t>(ids.size(), cpu.number + 1), CpuId::Unknown);
        ids[cpu.number] = static_cast<CpuId>(m_nextTurn.size());
        m_nextTurn.push_back(cpu.turns.firstFrom(begin));
    }
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const Thread& thread = trace.threads[i];
        if (thread.hasStates() || trace.recordedOn(thread.host).switches)
            continue;
        const auto [entry, isFirst] = m_threadsWithoutStates.try_emplace({thread.host, thread.tid});
        entry->second = isFirst ? static_cast<ThreadId>(i) : ThreadId::Unknown;
    }
}

void TurnFollower::locate(const kernel::Event& event, EventRecord& record)
{
    const std::vector<CpuId>& ids = m_cpuByNumber[indexOf(record.host)];
    record.cpuNumber = event.cpu < 0 ? std::nullopt : std::optional<int>(event.cpu);
    record.cpu = event.cpu >= 0 && std::size_t(event.cpu) < ids.size() ? ids[event.cpu] : CpuId::Unknown;
    record.tid = std::max(Tid::Unknown, static_cast<Tid>(event.as<kernel::Switch>().prevTid));
    record.thread = record.tid == Tid::Idle ? ThreadId::Idle : ThreadId::Unknown;
    if (const auto found = m_threadsWithoutStates.find({record.host, record.tid});
        found != m_threadsWithoutStates.end())
        record.thread = found->second;
    if (record.cpu == CpuId::Unknown)
        return;
    const Column<CpuTurn>& turns = m_trace.cpu(record.cpu).turns;
    std::size_t& next = m_nextTurn[indexOf(record.cpu)];
    while (next < turns.size() && turns[next].time < event.time)
        ++next;
    if (record.tid == Tid::Unknown && next > 0)
        record.tid = turns[next - 1].tid;
    for (std::size_t i = next > 0 ? next - 1 : 0; i < turns.size() && turns[i].time <= event.time; ++i) {
        if (turns[i].tid == record.tid) {
            record.thread = turns[i].thread;
            return;
        }
    }
}

std::vector<TimeRange> turnsOfTid(const Trace& trace, Tid tid, TimeRange range)
{
    // Turns this close are joined, which keeps the list short for a thread that switches all the time.
    const Duration slack = range.length() / 100'000;
    std::vector<TimeRange> all;
    for (const Cpu& cpu : trace.cpus) {
        const Column<CpuTurn>& turns = cpu.turns;
        const std::size_t first = std::max<std::size_t>(turns.firstFrom(range.begin), 1) - 1;
        for (std::size_t i = first; i < turns.size() && turns[i].time < range.end; ++i) {
            if (turns[i].tid == tid)
                appendJoined(all, {turns[i].time, i + 1 < turns.size() ? turns[i + 1].time + 1ns : range.end}, slack);
        }
    }
    std::ranges::sort(all, {}, &TimeRange::begin);
    std::vector<TimeRange> joined;
    for (const TimeRange turn : all)
        appendJoined(joined, turn, slack);
    return joined;
}

} // namespace stallview::source
