#include "ui/panels/events/events_panel.h"

#include "core/model/text.h"
#include "core/report/event_tables.h"
#include "ui/icons.h"
#include "ui/panels/events/event_export.h"
#include "ui/panels/events/event_filter_bar.h"
#include "ui/panels/events/event_table.h"
#include "ui/panels/parts/table_view.h"
#include "ui/save_file.h"
#include "ui/widgets.h"

#include <QAction>
#include <QClipboard>
#include <QGridLayout>
#include <QGuiApplication>
#include <QScrollBar>
#include <QSplitter>
#include <QToolButton>

namespace stallview::ui {
namespace {

double shareReached(TimeRange range, Time time)
{
    return std::clamp(toSeconds(time - range.begin) / toSeconds(range.length() + 1ns), 0.0, 1.0);
}

} // namespace

EventsPanel::EventsPanel(ViewState& view) : Panel(view, "Events", Qt::BottomDockWidgetArea)
{
    connect(&view, &ViewState::timeCursorChanged, this, &Panel::invalidate);
    connect(&view, &ViewState::visibleRangeChanged, this, &Panel::invalidate);
    connect(&view, &ViewState::traceChanged, this, [this](bool isSameRecording) {
        m_rows.setSource(nullptr, {});
        if (m_filterBar && !isSameRecording)
            m_filterBar->setFilter({});
    });
    connect(&m_rows, &EventRows::failed, this,
            [this](const QString& message) { showEmpty("The events cannot be read", printable(message)); });
    for (const LatestTask* task : {&m_counting, &m_copying, &m_saving})
        connect(task, &LatestTask::failed, this, [this](const Error& error) { reportFailure(this, error); });
}

/// The table refers to the rows, so it goes first.
EventsPanel::~EventsPanel()
{
    delete m_table;
}

bool EventsPanel::isIdle() const
{
    return isUpToDate() && !m_rows.isBusy() && !(m_filterBar && m_filterBar->isChanging()) && !m_counting.isRunning() &&
           !m_copying.isRunning() && !m_saving.isRunning();
}

QWidget* EventsPanel::createContent()
{
    m_filterBar = new EventFilterBar;
    m_table = new EventTable(view(), m_rows);
    m_counts = new TableView(view(), "Event counts");
    // Names differ in how they end: _entry, _exit.
    m_counts->setTextElideMode(Qt::ElideMiddle);
    m_status = plainLabel({}, LabelRole::Muted);
    m_status->setAccessibleName("Event status");
    m_status->setWordWrap(false);
    m_status->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_stopSaving = new QToolButton;
    m_stopSaving->setIcon(themedIcon("close"));
    m_stopSaving->setAccessibleName("Stop saving");
    m_stopSaving->setToolTip("Stop saving");
    addTableActions();

    auto* controls = new QHBoxLayout;
    controls->setContentsMargins(6, 4, 8, 2);
    controls->addWidget(m_filterBar, 7);
    controls->addWidget(m_status, 3);
    controls->addWidget(m_stopSaving);
    auto* events = new QWidget;
    auto* grid = new QGridLayout(events);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addLayout(controls, 0, 0, 1, 2);
    grid->addWidget(m_table, 1, 0);
    grid->addWidget(m_table->scrollBar(), 1, 1);
    auto* halves = new QSplitter;
    halves->addWidget(events);
    halves->addWidget(m_counts);
    halves->setCollapsible(0, false);
    halves->setSizes({7500, 2500});

    connect(m_filterBar, &EventFilterBar::changed, this, &Panel::invalidate);
    connect(m_stopSaving, &QToolButton::clicked, this, [this] {
        m_saving.stop();
        updateStatus();
    });
    connect(m_counts, &TableView::rowChosen, this, [this](std::size_t row) {
        EventFilter filter = m_filterBar->filter();
        const QStringList name{std::get<QString>(m_counts->source().cell(row, 0))};
        filter.names = filter.names == name ? QStringList() : name;
        m_filterBar->setFilter(filter);
    });
    connect(&m_rows, &EventRows::restarted, this, [this] {
        m_counting.stop();
        m_countedRange.reset();
        m_followedCursor.reset();
        m_followedView.reset();
    });
    connect(&m_rows, &EventRows::indexChanged, this, [this] {
        if (m_rows.reader())
            m_filterBar->setNames(m_rows.reader()->summary().counts);
        updateCounts();
        updateStatus();
    });
    setMainControl(m_table);
    return halves;
}

void EventsPanel::addTableActions()
{
    m_table->addCommand("Copy", QKeySequence::Copy, [this] { copySelection(); });
    m_table->addCommand("Save as CSV…", QKeySequence::Save, [this] {
        if (const QString path = askWhereToSave(this, "events", {"csv"}); !path.isEmpty())
            saveCsv(path);
    });
    m_table->addAction(QString())->setSeparator(true);

    const auto addNarrowing = [this](const QString& title, void (*narrow)(EventFilter&, const EventRecord&)) {
        m_table->addAction(title, this, [this, narrow] {
            EventFilter filter = m_filterBar->filter();
            if (const EventRecord* event = m_table->currentEvent())
                narrow(filter, *event);
            m_filterBar->setFilter(filter);
        });
    };
    addNarrowing("Only This Event Name",
                 [](EventFilter& filter, const EventRecord& event) { filter.names = QStringList{event.name}; });
    addNarrowing("Only This Thread", [](EventFilter& filter, const EventRecord& event) {
        if (event.tid != Tid::Unknown)
            filter.tid = event.tid;
    });
    addNarrowing("Only This CPU", [](EventFilter& filter, const EventRecord& event) { filter.cpu = event.cpuNumber; });
    m_table->addAction("All Events", this, [this] { m_filterBar->setFilter({}); });
}

void EventsPanel::refresh()
{
    const TracePtr& trace = view().trace();
    if (trace->loadedUntil)
        return showNotLoaded();
    if (!load::hasEventsToList(*trace))
        return showEmpty("No events", "Events come from a trace or a JFR recording. A GC log has none.",
                         "stallview record -o my-trace -- java ...");
    m_rows.setSource(trace, m_filterBar->isChanging() ? m_rows.index()->filter : m_filterBar->filter());
    if (view().selectedRange() != m_countedRange)
        updateCounts();
    updateStatus();
    followTimeline();
}

void EventsPanel::hideEvent(QHideEvent*)
{
    m_rows.pause();
    if (m_counting.isRunning()) {
        m_counting.stop();
        m_countedRange = TimeRange();
    }
    invalidate();
}

void EventsPanel::followTimeline()
{
    const std::optional<Time>& cursor = view().timeCursor();
    const std::optional<TimeRange>& selection = view().selectedRange();
    const TimeRange visible = view().visibleRange();
    const bool cursorMoved = std::exchange(m_followedCursor, cursor) != cursor;
    const bool selectionMoved = std::exchange(m_followedSelection, selection) != selection;
    const bool viewMoved = std::exchange(m_followedView, visible) != visible;
    const bool isCursorInView = cursor && cursor >= visible.begin && cursor <= visible.end;
    const EventRecord* current = m_table->currentEvent();

    if (selectionMoved && selection) {
        m_table->seek(selection->begin, false);
    } else if (cursorMoved && cursor && isCursorInView) {
        // Among events of one time, the one that the user chose stays.
        if (!current || current->time != *cursor)
            m_table->seek(*cursor, true);
    } else if (viewMoved && (m_table->isSeeking() || !m_table->showsEventIn(visible))) {
        const bool isSelectionInView = selection && visible.contains(selection->begin);
        m_table->seek(isCursorInView ? *cursor : isSelectionInView ? selection->begin : visible.begin, isCursorInView);
    }
}

void EventsPanel::updateCounts()
{
    const auto show = [this](const std::vector<EventCount>& counts) {
        report::Table table = report::eventCountsTable(counts);
        table.columns[0].title = m_countedRange ? "In the selected range" : "In the whole trace";
        table.columns[2].title.clear();
        m_counts->setTable(std::move(table));
    };
    const std::optional<TimeRange> range = view().selectedRange();
    if (range && range == m_countedRange)
        return;
    m_counting.stop();
    m_countedRange = range;
    show(range ? std::vector<EventCount>() : m_rows.index()->counts);
    if (!range)
        return;
    if (!m_rows.reader()) {
        m_countedRange.reset();
        return;
    }
    m_counting.start([this, show, reader = m_rows.reader(), query = EventQuery{*range, m_rows.index()->filter}](
                         const LatestTask::Context& context) -> std::function<void()> {
        return [this, show, counts = reader->count(query, context.stop())] {
            if (counts)
                show(*counts);
            else
                showEmpty("The events cannot be read", printable(counts.error().message));
        };
    });
}

void EventsPanel::updateStatus()
{
    m_stopSaving->setVisible(m_saving.isRunning());
    if (!m_rows.trace())
        return;
    const load::EventIndex& index = *m_rows.index();
    const QString rows = formatCount(m_rows.count());
    const auto percent = [](double share) { return QString::number(int(share * 100)) + " %"; };
    const load::EventReader* reader = m_rows.reader().get();
    const TimeRange all = reader ? reader->summary().range : m_rows.trace()->extent;
    const QString warning = reader && !reader->warning().isEmpty() ? "; " + reader->warning() : QString();
    if (m_saving.isRunning())
        m_status->setText("Saving… " + percent(m_savedShare));
    else if (index.searchedUntil)
        m_status->setText(rows + " found… " + percent(shareReached(all, *index.searchedUntil)));
    else if (index.filter == EventFilter())
        m_status->setText(counted(index.rows, "event") + warning);
    else
        m_status->setText(index.rows == 0 ? "No event matches" : rows + (index.rows == 1 ? " match" : " matches"));
}

void EventsPanel::copySelection()
{
    const RowRuns runs = m_table->selectedRows();
    if (runs.empty() || !m_rows.reader())
        return;
    // Rows that are in memory are copied at once; a long selection has to be decoded again.
    std::optional<QString> known = rowsAsText(*m_rows.trace(), runs, view().timeMode(),
                                              [&, left = 2 * load::EventIndex::pageRows](qint64 row) mutable {
                                                  return left-- > 0 ? m_rows.at(row) : nullptr;
                                              });
    m_copying.start([this, runs, known, reader = m_rows.reader(), index = m_rows.index(),
                     mode = view().timeMode()](const LatestTask::Context& context) -> std::function<void()> {
        const Result<QString> text = known ? *known : decodeRowsAsText(*reader, *index, runs, mode, context.stop());
        if (!text)
            return [this, error = text.error()] { reportFailure(this, error); };
        return [text] { QGuiApplication::clipboard()->setText(*text); };
    });
}

void EventsPanel::saveCsv(const QString& path)
{
    if (m_saving.isRunning())
        return reportFailure(this, Error{"Events are still being saved. Wait for that, or stop it."});
    if (!m_rows.reader())
        return reportFailure(this, Error{"The events are still being opened. Try again in a moment."});
    m_savedShare = 0;
    const TimeRange range = view().selectedRange().value_or(m_rows.reader()->summary().range);
    m_saving.start([this, path, reader = m_rows.reader(), query = EventQuery{range, m_rows.index()->filter}](
                       const LatestTask::Context& context) -> std::function<void()> {
        double told = 0;
        const auto reached = [&](Time time) {
            if (const double share = shareReached(query.range, time); share >= told + 0.01) {
                context.post([this, share] {
                    m_savedShare = share;
                    updateStatus();
                });
                told = share;
            }
        };
        return [this, error = saveEvents(path, *reader, query, reached, context.stop())] {
            updateStatus();
            reportFailure(this, error);
        };
    });
    updateStatus();
}

} // namespace stallview::ui
