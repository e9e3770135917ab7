#pragma once

#include "core/model/jvm.h"
#include "ui/timeline/metrics.h"
#include "ui/timeline/thread_groups.h"

#include <QStringMatcher>

#include <set>
#include <unordered_map>

namespace stallview {

struct Row {
    RowId id;
    /// From the top of the first row, in logical pixels.
    int top = 0;
    int height = 0;
    /// For a heading: the rows that it holds.
    std::uint32_t count = 0;
    bool isIndented = false;

    int bottom() const { return top + height; }
    /// Where its bars lie within it. Under them there may be room for a second lane.
    int barTop() const { return height < metrics().row() ? 1 : (metrics().row() - metrics().bar()) / 2; }
    int barHeight() const { return std::min(metrics().bar(), height - 4); }
};

/// A kernel thread's place in a JVM.
struct JvmMember {
    std::size_t jvm = 0;
    const JvmThread* thread = nullptr;

    /// Whether it compiles or has GC phases within the trace.
    bool hasWork = false;
};

/// The rows of the timeline, top to bottom, for the view's trace, filter, order, pins and raised rows.
class RowModel : public QObject {
    Q_OBJECT

public:
    explicit RowModel(const ViewState& view);

    const std::vector<Row>& rows() const { return m_rows; }
    int height() const { return m_rows.empty() ? 0 : m_rows.back().bottom(); }
    /// The pinned rows come first, and take this much.
    int pinnedHeight() const { return m_pinnedHeight; }
    /// The rows that overlap [top, bottom).
    std::span<const Row> rowsBetween(int top, int bottom) const;
    /// Null if it is filtered out or folded away.
    const Row* find(RowId id) const;

    bool isFolded(RowId heading) const;
    void setFolded(RowId heading, bool folded);
    void setProcessesFolded(bool folded);
    /// Unfolds the headings above the row.
    void uncover(RowId id);

    /// How many of the pinned and raised threads pass the filter.
    std::size_t matchesAbove() const;
    const ThreadGroups& groups() const { return m_groups; }
    /// Null for a thread of no JVM, or of one that could not be placed.
    const JvmMember* jvmMember(ThreadId thread) const;
    /// The thread's positions in Trace::userMarks.
    std::span<const std::uint32_t> userMarks(ThreadId thread) const;
    /// The most bytes that the JVM's heap ever held.
    std::int64_t heapPeak(std::size_t jvm) const { return m_heapPeaks[jvm]; }

signals:
    void aboutToChange();
    void changed();

private:
    void takeTrace(bool isSameRecording);
    void indexJvms();
    void rebuild();
    void addJvm(std::size_t index);
    void addCpus(HostId host);
    void addThreads(HostId host);
    /// Adds a heading and, unless it is folded, its rows. It leaves out a heading with nothing under it.
    void addSection(RowId heading, const std::vector<RowId>& members);
    void add(RowId id, std::size_t count = 0, bool isIndented = false);
    bool isListedAbove(RowId id) const;
    bool matches(ThreadId thread) const;
    int heightOf(RowId id) const;

    struct FilterTerm {
        QStringMatcher text;
        std::optional<Tid> number;
    };

    const ViewState& m_view;
    ThreadGroups m_groups;
    std::unordered_map<ThreadId, JvmMember> m_jvmMembers;
    std::unordered_map<ThreadId, std::vector<std::uint32_t>> m_userMarks;
    std::vector<std::int64_t> m_heapPeaks;
    std::vector<FilterTerm> m_terms;
    /// Headings that the user has turned from how they begin; apart while filtering, when all begin unfolded.
    std::set<RowId> m_turned;
    std::set<RowId> m_turnedWhileFiltering;
    bool m_foldsProcesses = false;
    std::vector<Row> m_rows;
    /// Positions in m_rows by ThreadId, or -1.
    std::vector<std::int32_t> m_threadRows;
    std::vector<std::int32_t> m_otherRows;
    int m_pinnedHeight = 0;
};

} // namespace stallview
