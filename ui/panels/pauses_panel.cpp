#include "ui/panels/pauses_panel.h"

#include "core/model/text.h"
#include "core/report/gc_tables.h"
#include "core/report/pause_tables.h"
#include "core/report/pause_text.h"
#include "ui/panels/parts/share_table.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QSplitter>
#include <QVBoxLayout>

namespace stallview {
namespace {

ShareBar barOfStop(const StopCause& stop)
{
    const Theme& colors = theme();
    const QColor waiting = colors.color(State::WaitCpu);
    ShareBar bar;
    for (const auto& [spent, color] :
         std::initializer_list<std::pair<Spent, QColor>>{{Spent::Work, colors.color(State::Running)},
                                                         {Spent::Contention, waiting},
                                                         {Spent::Stacked, mixed(waiting, colors.text, 0.3)},
                                                         {Spent::Throttled, mixed(waiting, colors.pause, 0.6)},
                                                         {Spent::Waking, mixed(waiting, colors.base, 0.55)},
                                                         {Spent::Safepoint, colors.safepoint},
                                                         {Spent::Blocked, colors.color(State::Blocked)},
                                                         {Spent::Interrupts, colors.color(State::Irq)},
                                                         {Spent::Unknown, colors.color(State::Unknown)}})
        bar.push_back({color, stop.share(spent), spentTitle(spent)});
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
    connect(m_stopsTable, &TableView::rowChosen, this, [this](std::size_t row) { explain(row, true); });
    connect(m_stopsTable->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) {
                if (index.isValid())
                    explain(m_stopsTable->tableRow(index), false);
            });

    m_sentence = plainLabel();
    m_sentence->setObjectName("explanation");
    m_sentence->setFont(scaledFont(1.05, QFont::DemiBold));
    m_legend = new ShareLegend;
    m_threadsTable = new ShareTable(view(), "Threads of the pause");
    m_threadsTable->setBars("running_ns", [this](std::size_t row) { return barOfThread(m_threads[row].time); });
    auto* heading = new QVBoxLayout;
    heading->setContentsMargins(8, 5, 8, 1);
    heading->setSpacing(2);
    heading->addWidget(m_sentence);
    heading->addWidget(m_legend);
    auto* details = new QWidget;
    auto* column = new QVBoxLayout(details);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(heading);
    column->addWidget(m_threadsTable, 1);
    column->addStretch();

    auto* splitter = new QSplitter;
    splitter->addWidget(m_stopsTable);
    splitter->addWidget(details);
    splitter->setSizes({5100, 4900});
    setMainControl(m_stopsTable);

    m_unlisted = plainLabel({}, LabelRole::Warning);
    m_unlisted->setContentsMargins(8, 2, 8, 2);
    auto* content = new QWidget;
    auto* lines = new QVBoxLayout(content);
    lines->setContentsMargins({});
    lines->setSpacing(0);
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
        return std::make_shared<const std::vector<StopCause>>(stopCauses(trace, range, stop));
    };
    m_isListing = true;
    analyse(list, [this, trace = view().trace()](const std::shared_ptr<const std::vector<StopCause>>& stops) {
        const auto kept = std::ranges::find(*stops, m_trace == trace ? m_explained : nullptr, &StopCause::stop);
        const std::size_t row = kept == stops->end() ? 0 : kept - stops->begin();
        m_isListing = false;
        // The old table reads the old trace until it is replaced.
        const TracePtr old = std::exchange(m_trace, trace);
        m_stops = stops;
        m_stopsTable->setTable(
            showingOnly(pausesTable(*trace, stops), {"duration_ns", "cause", "culprit", "name", "jvm"}));
        const QString unlisted = printable(unlistedPausesNote(*trace));
        m_unlisted->setText(unlisted);
        m_unlisted->setVisible(!unlisted.isEmpty());
        if (!stops->empty())
            m_stopsTable->selectTableRow(rowAtCursor().value_or(row));
        else if (!unlisted.isEmpty())
            showEmpty("No pauses to list", unlisted, gcLogFlag);
        else if (view().selectedRange())
            showEmpty("No pauses in the selected range", "Press Esc to list those of the whole trace.");
        else
            showEmpty("No pauses",
                      "The JVM's files tell of none during this trace. A GC log needs these flags:", gcLogFlag);
    });
}

void PausesPanel::followCursor()
{
    if (const std::optional<std::size_t> row = rowAtCursor())
        m_stopsTable->selectTableRow(*row);
}

/// Stops of several JVMs can overlap. The one that is explained then stays.
std::optional<std::size_t> PausesPanel::rowAtCursor() const
{
    const std::optional<Time> cursor = view().timeCursor();
    if (!cursor || m_trace != view().trace())
        return std::nullopt;
    std::optional<std::size_t> found;
    for (std::size_t row = 0; row < m_stops->size(); ++row) {
        const JvmStop* stop = (*m_stops)[row].stop;
        if (stop->range.contains(*cursor) && (!found || stop == m_explained))
            found = row;
    }
    return found;
}

void PausesPanel::explain(std::size_t row, bool raisesThreads)
{
    if (m_isListing || m_trace != view().trace())
        return;
    const StopCause& stop = (*m_stops)[row];
    m_explained = stop.stop;
    m_sentence->setText(printable(explanationOf(*m_trace, stop)));
    m_legend->setBar(barOfStop(stop));
    const auto split = [stop](const Trace& trace, TimeRange, const std::stop_token&) {
        std::vector<StopThread> threads = stopThreads(trace, stop);
        Table table = showingOnly(stopThreadsTable(trace, *stop.stop, threads), {"name", "running_ns", "held_up_by"});
        // Threads take turns at holding a stop up, so their own times do not add up to the sentence's share. These do.
        if (stop.doubt == Doubt::None) {
            table = showingOnly(std::move(table), {"name", "cause_share", "running_ns", "held_up_by"});
            table.columns[1].title = "Of " + wholePercent(stop.share(stop.cause));
        }
        return std::pair(std::move(threads), std::move(table));
    };
    analyse(split, [this, stop, raisesThreads](std::pair<std::vector<StopThread>, Table> result) {
        m_threads = std::move(result.first);
        m_threadsTable->setTable(std::move(result.second));
        m_threadsTable->setVisible(!m_threads.empty());
        if (raisesThreads)
            raiseThreads(stop);
    });
}

void PausesPanel::raiseThreads(const StopCause& stop)
{
    constexpr std::size_t mostOutsiders = 4;
    RaisedRows rows{stop.jvm->stopName(*stop.stop) + ", " + formatDuration(stop.stop->range.length()), stop.outsiders,
                    explanationOf(*m_trace, stop), stop.stop->range};
    rows.threads.resize(std::min(rows.threads.size(), mostOutsiders));
    for (const StopThread& each : m_threads) {
        if (std::ranges::find(rows.threads, each.thread) == rows.threads.end())
            rows.threads.push_back(each.thread);
    }
    view().setRaisedRows(std::move(rows));
}

} // namespace stallview
