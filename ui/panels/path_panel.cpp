#include "ui/panels/path_panel.h"

#include "core/model/recordable.h"
#include "core/model/text.h"
#include "core/report/path_tables.h"
#include "ui/icons.h"
#include "ui/panels/parts/share_table.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QAbstractProxyModel>
#include <QCompleter>
#include <QLineEdit>
#include <QListView>
#include <QSplitter>
#include <QStringListModel>
#include <QToolButton>
#include <QToolTip>
#include <QVBoxLayout>

namespace stallview::ui {
namespace {

constexpr analysis::PathLimits shownOfPath{.segments = 20'000, .stays = 2'000'000};
constexpr std::size_t mostRaisedOfPath = 12;

const QStringList shownOfSegments{"begin_ns", "duration_ns", "name", "state", "detail"};

/// A wait has the colour of its cause, as far as what ended it tells that.
QColor colorOfPath(State state, Waker waker)
{
    const Waker cause = state == State::Blocked ? waker : Waker::Unknown;
    return cause == Waker::Disk      ? theme().disk
           : cause == Waker::Network ? theme().network
           : cause == Waker::Timer   ? theme().sleep
                                     : theme().color(state);
}

/// Empty if all segments are listed.
QString segmentsCutNote(const analysis::PathSummary& path, const report::RowOrder& order)
{
    if (std::ssize(path.segments) == path.segmentCount)
        return {};
    return "Of " + formatCount(path.segmentCount) + " segments, the " + formatCount(std::ssize(path.segments)) +
           (order.columnKey.isEmpty() ? " longest" : " that come first in this order") +
           " are listed; Save as CSV writes all.";
}

QString limitsOf(const analysis::PathSummary& path, const Recorded& recorded, const QString& cut)
{
    QStringList notes;
    if (!recorded.wakeups)
        notes << "The trace has no sched_waking events, so the path cannot leave the thread.";
    if (!cut.isEmpty())
        notes << cut;
    if (!path.stays.empty() && path.stays.back().range.end < path.range.end)
        notes << "The first " + formatDuration(path.stays.back().range.end - path.range.begin) + " are drawn.";
    return notes.join(' ');
}

} // namespace

struct PathPanel::Found {
    std::optional<QStringList> names;
    TimeRange range;
    QString sentence;
    QString note;
    QString cutNote;
    report::Table totals;
    report::Table segments;
    std::vector<PathShare> shares;
    std::vector<ThreadId> threads;
    std::vector<OverlaySegment> overlay;
};

PathPanel::PathPanel(ViewState& view) : Panel(view, "Critical path", Qt::BottomDockWidgetArea)
{
    connect(&view, &ViewState::selectedStateChanged, this, &PathPanel::followSelection);
    connect(&view, &ViewState::raisedRowsChanged, this, &PathPanel::followRaisedRows);
    connect(&view, &ViewState::selectedRangeChanged, this, [this] { m_stall.reset(); });
    connect(&view, &ViewState::traceChanged, this, [this](bool isSameRecording) {
        if (!isSameRecording) {
            m_raisedTitle.clear();
            m_stall.reset();
        }

        if (!isSameRecording || !this->view().trace()->loadedUntil) {
            const bool survives = isSameRecording && indexOf(m_thread) < this->view().trace()->threads.size() &&
                                  this->view().selectedState();
            m_thread = survives ? m_thread : ThreadId::Unknown;
            m_onPath.clear();
        }
    });
}

QLineEdit* PathPanel::createSearch()
{
    auto* search = new QLineEdit;
    search->setAccessibleName("Thread of the path");
    search->setPlaceholderText("Thread name or tid");
    search->addAction(themedIcon("search"), QLineEdit::LeadingPosition);
    search->setFixedWidth(200);
    m_names = new QStringListModel(search);
    auto* completer = new QCompleter(m_names, search);
    completer->setFilterMode(Qt::MatchContains);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    static_cast<QListView*>(completer->popup())->setUniformItemSizes(true);
    search->setCompleter(completer);
    const auto choose = [this, completer](const QModelIndex& match) {
        const int position = static_cast<QAbstractProxyModel*>(completer->completionModel())->mapToSource(match).row();
        if (position < 0 || m_named.lock() != view().trace())
            return;
        const auto thread = static_cast<ThreadId>(position);
        const TimeRange life = view().trace()->thread(thread).states.extent().clippedTo(view().analysedRange());
        m_stall.reset();
        view().jumpTo({life.empty() ? std::nullopt : std::optional(life), thread});
        chooseThread(thread);
    };
    connect(completer, qOverload<const QModelIndex&>(&QCompleter::activated), this, choose);
    connect(search, &QLineEdit::returnPressed, this, [search, completer, choose] {
        if (search->isModified() && !search->text().isEmpty() && !completer->popup()->currentIndex().isValid()) {
            completer->popup()->hide();
            if (completer->completionCount() == 0)
                QToolTip::showText(search->mapToGlobal(search->rect().bottomLeft()),
                                   "No thread has that in its name or tid", search);
            choose(completer->completionModel()->index(0, 0));
        }
    });
    return search;
}

QWidget* PathPanel::createContent()
{
    m_search = createSearch();
    m_sentence = plainLabel();
    m_sentence->setObjectName("explanation");
    m_sentence->setFont(scaledFont(1.05, QFont::DemiBold));
    m_reroot = new QToolButton;
    m_reroot->setAccessibleName("Path of the selected thread");
    m_reroot->setProperty("role", "link");
    connect(m_reroot, &QToolButton::clicked, this, [this] { chooseThread(view().selectedThread()); });
    auto* top = new QHBoxLayout;
    top->setContentsMargins(8, 5, 8, 3);
    top->setSpacing(10);
    top->addWidget(m_search);
    top->addWidget(m_sentence, 1);
    top->addWidget(m_reroot);

    m_hint = plainLabel({}, LabelRole::Muted);
    m_hint->setAlignment(Qt::AlignCenter);
    m_note = plainLabel({}, LabelRole::Muted);
    m_note->setContentsMargins(8, 2, 8, 2);
    m_totalsTable = new ShareTable(view(), "Path totals");
    m_totalsTable->setBars("share", [this](std::size_t row) {
        const auto [state, waker, share] = m_shares[row];
        return ShareBar{{colorOfPath(state, waker), share, stateName(state)}};
    });
    m_segmentsTable = new TableView(view(), "Path segments");
    connect(m_segmentsTable, &TableView::sorted, this, [this] {
        if (m_areSegmentsCut)
            invalidate();
    });
    auto* splitter = new QSplitter;
    splitter->addWidget(m_totalsTable);
    splitter->addWidget(m_segmentsTable);
    splitter->setSizes({5100, 4900});
    m_tables = splitter;

    auto* content = new QWidget;
    QVBoxLayout* column = tightColumn(content);
    column->addLayout(top);
    column->addWidget(m_hint, 1);
    column->addWidget(m_tables, 1);
    column->addWidget(m_note);
    setMainControl(m_search);
    return content;
}

void PathPanel::followSelection()
{
    const ThreadId selected = view().selectedThread();
    const std::vector<ThreadId>& involved = isDrawn() ? m_onPath : view().raisedRows().threads;
    const bool isInvolved = std::ranges::find(involved, selected) != involved.end();
    if (isThread(selected) && !isInvolved)
        m_stall.reset();
    // A drag along the rows selects a range and no thread, and narrows the path.
    if (isDrawn() ? isThread(selected) && !isInvolved : isThread(selected) || !view().selectedState())
        chooseThread(selected);
    else
        offerSelectedThread();
}

/// After a finding, a pause or a "Why?", the path is that of its victim while it was held.
void PathPanel::followRaisedRows()
{
    if (isDrawn())
        return;
    const bool wasDrawn = !std::exchange(m_raisedTitle, {}).isEmpty();
    const bool isChain = view().overlayKind() == OverlayKind::Chain && !view().overlay().empty();
    m_stall = isChain ? std::optional(view().raisedRows().range) : std::nullopt;
    if (isChain)
        m_thread = view().overlay().front().thread;
    else if (wasDrawn || !view().selectedState())
        chooseThread(view().selectedThread());
}

bool PathPanel::isDrawn() const
{
    return !m_raisedTitle.isEmpty() && m_raisedTitle == view().raisedRows().title;
}

void PathPanel::chooseThread(ThreadId thread)
{
    m_thread = thread;
    m_onPath.clear();
    invalidate();
}

void PathPanel::offerSelectedThread()
{
    if (!m_reroot)
        return;
    const ThreadId selected = view().selectedThread();
    m_reroot->setVisible(isThread(selected) && selected != m_thread);
    if (isThread(selected))
        m_reroot->setText("Path of " + printable(view().trace()->thread(selected).name).replace('&', "&&"));
}

void PathPanel::refresh()
{
    if (!view().trace()->recordedAnywhere().switches)
        return showEmpty("No scheduling events",
                         "A critical path follows wake-ups from thread to thread. Record them with:",
                         howToRecord(view().trace()->tracer, {Recordable::Switches, Recordable::Wakeups}));
    if (!isThread(m_thread))
        m_thread = view().selectedThread();
    const bool needsNames = m_named.lock() != view().trace();
    const auto find = [thread = m_thread, range = m_stall.value_or(view().analysedRange()), needsNames,
                       order = m_segmentsTable->sorting()](const Trace& trace, TimeRange, const std::stop_token& stop) {
        Found found;
        if (needsNames) {
            QStringList& names = found.names.emplace();
            for (std::size_t i = 0; i < trace.threads.size(); ++i)
                names << printable(trace.threadName(static_cast<ThreadId>(i)));
        }
        if (indexOf(thread) >= trace.threads.size())
            return found;
        analysis::PathSummary path = analysis::summarisePath(trace, thread, range, shownOfPath, stop);
        found.range = path.range;
        found.sentence = report::pathSentence(trace, path);
        found.cutNote = segmentsCutNote(path, order);
        found.note = limitsOf(path, trace.recordedFor(thread), found.cutNote);
        if (!found.cutNote.isEmpty() && !order.columnKey.isEmpty())
            path.segments = report::firstSegments(trace, thread, range, order, shownOfPath.segments, stop);
        found.totals = report::showingOnly(report::pathTotalsTable(trace, path),
                                           {"share", "total_ns", "name", "state", "waited_for"});
        found.segments.columns = report::pathColumns();
        for (const analysis::PathSegment& segment : path.segments)
            found.segments.rows.push_back(report::pathRow(trace, segment));
        found.segments = report::showingOnly(std::move(found.segments), shownOfSegments);
        for (const analysis::PathTotal& total : path.totals)
            found.shares.push_back({total.longest.state(),
                                    total.longest.wake ? total.longest.wake->waker : Waker::Unknown,
                                    toSeconds(total.time) / toSeconds(path.range.length())});
        found.threads = std::move(path.threads);
        found.overlay.reserve(path.stays.size());
        for (const analysis::PathStay& stay : path.stays)
            found.overlay.push_back({stay.thread, stay.range});
        return found;
    };
    analyse(find, [this, trace = view().trace(), thread = m_thread](Found found) {
        if (found.names) {
            m_names->setStringList(*found.names);
            m_named = trace;
        }
        if (thread == m_thread && isVisible())
            present(std::move(found));
    });
}

void PathPanel::present(Found found)
{
    const bool hasPath = !found.threads.empty();
    const QString name = indexOf(m_thread) < view().trace()->threads.size() ? view().trace()->threadName(m_thread) : "";
    if (!name.isEmpty() || !m_search->hasFocus())
        m_search->setText(printable(name));
    m_sentence->setText(withUnitsAttached(printable(found.sentence)));
    m_hint->setText(name.isEmpty()
                        ? "Type a thread's name above, or click its row, to see what it was really waiting for."
                        : "This thread does not live in the selected range.");
    m_hint->setVisible(!hasPath);
    m_tables->setVisible(hasPath);
    showLabelText(*m_note, found.note);
    m_shares = std::move(found.shares);
    m_totalsTable->setTable(std::move(found.totals));
    m_segmentsTable->setTable(std::move(found.segments));
    m_areSegmentsCut = !found.cutNote.isEmpty();
    if (m_areSegmentsCut) {
        m_segmentsTable->setPartOf(
            found.cutNote, report::pathColumns(),
            [trace = view().trace(), thread = m_thread, range = found.range](const report::RowSink& sink) {
                analysis::walkCriticalPath(*trace, thread, range, [&](const analysis::PathSegment& segment) {
                    sink(report::pathRow(*trace, segment));
                });
            });
    }
    m_onPath = std::move(found.threads);
    offerSelectedThread();
    if (!hasPath)
        return withdrawPath();

    RaisedRows rows{"Critical path of " + name, {m_thread}, found.sentence, found.range};
    for (const ThreadId thread : m_onPath) {
        if (thread != m_thread && rows.threads.size() < mostRaisedOfPath)
            rows.threads.push_back(thread);
    }

    m_raisedTitle = rows.title;
    if (view().raisedRows() != rows)
        view().setRaisedRows(std::move(rows));
    view().setOverlay(std::move(found.overlay));
}

void PathPanel::withdrawPath()
{
    if (!isDrawn())
        return;
    m_raisedTitle.clear();
    view().setOverlay({});
    view().setRaisedRows({});
}

/// The path stays on the timeline until something takes its place, and is then drawn anew with the panel.
void PathPanel::hideEvent(QHideEvent*)
{
    invalidate();
}

} // namespace stallview::ui
