#pragma once

#include "ui/timeline/fold_loads.h"
#include "ui/timeline/metrics.h"
#include "ui/timeline/thread_groups.h"

#include <set>
#include <unordered_map>

namespace stallview::ui {

/// In logical pixels.
struct RowSize {
    int height = 0;
    /// Where its bars lie within it.
    int barTop = 0;
    int barHeight = 0;
};

struct Row : RowSize {
    RowId id;
    /// From the top of the first row.
    int top = 0;
    /// The thread whose name it bears: its own or, if that has no states, that of its lane.
    ThreadId thread = ThreadId::Unknown;
    /// For a heading: the CPUs, threads or lanes that it holds.
    std::uint32_t count = 0;
    std::uint8_t indent = 0;
    bool canFold = false;
    bool isFoldedHeading = false;
    /// For that: its stretch of the model's folded threads.
    std::uint32_t firstFolded = 0;
    std::uint32_t foldedThreads = 0;

    int bottom() const { return top + height; }
    /// The fold's arrow lies before it.
    int nameLeft() const { return 24 + 7 * indent; }
};

struct Membership {
    LaneGroupId group = LaneGroupId::None;
    const GroupMember* member = nullptr;
};

/// The rows of the timeline, top to bottom, for the view's trace, filter, order, pins and raised rows.
class RowModel : public QObject {
    Q_OBJECT

public:
    explicit RowModel(const ViewState& view);

    const ViewState& view() const { return m_view; }
    const Trace& trace() const { return *m_view.trace(); }
    const std::vector<Row>& rows() const { return m_rows; }
    int height() const { return m_rows.empty() ? 0 : m_rows.back().bottom(); }
    /// The pinned rows come first, and take this much.
    int pinnedHeight() const { return m_pinnedHeight; }
    /// The rows that overlap [top, bottom).
    std::span<const Row> rowsBetween(int top, int bottom) const;
    /// Null if it is filtered out or folded away.
    const Row* find(RowId id) const;

    /// Of a heading, or of any row of a lane with several levels.
    bool isFolded(RowId id) const;
    void setFolded(RowId id, bool folded);
    void setProcessesFolded(bool folded);
    /// Has the CPUs begin folded where they would push the threads out of a small window.
    void foldManyCpus();
    /// The threads that a folded heading stands for.
    std::span<const ThreadId> foldedThreads(const Row& row) const
    {
        return std::span(m_foldedThreads).subspan(row.firstFolded, row.foldedThreads);
    }
    FoldLoads& foldLoads() const { return m_foldLoads; }
    /// Unfolds the headings above the row.
    void uncover(RowId id);

    /// How many of the pinned and raised threads pass the filter.
    std::size_t matchesAbove() const;
    const ThreadGroups& groups() const { return m_groups; }
    /// Null for a thread that is in no group of lanes.
    const Membership* membership(ThreadId thread) const;

signals:
    void aboutToChange();
    void changed();

private:
    void takeTrace(bool isSameRecording);
    void rebuild();
    void addGroups(std::optional<HostId> host);
    void addCpus(HostId host);
    void addThreads(HostId host);
    /// Adds a heading and, unless it is folded, its rows. It leaves out a heading with nothing under it.
    void addSection(RowId heading, const std::vector<RowId>& members, std::uint8_t indent = 0);
    void addHeading(RowId heading, const std::vector<RowId>& members, std::uint8_t indent);
    /// Returns how many of its threads are listed or folded away.
    std::size_t addFamily(const ThreadGroups::Family& family, std::vector<RowId>& members);
    /// Appends those that pass the filter and are not listed yet.
    void select(std::span<const ThreadId> threads, std::vector<RowId>& members) const;
    /// Adds a CPU, a thread with its lanes, or a lane with its levels.
    void addMember(RowId id, std::uint8_t indent = 0);
    void addLane(LaneId id, std::uint8_t indent, ThreadId named = ThreadId::Unknown);
    void add(Row row);
    RowId firstRowOf(LaneId id) const;
    std::uint32_t levelsShown(LaneId id) const;
    bool foldsWithFilter(RowId id) const;
    bool isListedAbove(RowId id) const;
    void applyFilter();
    bool matches(ThreadId thread) const { return m_matches[indexOf(thread)]; }

    const ViewState& m_view;
    ThreadGroups m_groups;
    std::unordered_map<ThreadId, Membership> m_memberships;
    bool m_isFiltering = false;
    /// By ThreadId.
    std::vector<bool> m_matches;
    /// Headings and lanes that the user has turned from how they begin; apart while filtering, when all begin unfolded.
    std::set<RowId> m_turned;
    std::set<RowId> m_turnedWhileFiltering;
    bool m_foldsProcesses = false;
    bool m_unfoldsNames = false;
    bool m_foldsManyCpus = false;
    std::vector<ThreadId> m_foldedThreads;
    mutable FoldLoads m_foldLoads;
    std::vector<Row> m_rows;
    /// Positions in m_rows by ThreadId and, for a lane's first row, by LaneId; or -1.
    std::vector<std::int32_t> m_threadRows;
    std::vector<std::int32_t> m_laneRows;
    std::vector<std::int32_t> m_otherRows;
    int m_pinnedHeight = 0;
};

} // namespace stallview::ui
