#include "ui/timeline/row_model.h"

#include "core/analysis/thread_filter.h"
#include "ui/row_items.h"
#include "ui/timeline/row_shape.h"

#include <algorithm>

namespace stallview::ui {
namespace {

bool isActive(const Trace& trace, const Thread& thread, TimeRange range)
{
    return wantedCpu(thread.states.totals(range)) || std::ranges::any_of(thread.lanes, [&](LaneId lane) {
               return std::ranges::any_of(levelsOf(trace, RowId::ofSpans(lane, 0, true)),
                                          [range](const SpanLevel& level) { return level.totals(range).count > 0; });
           });
}

/// Text needs a line, so a row never shrinks below that.
RowSize resized(RowSize size, RowHeight wanted)
{
    const int line = metrics().line;
    if (wanted == RowHeight::Compact) {
        const int cut = std::clamp(size.height - line - 1, 0, size.height / 4);
        const int above = size.barTop < line ? std::min(size.barTop, cut) : 0;
        return {size.height - cut, size.barTop - above, size.barHeight - (cut - above)};
    }
    const int more = wanted == RowHeight::Tall ? line : wanted == RowHeight::Tallest ? 3 * line : 0;
    return {size.height + more, size.barTop, size.barHeight + more};
}

} // namespace

RowModel::RowModel(const ViewState& view) : m_view(view)
{
    connect(&view, &ViewState::traceChanged, this, &RowModel::takeTrace);
    connect(&view, &ViewState::bookmarksChanged, this, &RowModel::rebuild);
    connect(&view, &ViewState::rowHeightChanged, this, &RowModel::rebuild);
    connect(&view, &ViewState::pinnedRowsChanged, this, &RowModel::rebuild);
    connect(&view, &ViewState::raisedRowsChanged, this, [this] {
        m_turned.erase(RowId::of(Heading::Raised));
        rebuild();
    });
    connect(&view, &ViewState::filterChanged, this, [this] {
        m_turnedWhileFiltering.clear();
        rebuild();
    });
    connect(&view, &ViewState::threadOrderChanged, this, [this] {
        m_groups.sort(m_view.threadOrder());
        rebuild();
    });
    takeTrace(false);
}

void RowModel::takeTrace(bool isSameRecording)
{
    if (!isSameRecording) {
        m_turned.clear();
        m_foldsProcesses = m_unfoldsNames = false;
    }
    m_foldLoads.setTrace(m_view.trace(), isSameRecording);
    m_memberships.clear();
    if (const TracePtr& trace = m_view.trace()) {
        m_groups.update(*trace, m_view.threadOrder(), isSameRecording && trace->loadedUntil);
        for (std::size_t i = 0; i < trace->laneGroups.size(); ++i) {
            for (const GroupMember& member : trace->laneGroups[i].members)
                m_memberships.emplace(member.thread, Membership{static_cast<LaneGroupId>(i), &member});
        }
    }
    rebuild();
}

void RowModel::rebuild()
{
    emit aboutToChange();
    m_rows.clear();
    m_otherRows.clear();
    m_foldedThreads.clear();
    applyFilter();
    m_pinnedHeight = 0;
    const TracePtr& trace = m_view.trace();
    m_threadRows.assign(trace ? trace->threads.size() : 0, -1);
    m_laneRows.assign(trace ? trace->lanes.size() : 0, -1);
    if (trace) {
        // It holds no rows, but room for the notes.
        if (!m_view.bookmarks().empty())
            add({.id = RowId::of(Heading::Bookmarks)});
        addSection(RowId::of(Heading::Pinned), m_view.pinnedRows());
        m_pinnedHeight = height();
        std::vector<RowId> raised;
        for (const ThreadId thread : m_view.raisedRows().threads) {
            if (isThread(thread))
                raised.push_back(RowId::of(thread));
        }
        std::ranges::copy(m_view.raisedRows().resources, std::back_inserter(raised));
        // What is found in a GC log has no threads, but its sentence belongs in the picture.
        if (raised.empty() && !m_view.raisedRows().finding.isEmpty())
            add({.id = RowId::of(Heading::Raised)});
        addSection(RowId::of(Heading::Raised), raised);
        addGroups(std::nullopt);
        for (qsizetype host = 0; host < std::max<qsizetype>(1, trace->hosts.size()); ++host) {
            addCpus(static_cast<HostId>(host));
            addGroups(static_cast<HostId>(host));
            addThreads(static_cast<HostId>(host));
        }
    }
    emit changed();
}

void RowModel::addGroups(std::optional<HostId> host)
{
    for (std::uint32_t i = 0; i < trace().laneGroups.size(); ++i) {
        const LaneGroup& group = trace().laneGroups[i];
        if (group.host != host)
            continue;
        std::vector<RowId> lanes;
        for (const LaneId lane : group.lanes)
            lanes.push_back(firstRowOf(lane));
        if (lanes.empty() && !group.note.isEmpty())
            add({.id = RowId::of(Heading::Group, i)});
        addSection(RowId::of(Heading::Group, i), lanes);
    }
}

void RowModel::addCpus(HostId host)
{
    const std::vector<Cpu>& cpus = m_view.trace()->cpus;
    std::vector<RowId> members;
    for (std::size_t i = 0; i < cpus.size(); ++i) {
        if (cpus[i].host == host)
            members.push_back(RowId::of(static_cast<CpuId>(i)));
    }
    addSection(RowId::of(Heading::Cpus, valueOf(host)), members);
}

void RowModel::addThreads(HostId host)
{
    const Trace& trace = *m_view.trace();
    if (trace.threads.empty())
        return;
    const auto isOnHost = [&](ThreadId thread) { return trace.hosts.size() < 2 || trace.thread(thread).host == host; };
    std::vector<RowId> members;
    std::vector<ThreadId> sleepers;
    std::ranges::copy_if(m_groups.neverRan(), std::back_inserter(sleepers), isOnHost);
    const RowId heading = RowId::of(Heading::Threads, valueOf(host));
    if (isFolded(heading)) {
        for (const ThreadGroups::Family& family : m_groups.families()) {
            for (const std::uint32_t index : m_groups.processesOf(family)) {
                if (isOnHost(family.first))
                    select(m_groups.threadsOf(m_groups.process(index)), members);
            }
        }
        select(sleepers, members);
        return addHeading(heading, members, 0);
    }
    const std::size_t headingRow = m_rows.size();
    add({.id = heading});
    std::size_t count = 0;
    for (const ThreadGroups::Family& family : m_groups.families())
        count += isOnHost(family.first) ? addFamily(family, members) : 0;
    members.clear();
    select(sleepers, members);
    m_rows[headingRow].count = static_cast<std::uint32_t>(count + members.size());
    m_rows[headingRow].canFold = m_rows[headingRow].count > 0;
    addSection(RowId::of(Heading::NeverRan, valueOf(host)), members, 1);
}

void RowModel::select(std::span<const ThreadId> threads, std::vector<RowId>& members) const
{
    for (const ThreadId thread : threads) {
        if (!isListedAbove(RowId::of(thread)) && matches(thread))
            members.push_back(RowId::of(thread));
    }
}

std::size_t RowModel::addFamily(const ThreadGroups::Family& family, std::vector<RowId>& members)
{
    if (const ThreadId thread = family.onlyThread; isThread(thread)) {
        const bool isListed = matches(thread) && !isListedAbove(RowId::of(thread));
        if (isListed)
            addMember(RowId::of(thread));
        return isListed ? 1 : 0;
    }
    std::uint8_t depth = 0;
    if (family.count > 1) {
        members.clear();
        std::size_t processes = 0;
        for (const std::uint32_t index : m_groups.processesOf(family)) {
            const std::size_t before = members.size();
            select(m_groups.threadsOf(m_groups.process(index)), members);
            processes += members.size() > before ? 1 : 0;
        }
        // A single process that the filter leaves needs no heading for its name.
        if (processes > 1) {
            addHeading(RowId::of(Heading::Name, valueOf(family.first)), members, 1);
            if (m_rows.back().isFoldedHeading)
                return members.size();
            depth = 1;
        }
    }
    std::size_t count = 0;
    for (const std::uint32_t index : m_groups.processesOf(family)) {
        const ThreadGroups::Process& process = m_groups.process(index);
        members.clear();
        select(m_groups.threadsOf(process), members);
        count += members.size();
        if (process.count > 1)
            addSection(RowId::of(Heading::Process, valueOf(process.first)), members, depth + 1);
        else if (!members.empty())
            addMember(members.front(), 2 * depth);
    }
    return count;
}

void RowModel::addHeading(RowId heading, const std::vector<RowId>& members, std::uint8_t indent)
{
    Row row{.id = heading, .count = static_cast<std::uint32_t>(members.size()), .indent = indent};
    row.canFold = !members.empty();
    row.isFoldedHeading = row.canFold && isFolded(heading);
    row.firstFolded = static_cast<std::uint32_t>(m_foldedThreads.size());
    // Sleepers have nothing to draw, and a finding needs the room for its sentence.
    if (row.isFoldedHeading && !heading.is(Heading::NeverRan) && !heading.is(Heading::Raised)) {
        for (const RowId id : members) {
            if (isThread(id.thread()))
                m_foldedThreads.push_back(id.thread());
        }
    }
    row.foldedThreads = static_cast<std::uint32_t>(m_foldedThreads.size()) - row.firstFolded;
    add(row);
}

void RowModel::addSection(RowId heading, const std::vector<RowId>& members, std::uint8_t indent)
{
    if (members.empty())
        return;
    addHeading(heading, members, indent);
    if (m_rows.back().isFoldedHeading)
        return;
    for (const RowId id : members) {
        if (!isListedAbove(id))
            addMember(id, indent == 0 ? 0 : indent + 1);
    }
}

void RowModel::addMember(RowId id, std::uint8_t indent)
{
    if (id.lane() != LaneId::None)
        return addLane(id.lane(), indent);
    if (!isThread(id.thread()))
        return add({.id = id, .indent = indent});
    if (m_groups.hasOneRow(id.thread()))
        return add({.id = id, .thread = id.thread(), .indent = indent});
    const Thread& thread = trace().thread(id.thread());
    bool isNamed = thread.hasStates() ||
                   std::ranges::all_of(thread.lanes, [this](LaneId lane) { return m_laneRows[indexOf(lane)] >= 0; });
    if (isNamed)
        add({.id = id, .thread = id.thread(), .indent = indent});
    for (const LaneId lane : thread.lanes) {
        if (m_laneRows[indexOf(lane)] >= 0)
            continue;
        if (std::exchange(isNamed, true))
            addLane(lane, indent + 2);
        else
            addLane(lane, indent, id.thread());
    }
}

void RowModel::addLane(LaneId id, std::uint8_t indent, ThreadId named)
{
    m_laneRows[indexOf(id)] = static_cast<std::int32_t>(m_rows.size());
    const SpanLane* spans = trace().lane(id).spans();
    if (!spans)
        return add({.id = RowId::ofCounter(id), .thread = named, .indent = indent});
    const std::uint32_t shown = levelsShown(id);
    for (std::uint32_t level = 0; level < shown; ++level) {
        add({.id = RowId::ofSpans(id, level, level + 1 == shown && shown < spans->levels.size()),
             .thread = level == 0 ? named : ThreadId::Unknown,
             .indent = indent,
             .canFold = level == 0 && spans->levels.size() > 1});
    }
}

void RowModel::add(Row row)
{
    const auto position = static_cast<std::int32_t>(m_rows.size());
    if (isThread(row.thread))
        m_threadRows[indexOf(row.thread)] = position;
    else if (row.id.lane() == LaneId::None)
        m_otherRows.push_back(position);
    row.top = height();
    const RowSize size = shapeOf(row.id).size(trace(), row);
    const bool hasBars =
        !row.id.isHeading() || row.foldedThreads > 0 || (row.isFoldedHeading && row.id.is(Heading::Cpus));
    static_cast<RowSize&>(row) = hasBars ? resized(size, m_view.rowHeight()) : size;
    m_rows.push_back(row);
}

RowId RowModel::firstRowOf(LaneId id) const
{
    return trace().lane(id).spans() ? RowId::ofSpans(id) : RowId::ofCounter(id);
}

/// A lane that begins with some of its levels turns to all of them, and one that begins with all turns to one.
std::uint32_t RowModel::levelsShown(LaneId id) const
{
    const Lane& lane = trace().lane(id);
    const auto all = std::max(1U, static_cast<std::uint32_t>(lane.spans()->levels.size()));
    const std::uint32_t atFirst = std::clamp(lane.info.levelsShown, 1U, all);
    if (!m_turned.contains(RowId::ofSpans(id)))
        return atFirst;
    return atFirst < all ? all : 1;
}

bool RowModel::isListedAbove(RowId id) const
{
    if (isThread(id.thread()))
        return m_threadRows[id.index] >= 0;
    const std::vector<RowId>& raised = m_view.raisedRows().resources;
    return (m_view.isPinned(id) || std::ranges::find(raised, id) != raised.end()) && find(id);
}

/// In the trace's order, which is far quicker to read than that of the rows.
void RowModel::applyFilter()
{
    const analysis::ThreadFilter filter(m_view.filter());
    const std::optional<TimeRange>& range = m_view.activeRange();
    m_isFiltering = !filter.isEmpty();
    m_matches.assign(m_view.trace() ? trace().threads.size() : 0, true);
    for (std::size_t i = 0; i < m_matches.size() && (m_isFiltering || range); ++i) {
        m_matches[i] = filter.passes(trace(), static_cast<ThreadId>(i)) &&
                       (!range || isActive(trace(), trace().threads[i], *range));
    }
}

std::size_t RowModel::matchesAbove() const
{
    std::set<ThreadId> above(m_view.raisedRows().threads.begin(), m_view.raisedRows().threads.end());
    for (const RowId row : m_view.pinnedRows())
        above.insert(row.thread());
    return std::ranges::count_if(above, [this](ThreadId thread) { return isThread(thread) && matches(thread); });
}

std::span<const Row> RowModel::rowsBetween(int top, int bottom) const
{
    const auto first = std::ranges::partition_point(m_rows, [top](const Row& row) { return row.bottom() <= top; });
    return {first, std::partition_point(first, m_rows.end(), [bottom](const Row& row) { return row.top < bottom; })};
}

const Row* RowModel::find(RowId id) const
{
    const auto rowIn = [&](const std::vector<std::int32_t>& positions) {
        return id.index < positions.size() && positions[id.index] >= 0 ? &m_rows[positions[id.index]] : nullptr;
    };
    if (isThread(id.thread()))
        return rowIn(m_threadRows);
    if (id.lane() != LaneId::None) {
        const Row* first = rowIn(m_laneRows);
        return first && first->id.shape == RowId::Shape::Spans ? first + std::min(id.level, levelsShown(id.lane()) - 1)
                                                               : first;
    }
    const auto found = std::ranges::find(m_otherRows, id, [this](std::int32_t row) { return m_rows[row].id; });
    return found == m_otherRows.end() ? nullptr : &m_rows[*found];
}

bool RowModel::foldsWithFilter(RowId id) const
{
    return m_isFiltering &&
           (id.is(Heading::Threads) || id.is(Heading::NeverRan) || id.is(Heading::Process) || id.is(Heading::Name));
}

bool RowModel::isFolded(RowId id) const
{
    if (id.shape == RowId::Shape::Spans)
        return levelsShown(id.lane()) < trace().lane(id.lane()).spans()->levels.size();
    if (foldsWithFilter(id))
        return m_turnedWhileFiltering.contains(id);
    constexpr std::size_t mostCpusUnfolded = 8;
    const bool beginsFolded = id.is(Heading::NeverRan) || (id.is(Heading::Name) && !m_unfoldsNames) ||
                              (id.is(Heading::Cpus) && m_foldsManyCpus && trace().cpus.size() > mostCpusUnfolded) ||
                              (id.is(Heading::Process) && m_foldsProcesses) ||
                              (id.is(Heading::Group) && trace().laneGroups[id.index].beginsFolded);
    return beginsFolded != m_turned.contains(id);
}

void RowModel::setFolded(RowId id, bool folded)
{
    if (isFolded(id) == folded || !(id.isHeading() || id.shape == RowId::Shape::Spans))
        return;
    if (std::set<RowId>& turned = foldsWithFilter(id) ? m_turnedWhileFiltering : m_turned; !turned.erase(id.whole()))
        turned.insert(id.whole());
    rebuild();
}

void RowModel::setProcessesFolded(bool folded)
{
    std::erase_if(m_turned, [](RowId id) { return id.is(Heading::Process) || id.is(Heading::Name); });
    m_foldsProcesses = folded;
    m_unfoldsNames = !folded;
    m_turnedWhileFiltering.clear();
    for (const Row& row : m_rows) {
        if (folded && foldsWithFilter(row.id) && row.indent > 0)
            m_turnedWhileFiltering.insert(row.id);
    }
    rebuild();
}

void RowModel::foldManyCpus()
{
    m_foldsManyCpus = true;
    rebuild();
}

void RowModel::uncover(RowId id)
{
    if (id.shape == RowId::Shape::Spans && id.level > 0 && id.level + 1 >= levelsShown(id.lane()))
        setFolded(id, false);
    if (find(id))
        return;
    if (id.shape == RowId::Shape::Cpu) {
        setFolded(RowId::of(Heading::Cpus, valueOf(trace().cpu(id.cpu()).host)), false);
    } else if (const ThreadId thread = threadOf(trace(), id); isThread(thread)) {
        const std::uint32_t host = valueOf(trace().thread(thread).host);
        setFolded(RowId::of(Heading::Threads, host), false);
        if (m_groups.ran(thread) && m_groups.familyOf(thread).count > 1)
            setFolded(RowId::of(Heading::Name, valueOf(m_groups.familyOf(thread).first)), false);
        setFolded(m_groups.ran(thread) ? RowId::of(Heading::Process, valueOf(m_groups.processOf(thread).first))
                                       : RowId::of(Heading::NeverRan, host),
                  false);
    } else if (id.lane() != LaneId::None) {
        setFolded(RowId::of(Heading::Group, valueOf(trace().lane(id.lane()).info.group)), false);
    }
}

const Membership* RowModel::membership(ThreadId thread) const
{
    const auto found = m_memberships.find(thread);
    return found == m_memberships.end() ? nullptr : &found->second;
}

} // namespace stallview::ui
