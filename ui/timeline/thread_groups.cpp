#include "ui/timeline/thread_groups.h"

#include <QHash>

#include <algorithm>
#include <numeric>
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
    m_tree = analysis::ProcessTree(trace);
    sort(trace, order, keepOrder);
}

void ThreadGroups::sort(const Trace& trace, ThreadOrder order, bool keepOrder)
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
    QHash<std::pair<std::uint16_t, QStringView>, std::uint32_t> firstOfName;
    firstOfName.reserve(std::ssize(ranked));
    // By position in `ranked`: the first with its name, and for such a first, how many have that name.
    std::vector<std::uint32_t> firsts(ranked.size());
    std::vector<std::uint32_t> namesakes(ranked.size());
    for (std::uint32_t i = 0; i < ranked.size(); ++i) {
        const std::uint32_t process = ranked[i].second;
        std::uint32_t& first =
            firstOfName[{valueOf(trace.thread(m_processes[process].leader).host), m_tree.name(trace, process)}];
        first = first == 0 ? i + 1 : first;
        ++namesakes[firsts[i] = first - 1];
    }
    std::vector<Rank> ranks(ranked.size());
    for (std::uint32_t i = 0; i < ranked.size(); ++i) {
        firsts[i] = namesakes[firsts[i]] < fewestFolded ? i : firsts[i];
        if (firsts[i] == i)
            ranks[i] = ranked[i].first;
        else if (order == ThreadOrder::Busiest && ranked[i].first.snapshot == ranks[firsts[i]].snapshot)
            ranks[firsts[i]].value += ranked[i].first.value;
    }
    std::vector<std::uint32_t> positions(ranked.size());
    std::iota(positions.begin(), positions.end(), 0U);
    const auto keyOf = [&](std::uint32_t i) { return std::pair(ranks[firsts[i]], ranked[firsts[i]].second); };
    if (!std::ranges::is_sorted(positions, {}, keyOf))
        std::ranges::stable_sort(positions, {}, keyOf);

    m_families.clear();
    m_processOrder.clear();
    for (const std::uint32_t i : positions) {
        if (firsts[i] == i)
            m_families.push_back({.begin = static_cast<std::uint32_t>(m_processOrder.size())});
        Family& family = m_families.back();
        Process& process = m_processes[ranked[i].second];
        process.family = static_cast<std::uint32_t>(m_families.size() - 1);
        family.first = std::min(family.first, process.first);
        family.onCpu += process.onCpu;
        family.threads += process.count;
        ++family.count;
        m_processOrder.push_back(ranked[i].second);
    }
}

} // namespace stallview::ui
