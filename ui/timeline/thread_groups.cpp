#include "ui/timeline/thread_groups.h"

#include <QHash>

#include <algorithm>

namespace stallview {
namespace {

Duration timeInSpans(const Trace& trace, const Thread& thread)
{
    Duration time{};
    for (const LaneId id : thread.lanes) {
        const SpanLane* lane = trace.lane(id).spans();
        if (!lane || lane->levels.empty())
            continue;
        time += lane->levels.front().totals(trace.span).covered;
        // An idle thread sleeps the longest.
        if (lane->categories[indexOf(Category::Sleep)]) {
            lane->levels.front().forEach(trace.span, [&](const Span& span) {
                time -= span.category == Category::Sleep ? span.range.clippedTo(trace.span).length() : 0ns;
            });
        }
    }
    return time;
}

} // namespace

void ThreadGroups::update(const Trace& trace, ThreadOrder order, bool keepOrder)
{
    if (!keepOrder)
        m_ranks.clear();
    m_ranks.resize(trace.threads.size());
    ++m_snapshot;
    groupByProcess(trace);
    rankThreads(trace, order);
    arrange(trace, order);
}

void ThreadGroups::groupByProcess(const Trace& trace)
{
    m_processes.clear();
    m_processOf.resize(trace.threads.size());
    QHash<std::int64_t, std::uint32_t> latestWithPid;
    latestWithPid.reserve(std::ssize(trace.threads));
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const Thread& thread = trace.threads[i];
        const auto id = static_cast<ThreadId>(i);
        const auto fresh = static_cast<std::uint32_t>(m_processes.size());
        std::uint32_t index = fresh;
        if (thread.pid != Tid::Unknown) {
            const std::int64_t key = std::int64_t{valueOf(thread.host)} << 32 | valueOf(thread.pid);
            auto known = latestWithPid.find(key);
            if (known == latestWithPid.end()) {
                known = latestWithPid.insert(key, fresh);
            } else if (thread.tid == thread.pid) {
                // A second leader, born after the first one died, is a new process with a reused pid.
                const Thread& leader = trace.thread(m_processes[*known].leader);
                if (leader.tid == leader.pid && leader.states.span().end <= thread.states.span().begin)
                    *known = fresh;
            }
            index = *known;
        }
        if (index == fresh)
            m_processes.push_back({id, id});
        if (thread.tid == thread.pid)
            m_processes[index].leader = id;
        m_processOf[i] = index;
    }
}

void ThreadGroups::rankThreads(const Trace& trace, ThreadOrder order)
{
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        if (m_ranks[i].snapshot != Rank::never)
            continue;
        const Thread& thread = trace.threads[i];
        const StateTotals time = thread.states.totals(thread.states.span());
        m_processes[m_processOf[i]].onCpu += time.onCpu();
        if (!wantedCpu(time) && thread.lanes.empty() && (thread.hasStates() || trace.hasKernelTrace()))
            continue;
        const Duration weight = !thread.hasStates()             ? timeInSpans(trace, thread)
                                : order == ThreadOrder::Busiest ? time.onCpu()
                                                                : time[State::WaitCpu];
        m_ranks[i] = {m_snapshot, order == ThreadOrder::Pid ? valueOf(thread.tid) : -weight.count()};
    }
}

void ThreadGroups::arrange(const Trace& trace, ThreadOrder order)
{
    m_neverRan.clear();
    std::vector<std::pair<Rank, std::uint32_t>> processRanks(m_processes.size());
    for (std::size_t i = 0; i < m_ranks.size(); ++i) {
        const Rank rank = m_ranks[i];
        if (rank.snapshot == Rank::never) {
            m_neverRan.push_back(static_cast<ThreadId>(i));
            continue;
        }
        ++m_processes[m_processOf[i]].count;
        auto& [processRank, index] = processRanks[m_processOf[i]];
        index = m_processOf[i];
        if (order == ThreadOrder::Busiest && rank.snapshot == processRank.snapshot)
            processRank.value += rank.value;
        else if (order == ThreadOrder::Pid && trace.threads[i].pid != Tid::Unknown)
            processRank = std::min(processRank, {rank.snapshot, valueOf(trace.threads[i].pid)});
        else
            processRank = std::min(processRank, rank);
    }
    std::erase_if(processRanks, [](const auto& ranked) { return ranked.first.snapshot == Rank::never; });
    std::ranges::sort(processRanks);

    m_processOrder.clear();
    std::uint32_t placed = 0;
    for (const auto& [rank, index] : processRanks) {
        m_processOrder.push_back(index);
        m_processes[index].begin = placed;
        placed += std::exchange(m_processes[index].count, 0);
    }
    std::vector<std::pair<Rank, ThreadId>> threads(placed);
    for (std::size_t i = 0; i < m_ranks.size(); ++i) {
        if (Process& process = m_processes[m_processOf[i]]; m_ranks[i].snapshot != Rank::never)
            threads[process.begin + process.count++] = {m_ranks[i], static_cast<ThreadId>(i)};
    }
    for (const Process& process : m_processes)
        std::sort(threads.begin() + process.begin, threads.begin() + process.begin + process.count);
    m_threads.resize(placed);
    std::ranges::transform(threads, m_threads.begin(), &std::pair<Rank, ThreadId>::second);
}

} // namespace stallview
