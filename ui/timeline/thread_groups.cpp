#include "ui/timeline/thread_groups.h"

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
    m_grouping = analysis::Processes(trace);
    m_tree.reset();
    readThreads(trace);
    numberNames(trace);
    sort(order, keepOrder);
}

void ThreadGroups::sort(ThreadOrder order, bool keepOrder)
{
    if (!keepOrder)
        m_ranks.clear();
    m_ranks.resize(m_keys.size());
    ++m_snapshot;
    rankThreads(order);
    arrange(order);
}

const analysis::ProcessTree& ThreadGroups::tree(const Trace& trace) const
{
    return m_tree ? *m_tree : m_tree.emplace(trace);
}

void ThreadGroups::readThreads(const Trace& trace)
{
    m_processes.clear();
    for (const analysis::Processes::Process& process : m_grouping.processes())
        m_processes.push_back({process.first, process.leader});
    m_onCpu.clear();
    m_keys.resize(trace.threads.size());
    m_hasOneRow.resize(trace.threads.size());
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const Thread& thread = trace.threads[i];
        const StateTotals time = thread.states.totals(thread.states.extent());
        m_processes[m_grouping.processOf(static_cast<ThreadId>(i))].onCpu += time.onCpu();
        m_onCpu[thread.host] += time.onCpu();
        m_hasOneRow[i] = thread.hasStates() && thread.lanes.empty();
        SortKeys& keys = m_keys[i] = {time.onCpu(), time[State::WaitCpu], thread.tid, thread.pid};
        keys.ran = wantedCpu(time) || !thread.lanes.empty() || (!thread.hasStates() && !trace.hasKernelTrace());
        if (!thread.hasStates())
            keys.busy = keys.waited = timeInSpans(trace, thread);
    }
}

void ThreadGroups::numberNames(const Trace& trace)
{
    // Names that no process bears any more must not pile up.
    if (std::cmp_greater(m_nameNumbers.size(), 2 * m_processes.size())) {
        m_nameNumbers.clear();
        m_names.clear();
    }
    const std::size_t known = m_names.size();
    m_names.resize(m_processes.size());
    for (std::uint32_t i = 0; i < m_processes.size(); ++i) {
        const std::uint16_t host = valueOf(trace.thread(m_processes[i].leader).host);
        const QString& name = m_grouping.name(trace, i);
        NumberedName& numbered = m_names[i];
        if (i < known && numbered.name.first == host && numbered.name.second.isSharedWith(name))
            continue;
        numbered.name = {host, name};
        const auto next = static_cast<std::uint32_t>(m_nameNumbers.size());
        std::uint32_t& number = m_nameNumbers[numbered.name];
        if (m_nameNumbers.size() > next)
            number = next;
        numbered.number = number;
    }
}

void ThreadGroups::rankThreads(ThreadOrder order)
{
    for (std::size_t i = 0; i < m_keys.size(); ++i) {
        const SortKeys& keys = m_keys[i];
        if (m_ranks[i].snapshot != Rank::never || !keys.ran)
            continue;
        const Duration weight = order == ThreadOrder::Busiest ? keys.busy : keys.waited;
        m_ranks[i] = {m_snapshot, order == ThreadOrder::Pid ? valueOf(keys.tid) : -weight.count()};
    }
}

void ThreadGroups::arrange(ThreadOrder order)
{
    m_neverRan.clear();
    for (Process& process : m_processes)
        process.count = 0;
    std::vector<std::pair<Rank, std::uint32_t>> processRanks(m_processes.size());
    for (std::size_t i = 0; i < m_ranks.size(); ++i) {
        const Rank rank = m_ranks[i];
        if (rank.snapshot == Rank::never) {
            m_neverRan.push_back(static_cast<ThreadId>(i));
            continue;
        }
        const std::uint32_t process = m_grouping.processOf(static_cast<ThreadId>(i));
        ++m_processes[process].count;
        auto& [processRank, index] = processRanks[process];
        index = process;
        if (order == ThreadOrder::Busiest && rank.snapshot == processRank.snapshot)
            processRank.value += rank.value;
        else if (order == ThreadOrder::Pid && m_keys[i].pid != Tid::Unknown)
            processRank = std::min(processRank, {rank.snapshot, valueOf(m_keys[i].pid)});
        else
            processRank = std::min(processRank, rank);
    }
    std::erase_if(processRanks, [](const auto& ranked) { return ranked.first.snapshot == Rank::never; });
    std::ranges::sort(processRanks);

    std::uint32_t placed = 0;
    for (Process& process : m_processes) {
        process.begin = placed;
        placed += std::exchange(process.count, 0);
    }
    m_threads.resize(placed);
    for (std::size_t i = 0; i < m_ranks.size(); ++i) {
        const auto thread = static_cast<ThreadId>(i);
        if (Process& process = m_processes[m_grouping.processOf(thread)]; ran(thread))
            m_threads[process.begin + process.count++] = thread;
    }
    for (const Process& process : m_processes) {
        std::ranges::sort(std::span(m_threads).subspan(process.begin, process.count), {},
                          [this](ThreadId thread) { return std::pair(m_ranks[indexOf(thread)], thread); });
    }
    gatherFamilies(order, processRanks);
}

void ThreadGroups::gatherFamilies(ThreadOrder order, std::span<const std::pair<Rank, std::uint32_t>> ranked)
{
    // Two or three of a name are more likely different services than one job.
    constexpr std::size_t fewestFolded = 4;
    std::vector<std::uint32_t> firstOfName(m_nameNumbers.size(), static_cast<std::uint32_t>(ranked.size()));
    // By position in `ranked`: the first with its name, and for such a first, how many have that name.
    std::vector<std::uint32_t> firsts(ranked.size());
    std::vector<std::uint32_t> namesakes(ranked.size());
    for (std::uint32_t i = 0; i < ranked.size(); ++i) {
        std::uint32_t& first = firstOfName[m_names[ranked[i].second].number];
        first = std::min(first, i);
        ++namesakes[firsts[i] = first];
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
        family.onlyThread = family.threads == 1 ? m_threads[process.begin] : ThreadId::Unknown;
        ++family.count;
        m_processOrder.push_back(ranked[i].second);
    }
}

} // namespace stallview::ui
