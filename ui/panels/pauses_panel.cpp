#include "ui/panels/pauses_panel.h"

#include "core/model/recordable.h"
#include "core/model/text.h"
#include "core/report/pause_phases.h"
#include "core/report/pause_tables.h"
#include "core/report/pause_text.h"
#include "ui/cause_color.h"
#include "ui/panels/parts/explanation_view.h"
#include "ui/panels/parts/share_table.h"
#include "ui/theme.h"
#include "ui/timeline/proof.h"
#include "ui/widgets.h"

#include <QSplitter>
#include <QTabBar>
#include <QVBoxLayout>

namespace stallview::ui {
namespace {

/// Without a kernel trace, what the JVM itself tells of the stop.
ShareBar barOfStopAlone(const Jvm& jvm, const JvmStop& stop)
{
    const auto shareOf = [&](Duration part) { return toSeconds(part) / toSeconds(std::max(stop.range.length(), 1ns)); };
    const double reaching = shareOf(stop.timeToSafepoint.value_or(0ns));
    const double paused = std::min(1 - reaching, shareOf(jvm.covered.pauses.within(stop.range)));
    return {{theme().safepoint, reaching, report::spentTitle(analysis::Spent::Safepoint)},
            {theme().pause, paused, "GC pause"},
            {theme().mutedText, 1 - reaching - paused, "Other work of the VM"}};
}

ShareBar barOfStop(const analysis::StopCause& stop)
{
    if (stop.unknownReason == analysis::UnknownReason::NoKernelTrace)
        return barOfStopAlone(*stop.jvm, *stop.stop);
    const Theme& colors = theme();
    const QColor waiting = causeColor(analysis::Cause::CpuContention);
    ShareBar bar;
    for (const auto& [spent, color] : std::initializer_list<std::pair<analysis::Spent, QColor>>{
             {analysis::Spent::Work, causeColor(analysis::Cause::OwnWork)},
             {analysis::Spent::Contention, waiting},
             {analysis::Spent::Stacked, mixed(waiting, colors.text, 0.3)},
             {analysis::Spent::Throttled, causeColor(analysis::Cause::Throttled)},
             {analysis::Spent::Waking, mixed(waiting, colors.base, 0.55)},
             {analysis::Spent::Safepoint, colors.safepoint},
             {analysis::Spent::Memory, causeColor(analysis::Cause::Memory)},
             {analysis::Spent::Blocked, colors.color(State::Blocked)},
             {analysis::Spent::Interrupts, causeColor(analysis::Cause::Interrupts)},
             {analysis::Spent::Unknown, causeColor(analysis::Cause::Unknown)}})
        bar.push_back({color, stop.share(spent), report::spentTitle(spent)});
    return bar;
}

ShareBar barOfThread(const StateTotals& time)
{
    const auto part = [&](State state, Duration spent, const QString& title) {
        return BarPart{theme().color(state), toSeconds(spent) / toSeconds(std::max(time.sum(), 1ns)), title};
    };
    return {part(State::Running, time[State::Running] + time[State::Syscall], "Running"),
            part(State::WaitCpu, time[State::WaitCpu], "Waiting for a CPU"),
            part(State::Blocked, time[State::Blocked], "Blocked"),
            part(State::Irq, time[State::Irq] + time[State::Softirq], "Interrupts"),
            part(State::Unknown, time[State::Unknown], "Unknown")};
}

/// Without a kernel trace there is no cause or culprit but the collector's own.
QStringList shownPauseColumns(const Trace& trace)
{
    if (!trace.hasKernelTrace())
        return {"begin_ns", "duration_ns", "gc_id", "name", "gc_cause", "jvm"};
    return {"begin_ns", "duration_ns", "gc_id", "cause", "culprit", "name", "jvm"};
}

} // namespace

PausesPanel::PausesPanel(ViewState& view) : Panel(view, "Pauses", Qt::BottomDockWidgetArea)
{
    connect(&view, &ViewState::timeCursorChanged, this, &PausesPanel::followCursor);
}

QWidget* PausesPanel::createContent()
{
    m_stopsTable = new ShareTable(view(), "Pauses");
    m_stopsTable->setFirstSort("duration_ns");
    m_stopsTable->setBars("duration_ns", [this](std::size_t row) { return barOfStop((*m_stops)[row]); });
    m_stopsTable->setBarLengths([this](std::size_t row) {
        return toSeconds((*m_stops)[row].stop->range.length()) /
               toSeconds(std::max(m_stops->front().stop->range.length(), 1ns));
    });
    connect(m_stopsTable, &TableView::rowChosen, this, [this](std::size_t row) { explain(row, true); });
    connect(m_stopsTable->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) {
                if (index.isValid())
                    explain(m_stopsTable->tableRow(index), false);
            });

    m_legend = new ShareLegend;
    m_threadsTable = new ShareTable(view(), "Threads of the pause");
    m_threadsTable->setBars("running_ns", [this](std::size_t row) { return barOfThread(m_threads[row].time); });
    m_phasesTable = new ShareTable(view(), "Phases of the pause");
    m_phasesTable->setBars("duration_ns", [this](std::size_t row) {
        const report::Share share = std::get<report::Share>(m_phasesTable->source().cellsOf(row).back());
        return ShareBar{{theme().color(Category::GcPhase), share.value, "Of the stop"}};
    });
    m_collection = plainLabel({}, LabelRole::Muted);
    m_collection->setObjectName("collection");
    m_detailTabs = innerTabs("Details", {"Threads", "Phases"});
    connect(m_detailTabs, &QTabBar::currentChanged, this, &PausesPanel::arrangeDetails);
    auto* facts = new QHBoxLayout;
    facts->addWidget(m_collection, 1);
    facts->addWidget(m_detailTabs);
    auto* heading = new QVBoxLayout;
    heading->setContentsMargins(8, 0, 8, 1);
    heading->setSpacing(2);
    heading->addWidget(m_legend);
    heading->addLayout(facts);
    auto* details = new QWidget;
    QVBoxLayout* column = tightColumn(details);
    column->addLayout(heading);
    column->addWidget(m_threadsTable, 1);
    column->addWidget(m_phasesTable, 1);
    column->addStretch();
    m_explanation = new ExplanationView(view());
    m_explanation->addDetail(details);

    auto* splitter = new QSplitter;
    splitter->addWidget(m_stopsTable);
    splitter->addWidget(m_explanation);
    splitter->setSizes({6200, 3800});
    setMainControl(m_stopsTable);

    m_unlisted = plainLabel({}, LabelRole::Warning);
    m_unlisted->setContentsMargins(8, 2, 8, 2);
    auto* content = new QWidget;
    QVBoxLayout* lines = tightColumn(content);
    lines->addWidget(splitter, 1);
    lines->addWidget(m_unlisted);
    return content;
}

void PausesPanel::refresh()
{
    if (view().trace()->jvms.empty()) {
        if (view().trace()->loadedUntil)
            return showNotLoaded();
        return showEmpty("No JVM recording",
                         "Put a JFR file or a GC log beside the trace, or add one from the File menu. To record both:",
                         "stallview record -- java -jar app.jar");
    }
    const auto list = [](const Trace& trace, TimeRange range, const std::stop_token& stop) {
        return std::make_shared<const std::vector<analysis::StopCause>>(analysis::stopCauses(trace, range, stop));
    };
    m_isListing = true;
    analyse(list, [this, trace = view().trace()](const std::shared_ptr<const std::vector<analysis::StopCause>>& stops) {
        const auto kept =
            std::ranges::find(*stops, m_trace == trace ? m_explained : nullptr, &analysis::StopCause::stop);
        const std::size_t row = kept == stops->end() ? 0 : kept - stops->begin();
        m_isListing = false;
        // The old table reads the old trace until it is replaced.
        const TracePtr old = std::exchange(m_trace, trace);
        m_stops = stops;
        m_stopsTable->setTable(report::showingOnly(report::pausesTable(*trace, stops), shownPauseColumns(*trace)));
        const QString unlisted = printable(report::unlistedPausesNote(*trace));
        showLabelText(*m_unlisted, unlisted);
        if (!stops->empty())
            m_stopsTable->selectTableRow(rowAtCursor().value_or(row));
        else if (!unlisted.isEmpty())
            showEmpty("No pauses to list", unlisted, howToRecord({Recordable::GcLog}));
        else if (view().selectedRange())
            showEmpty("No pauses in the selected range", "Press Esc to list those of the whole trace.");
        else
            showEmpty("No pauses", "The JVM's files tell of none during this trace. A GC log needs these flags:",
                      howToRecord({Recordable::GcLog}));
    });
}

void PausesPanel::followCursor()
{
    if (const std::optional<std::size_t> row = rowAtCursor())
        m_stopsTable->selectTableRow(*row);
}

/// The longest in the range last jumped to, or else at the cursor. Of several, the one that is explained stays.
std::optional<std::size_t> PausesPanel::rowAtCursor() const
{
    const std::optional<Time> cursor = view().timeCursor();
    if (!cursor || m_trace != view().trace())
        return std::nullopt;
    const TimeRange here = view().markedRange().value_or(TimeRange{*cursor, *cursor + 1ns});
    std::optional<std::size_t> found;
    for (std::size_t row = 0; row < m_stops->size(); ++row) {
        const JvmStop* stop = (*m_stops)[row].stop;
        if (stop->range.overlaps(here) && (!found || stop == m_explained))
            found = row;
    }
    return found;
}

void PausesPanel::explain(std::size_t row, bool raisesThreads)
{
    if (m_isListing || m_trace != view().trace())
        return;
    const analysis::StopCause& stop = (*m_stops)[row];
    m_explained = stop.stop;
    m_explanation->present(*m_trace, {.sentence = report::explanationOf(*m_trace, stop)});
    // Without a kernel trace, the JVM's own shares stand in for those by cause.
    m_legend->setVisible(stop.unknownReason == analysis::UnknownReason::NoKernelTrace);
    m_legend->setBar(barOfStop(stop));
    m_collection->setText(printable(report::stopCollectionText(*stop.jvm, *stop.stop)));
    m_phasesTable->setTable(report::stopPhasesTable(*stop.jvm, *stop.stop));
    struct Details {
        ExplainedPause pause;
        report::Table table;
    };
    const auto split = [stop](const Trace& trace, TimeRange, const std::stop_token&) {
        ExplainedPause pause = explainPause(trace, stop);
        report::Table table = report::showingOnly(report::stopThreadsTable(trace, *stop.stop, pause.threads),
                                                  {"name", "running_ns", "held_up_by"});
        // Threads take turns at holding a stop up, so their own times do not add up to the sentence's share. These do.
        if (stop.unknownReason == analysis::UnknownReason::None) {
            table = report::showingOnly(std::move(table), {"name", "cause_share", "running_ns", "held_up_by"});
            table.columns[1].title = "Of " + report::wholePercent(stop.share(stop.cause));
        }
        return Details{std::move(pause), std::move(table)};
    };
    analyse(split, [this, raisesThreads](Details result) {
        m_explanation->present(*m_trace, result.pause.why);
        m_threads = result.pause.threads;
        m_threadsTable->setTable(std::move(result.table));
        arrangeDetails();
        if (raisesThreads)
            raisePause(view(), result.pause);
    });
}

void PausesPanel::arrangeDetails()
{
    const bool hasPhases = m_phasesTable->source().rowCount > 0;
    const bool showsPhases = hasPhases && (m_threads.empty() || m_detailTabs->currentIndex() == 1);
    m_detailTabs->setVisible(hasPhases && !m_threads.empty());
    m_phasesTable->setVisible(showsPhases);
    m_threadsTable->setVisible(!showsPhases && !m_threads.empty());
}

} // namespace stallview::ui
