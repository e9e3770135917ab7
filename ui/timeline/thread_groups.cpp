#include "ui/timeline/thread_groups.h"

#include <QHash>

#include <algorithm>
#include <utility>

namespace stallview::ui {
namespace {

Duration timeInSpans(const Trace& trace, const Thread& thread)
{
    Duration time{};
    for (const LaneId id : thread.lanes) {
        const SpanLane* lane = trace.lane(id).spans();
        if (!lane || lane->levels.empty())
            continue;
        time += lane->levels.front().totals(trace.extent).covered;
        // An idle thread sleeps the longest.
        if (lane->categories[indexOf(Category::Sleep)]) {
            lane->levels.front().forEach(trace.extent, [&](const Span& span) {
                time -= span.category == Category::Sleep ? span.range.clippedTo(trace.extent).length() : 0ns;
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
    m_tree = analysis::ProcessTree(trace);
    m_processes.clear();
    m_onCpu.clear();
    for (const analysis::ProcessTree::Process& process : m_tree.processes()) {
        m_processes.push_back({process.first, process.leader});
        m_onCpu.try_emplace(trace.thread(process.first).host);
    }
}

void ThreadGroups::rankThreads(const Trace& trace, ThreadOrder order)
{
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        if (m_ranks[i].snapshot != Rank::never)
            continue;
        const Thread& thread = trace.threads[i];
        const StateTotals time = thread.states.totals(thread.states.extent());
        m_processes[m_tree.processOf(static_cast<ThreadId>(i))].onCpu += time.onCpu();
        m_onCpu[thread.host] += time.onCpu();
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
        ++m_processes[m_tree.processOf(static_cast<ThreadId>(i))].count;
        auto& [processRank, index] = processRanks[m_tree.processOf(static_cast<ThreadId>(i))];
        index = m_tree.processOf(static_cast<ThreadId>(i));
        if (order == ThreadOrder::Busiest && rank.snapshot == processRank.snapshot)
            processRank.value += rank.value;
        else if (order == ThreadOrder::Pid && trace.threads[i].pid != Tid::Unknown)
            processRank = std::min(processRank, {rank.snapshot, valueOf(trace.threads[i].pid)});
        else
            processRank = std::min(processRank, rank);
    }
    std::erase_if(processRanks, [](const auto& ranked) { return ranked.first.snapshot == Rank::never; });
    std::ranges::sort(processRanks);

    std::uint32_t placed = 0;
    for (const auto& [rank, index] : processRanks) {
        m_processes[index].begin = placed;
        placed += std::exchange(m_processes[index].count, 0);
    }
    std::vector<std::pair<Rank, ThreadId>> threads(placed);
    for (std::size_t i = 0; i < m_ranks.size(); ++i) {
        if (Process& process = m_processes[m_tree.processOf(static_cast<ThreadId>(i))];
            m_ranks[i].snapshot != Rank::never)
            threads[process.begin + process.count++] = {m_ranks[i], static_cast<ThreadId>(i)};
    }
    for (const Process& process : m_processes)
        std::sort(threads.begin() + process.begin, threads.begin() + process.begin + process.count);
    m_threads.resize(placed);
    std::ranges::transform(threads, m_threads.begin(), &std::pair<Rank, ThreadId>::second);
    gatherFamilies(trace, order, processRanks);
}

void ThreadGroups::gatherFamilies(const Trace& trace, ThreadOrder order,
                                  std::span<const std::pair<Rank, std::uint32_t>> ranked)
{
    // Two or three of a name are more likely different services than one job.
    constexpr std::size_t fewestFolded = 4;
    using Ranked = std::pair<Rank, std::uint32_t>;
    QHash<std::pair<std::uint16_t, QString>, std::vector<Ranked>> namesakes;
    for (const Ranked& each : ranked)
        namesakes[{valueOf(trace.thread(m_processes[each.second].leader).host), m_tree.name(trace, each.second)}]
            .push_back(each);
    std::vector<std::pair<Ranked, std::span<const Ranked>>> families;
    for (const std::vector<Ranked>& members : std::as_const(namesakes)) {
        if (members.size() < fewestFolded) {
            for (const Ranked& each : members)
                families.emplace_back(each, std::span(&each, 1));
            continue;
        }
        Ranked rank = members.front();
        for (const Ranked& each : std::span(members).subspan(1)) {
            if (order == ThreadOrder::Busiest && each.first.snapshot == rank.first.snapshot)
                rank.first.value += each.first.value;
        }
        families.emplace_back(rank, members);
    }
    std::ranges::sort(families, {}, [](const auto& family) { return family.first; });

    m_families.clear();
    m_processOrder.clear();
    for (const auto& [rank, members] : families) {
        Family family{.begin = static_cast<std::uint32_t>(m_processOrder.size())};
        for (const Ranked& each : members) {
            Process& process = m_processes[each.second];
            process.family = static_cast<std::uint32_t>(m_families.size());
            family.first = std::min(family.first, process.first);
            family.onCpu += process.onCpu;
            family.threads += process.count;
            ++family.count;
            m_processOrder.push_back(each.second);
        }
        m_families.push_back(family);
    }
}

} // namespace stallview::ui
