#include "ui/timeline/row_model.h"

#include <algorithm>

namespace stallview {

RowModel::RowModel(const ViewState& view) : m_view(view)
{
    connect(&view, &ViewState::traceChanged, this, &RowModel::takeTrace);
    connect(&view, &ViewState::bookmarksChanged, this, &RowModel::rebuild);
    connect(&view, &ViewState::pinnedRowsChanged, this, &RowModel::rebuild);
    connect(&view, &ViewState::raisedRowsChanged, this, [this] {
        m_turned.erase({RowId::Kind::RaisedHeading});
        rebuild();
    });
    connect(&view, &ViewState::filterChanged, this, [this] {
        m_turnedWhileFiltering.clear();
        rebuild();
    });
    connect(&view, &ViewState::threadOrderChanged, this, [this] {
        if (m_view.trace())
            m_groups.update(*m_view.trace(), m_view.threadOrder(), false);
        rebuild();
    });
    takeTrace(false);
}

void RowModel::takeTrace(bool isSameRecording)
{
    if (!isSameRecording) {
        m_turned.clear();
        m_foldsProcesses = false;
    }
    m_jvmMembers.clear();
    m_userMarks.clear();
    m_heapPeaks.clear();
    if (const TracePtr& trace = m_view.trace()) {
        m_groups.update(*trace, m_view.threadOrder(), isSameRecording && trace->loadedUntil);
        indexJvms();
        for (std::uint32_t i = 0; !trace->loadedUntil && i < trace->userMarks.size(); ++i)
            m_userMarks[trace->userMarks[i].thread].push_back(i);
    }
    rebuild();
}

void RowModel::indexJvms()
{
    const auto& jvms = m_view.trace()->jvms;
    for (std::size_t i = 0; i < jvms.size(); ++i) {
        const std::vector<HeapSample>& heap = jvms[i]->heap;
        m_heapPeaks.push_back(heap.empty() ? 0 : std::ranges::max_element(heap, {}, &HeapSample::used)->used);
        for (const JvmThread& thread : jvms[i]->threads) {
            if (jvms[i]->clock.isPlaced() && isThread(thread.kernelThread))
                m_jvmMembers.emplace(thread.kernelThread,
                                     JvmMember{i, &thread, thread.working.within(m_view.trace()->span) > 0ns});
        }
    }
}

void RowModel::rebuild()
{
    emit aboutToChange();
    m_rows.clear();
    m_otherRows.clear();
    m_terms.clear();
    m_pinnedHeight = 0;
    const TracePtr& trace = m_view.trace();
    m_threadRows.assign(trace ? trace->threads.size() : 0, -1);
    if (trace) {
        for (const QString& part : m_view.filter().split(',')) {
            bool isNumber = false;
            const auto number = static_cast<Tid>(part.toInt(&isNumber));
            if (!part.trimmed().isEmpty())
                m_terms.push_back({QStringMatcher(part.trimmed(), Qt::CaseInsensitive),
                                   isNumber ? std::optional(number) : std::nullopt});
        }
        // It holds no rows, but room for the notes.
        if (!m_view.bookmarks().empty())
            add({RowId::Kind::BookmarksHeading});
        addSection({RowId::Kind::PinnedHeading}, m_view.pinnedRows());
        m_pinnedHeight = height();
        std::vector<RowId> raised;
        for (const ThreadId thread : m_view.raisedRows().threads) {
            if (isThread(thread))
                raised.push_back(RowId::of(thread));
        }
        addSection({RowId::Kind::RaisedHeading}, raised);
        for (std::size_t i = 0; i < trace->jvms.size(); ++i)
            addJvm(i);
        for (qsizetype host = 0; host < std::max<qsizetype>(1, trace->hosts.size()); ++host) {
            addCpus(static_cast<HostId>(host));
            addThreads(static_cast<HostId>(host));
        }
    }
    emit changed();
}

void RowModel::addJvm(std::size_t index)
{
    const Jvm& jvm = *m_view.trace()->jvms[index];
    const auto number = static_cast<std::uint16_t>(index);
    std::vector<RowId> lanes;
    const auto addLane = [&](RowId id, bool hasEvents) {
        if (hasEvents && jvm.clock.isPlaced())
            lanes.push_back(id);
    };
    addLane({RowId::Kind::Pauses, number}, !jvm.stops.empty());
    addLane({RowId::Kind::ConcurrentPhases, number}, !jvm.concurrentPhases.empty());
    addLane({RowId::Kind::Compilations, number}, !jvm.compilations.empty());
    addLane({RowId::Kind::Heap, number}, !jvm.heap.empty());
    for (std::uint16_t i = 0; i < std::min<std::size_t>(jvm.threads.size(), 0xffff); ++i) {
        addLane(RowId::ofJvmThread(number, i),
                !isThread(jvm.threads[i].kernelThread) && jvm.threads[i].working.within(m_view.trace()->span) > 0ns);
    }
    if (lanes.empty())
        add({RowId::Kind::JvmHeading, number});
    addSection({RowId::Kind::JvmHeading, number}, lanes);
}

void RowModel::addCpus(HostId host)
{
    const std::vector<Cpu>& cpus = m_view.trace()->cpus;
    std::vector<RowId> members;
    for (std::size_t i = 0; i < cpus.size(); ++i) {
        if (cpus[i].host == host)
            members.push_back(RowId::of(static_cast<CpuId>(i)));
    }
    addSection({RowId::Kind::CpusHeading, valueOf(host)}, members);
}

void RowModel::addThreads(HostId host)
{
    const Trace& trace = *m_view.trace();
    if (trace.threads.empty())
        return;
    const auto isOnHost = [&](ThreadId thread) { return trace.hosts.size() < 2 || trace.thread(thread).host == host; };
    std::vector<RowId> members;
    const auto select = [&](std::span<const ThreadId> threads) {
        members.clear();
        for (const ThreadId thread : threads) {
            if (isOnHost(thread) && !isListedAbove(RowId::of(thread)) && matches(thread))
                members.push_back(RowId::of(thread));
        }
    };
    const RowId heading{RowId::Kind::ThreadsHeading, valueOf(host)};
    const bool isOpen = !isFolded(heading);
    const std::size_t headingRow = m_rows.size();
    add(heading);
    for (const std::uint32_t index : m_groups.processOrder()) {
        const ThreadGroups::Process& process = m_groups.process(index);
        select(m_groups.threadsOf(process));
        m_rows[headingRow].count += members.size();
        if (isOpen && process.count > 1)
            addSection({RowId::Kind::Process, valueOf(process.first)}, members);
        else if (isOpen && !members.empty())
            add(members.front());
    }
    select(m_groups.neverRan());
    m_rows[headingRow].count += members.size();
    if (isOpen)
        addSection({RowId::Kind::NeverRanHeading, valueOf(host)}, members);
}

void RowModel::addSection(RowId heading, const std::vector<RowId>& members)
{
    if (members.empty())
        return;
    add(heading, members.size());
    if (isFolded(heading))
        return;
    const bool indents = heading.kind == RowId::Kind::Process || heading.kind == RowId::Kind::NeverRanHeading;
    for (const RowId id : members) {
        if (heading.kind == RowId::Kind::PinnedHeading || !isListedAbove(id))
            add(id, 0, indents);
    }
}

void RowModel::add(RowId id, std::size_t count, bool isIndented)
{
    const auto position = static_cast<std::int32_t>(m_rows.size());
    if (id.kind == RowId::Kind::Thread)
        m_threadRows[id.index] = position;
    else
        m_otherRows.push_back(position);
    m_rows.push_back({id, height(), heightOf(id), static_cast<std::uint32_t>(count), isIndented});
}

bool RowModel::isListedAbove(RowId id) const
{
    return id.kind == RowId::Kind::Thread ? m_threadRows[id.index] >= 0 : m_view.isPinned(id) && find(id);
}

bool RowModel::matches(ThreadId id) const
{
    const Thread& thread = m_view.trace()->thread(id);
    if (const std::optional<TimeRange>& range = m_view.activeRange(); range && !wantedCpu(thread.states.totals(*range)))
        return false;
    return m_terms.empty() || std::ranges::any_of(m_terms, [&](const FilterTerm& term) {
               return term.number == thread.tid || term.number == thread.pid || term.text.indexIn(thread.name) >= 0;
           });
}

std::size_t RowModel::matchesAbove() const
{
    std::set<ThreadId> above(m_view.raisedRows().threads.begin(), m_view.raisedRows().threads.end());
    for (const RowId row : m_view.pinnedRows())
        above.insert(row.thread());
    return std::ranges::count_if(above, [this](ThreadId thread) { return isThread(thread) && matches(thread); });
}

int RowModel::heightOf(RowId id) const
{
    const Metrics& sizes = metrics();
    switch (id.kind) {
    case RowId::Kind::Thread: {
        const JvmMember* member = jvmMember(id.thread());
        return sizes.row() + (member && member->hasWork ? sizes.workLane() : 0);
    }
    case RowId::Kind::Cpu:
        return m_view.trace()->cpus.size() > 16 ? sizes.denseRow() : sizes.row() + sizes.queueLane();
    case RowId::Kind::Heap:
        return sizes.row() * (m_view.trace()->cpus.empty() ? 6 : 3) / 2;
    case RowId::Kind::Process:
    case RowId::Kind::NeverRanHeading:
        return sizes.row();
    default:
        return id.folds() ? sizes.heading() : sizes.row();
    }
}

std::span<const Row> RowModel::rowsBetween(int top, int bottom) const
{
    const auto first = std::ranges::partition_point(m_rows, [top](const Row& row) { return row.bottom() <= top; });
    return {first, std::partition_point(first, m_rows.end(), [bottom](const Row& row) { return row.top < bottom; })};
}

const Row* RowModel::find(RowId id) const
{
    if (id.kind == RowId::Kind::Thread)
        return id.index < m_threadRows.size() && m_threadRows[id.index] >= 0 ? &m_rows[m_threadRows[id.index]]
                                                                             : nullptr;
    const auto found = std::ranges::find(m_otherRows, id, [this](std::int32_t row) { return m_rows[row].id; });
    return found == m_otherRows.end() ? nullptr : &m_rows[*found];
}

bool RowModel::isFolded(RowId heading) const
{
    if (!m_terms.empty() && heading.kind >= RowId::Kind::ThreadsHeading)
        return m_turnedWhileFiltering.contains(heading);
    const bool beginsFolded =
        heading.kind == RowId::Kind::NeverRanHeading || (heading.kind == RowId::Kind::Process && m_foldsProcesses);
    return beginsFolded != m_turned.contains(heading);
}

void RowModel::setFolded(RowId heading, bool folded)
{
    if (isFolded(heading) == folded)
        return;
    const bool isFiltered = !m_terms.empty() && heading.kind >= RowId::Kind::ThreadsHeading;
    if (std::set<RowId>& turned = isFiltered ? m_turnedWhileFiltering : m_turned; turned.erase(heading) == 0)
        turned.insert(heading);
    rebuild();
}

void RowModel::setProcessesFolded(bool folded)
{
    std::erase_if(m_turned, [](RowId heading) { return heading.kind == RowId::Kind::Process; });
    m_foldsProcesses = folded;
    rebuild();
}

void RowModel::uncover(RowId id)
{
    const Trace& trace = *m_view.trace();
    if (find(id))
        return;
    if (id.kind == RowId::Kind::Cpu) {
        setFolded({RowId::Kind::CpusHeading, valueOf(trace.cpu(id.cpu()).host)}, false);
    } else if (id.kind == RowId::Kind::Thread) {
        const std::uint32_t host = valueOf(trace.thread(id.thread()).host);
        setFolded({RowId::Kind::ThreadsHeading, host}, false);
        setFolded(m_groups.ran(id.thread())
                      ? RowId{RowId::Kind::Process, valueOf(m_groups.processOf(id.thread()).first)}
                      : RowId{RowId::Kind::NeverRanHeading, host},
                  false);
    }
}

const JvmMember* RowModel::jvmMember(ThreadId thread) const
{
    const auto found = m_jvmMembers.find(thread);
    return found == m_jvmMembers.end() ? nullptr : &found->second;
}

std::span<const std::uint32_t> RowModel::userMarks(ThreadId thread) const
{
    const auto found = m_userMarks.find(thread);
    return found == m_userMarks.end() ? std::span<const std::uint32_t>() : found->second;
}

} // namespace stallview
