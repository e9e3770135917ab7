#include "ui/panels/selection_panel.h"

#include "core/model/text.h"
#include "core/report/stack_tables.h"
#include "core/report/totals_tables.h"
#include "ui/panels/parts/elided_label.h"
#include "ui/panels/parts/figure_strip.h"
#include "ui/panels/parts/table_view.h"
#include "ui/panels/stacks/selected_stack.h"
#include "ui/panels/syscall_line.h"
#include "ui/panels/use_chart.h"
#include "ui/timeline/inspection.h"
#include "ui/timeline/navigation.h"
#include "ui/widgets.h"

#include <QActionGroup>
#include <QMenu>
#include <QSplitter>
#include <QToolButton>
#include <QVBoxLayout>

namespace stallview::ui {
namespace {

// The tabs. Those after the CPUs' are in the order of ThreadGrouping.
constexpr int threadsTab = 0;
constexpr int cpusTab = 1;
constexpr int processesTab = 2;
constexpr int containersTab = 5;

constexpr std::size_t briefStackFrames = 16;

double shareIn(const StateTotals& totals, Duration part)
{
    return totals.sum() > 0ns ? toSeconds(part) / toSeconds(totals.sum()) : 0;
}

report::Table totalsTable(const Trace& trace, TimeRange range, int tab, const analysis::ThreadChoice& threads)
{
    if (tab == threadsTab)
        return report::threadsTable(trace, range, threads);
    return tab == cpusTab ? report::cpusTable(trace, range)
                          : report::groupTotalsTable(
                                trace, range, static_cast<analysis::ThreadGrouping>(tab - processesTab), threads);
}

CpuUse cpuUseOf(const Trace& trace, TimeRange range, const analysis::ThreadFilter& filter, const std::stop_token& stop)
{
    CpuUse use(range, std::ssize(trace.cpus));
    for (const Cpu& cpu : trace.cpus)
        use.add(cpu.states);
    if (filter.isEmpty())
        return use;
    CpuUse own(range, use.cpus);
    for (std::size_t i = 0; i < trace.threads.size() && !stop.stop_requested(); ++i) {
        if (trace.threads[i].hasStates() && filter.passes(trace, static_cast<ThreadId>(i)))
            own.add(trace.threads[i].states);
    }
    // The threads may have run wherever it is not known what a CPU did, and nowhere else.
    for (std::size_t i = 0; i < own.time.size(); ++i)
        own.time[i][State::Unknown] = use.time[i][State::Unknown];
    return own;
}

} // namespace

struct SelectionPanel::Totals {
    report::Table table;
    CpuUse use;
    /// Of all CPUs together.
    StateTotals whole;
};

SelectionPanel::SelectionPanel(ViewState& view) : Panel(view, "Selection", Qt::BottomDockWidgetArea)
{
    // Not by a refresh, which would replace the table under the click that chose a row.
    connect(&view, &ViewState::selectedStateChanged, this, &SelectionPanel::showFigures);
    connect(&view, &ViewState::selectedStateChanged, this, [this] {
        if (m_charted == Charted::Thread)
            plot();
    });
    connect(&view, &ViewState::filterChanged, this, &Panel::invalidate);
}

QWidget* SelectionPanel::createContent()
{
    m_figures = new FigureStrip;
    m_waker = new QToolButton;
    m_waker->setText("Go to waker");
    m_waker->setToolTip("Select the thread that woke this one (U)");
    m_waker->setProperty("role", "link");
    connect(m_waker, &QToolButton::clicked, this, [this] { jumpToWaker(view()); });
    auto* top = new QHBoxLayout;
    top->setContentsMargins(0, 0, 8, 0);
    top->setSpacing(2);
    top->addWidget(m_figures, 1);
    top->addWidget(m_waker);
    m_grouping = createViewTabs("Totals of", {"Threads", "CPUs", "Processes", "Names", "Tree"});
    top->addWidget(m_grouping);

    m_stack = new ElidedLabel("Stack");
    m_stack->setContentsMargins(10, 0, 10, 2);
    m_table = new TableView(view(), "Time per state");
    m_chart = new UseChart(view());
    // Room for its title beside its legend.
    m_chart->setMinimumWidth(fontMetrics().height() * 14);
    auto* charts = new QWidget;
    auto* chartLine = new QHBoxLayout(charts);
    chartLine->setContentsMargins({});
    chartLine->setSpacing(0);
    chartLine->addWidget(m_chart, 1);
    chartLine->addWidget(createChartChooser(), 0, Qt::AlignTop);
    auto* splitter = new QSplitter;
    splitter->addWidget(m_table);
    splitter->addWidget(charts);
    // The table gets what its columns need before the chart grows.
    const int tableWidth = fontMetrics().height() * 50;
    splitter->setChildrenCollapsible(false);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({std::max(tableWidth, width() * 3 / 4), std::min(width() - tableWidth, width() / 4)});
    m_details = splitter;

    auto* content = new QWidget;
    QVBoxLayout* column = tightColumn(content);
    column->addLayout(top);
    column->addWidget(new SyscallLine(view()));
    column->addWidget(m_stack);
    column->addWidget(splitter, 1);
    column->addStretch();
    setMainControl(m_table);
    return content;
}

QWidget* SelectionPanel::createChartChooser()
{
    auto* button = new QToolButton;
    button->setText("Chart");
    button->setAccessibleName("What to chart");
    button->setProperty("role", "link");
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    auto* group = new QActionGroup(button);
    for (const auto& [title, charted] :
         {std::pair("&CPU Use", Charted::Cpus), std::pair("The Selected &Thread's CPU Use", Charted::Thread),
          std::pair("&Events a Second", Charted::Events)}) {
        QAction* action = button->menu()->addAction(title, this, [this, chosen = charted] {
            m_charted = chosen;
            plot();
        });
        action->setCheckable(true);
        action->setChecked(charted == m_charted);
        group->addAction(action);
    }
    return button;
}

void SelectionPanel::refresh()
{
    const bool hasKernel = view().trace()->hasKernelTrace();
    m_details->setVisible(hasKernel);
    m_grouping->setVisible(hasKernel);
    showFigures();
    if (!hasKernel)
        return;
    if (!analysis::hasContainers(*view().trace()))
        m_grouping->removeTab(containersTab);
    else if (m_grouping->count() == containersTab)
        m_grouping->addTab("Containers");
    const auto total = [tab = m_grouping->currentIndex(), filter = analysis::ThreadFilter(view().filter())](
                           const Trace& trace, TimeRange range, const std::stop_token& stop) {
        Totals totals{totalsTable(trace, range, tab, {filter}), cpuUseOf(trace, range, filter, stop)};
        for (const Cpu& cpu : trace.cpus)
            totals.whole += cpu.states.totals(range);
        return totals;
    };
    analyse(total, [this](Totals totals) {
        m_allCpus = totals.whole;
        // The figures above it may be of one state only.
        for (report::TableColumn& column : totals.table.columns) {
            if (column.key == "name" || column.key == "cpu")
                column.title += view().selectedRange() ? " (selected range)" : " (whole trace)";
        }
        m_table->setTable(std::move(totals.table));
        m_use = std::make_shared<const CpuUse>(std::move(totals.use));
        plot();
        showFigures();
    });
}

void SelectionPanel::showFigures()
{
    if (!m_figures || !view().trace())
        return;
    m_waker->setVisible(selectedWakeByThread(view()));
    const SelectedStack stack = selectedStack(view());
    m_stack->setText(stack.title + ": " + report::briefStackText(*view().trace(), stack.frames, briefStackFrames));
    m_stack->setVisible(!stack.frames.empty());
    if (const std::optional<SelectedState>& selected = view().selectedState()) {
        const bool isMoment = selected->row.shape == RowId::Shape::Counter;
        // The cursor tells apart JVM events that begin together, and CPUs' queues within one state.
        const Time cursor = view().timeCursor().value_or(Time());
        const TimeRange range = selected->range.value_or(TimeRange());
        const std::vector<report::Figure> facts =
            inspect(view(), selected->row, isMoment || range.contains(cursor) ? cursor : range.begin);
        if (facts.size() > 1) {
            m_figures->setFigures(facts);
            return;
        }
    }
    const Trace& trace = *view().trace();
    const TimeRange range =
        view().selectedRange().value_or(TimeRange{trace.extent.begin, trace.loadedUntil.value_or(trace.extent.end)});
    std::vector<report::Figure> figures{{{"length", view().selectedRange() ? "Selected range"
                                                    : trace.loadedUntil    ? "Loaded so far"
                                                                           : "Whole trace"},
                                         range.length()}};
    if (view().selectedRange() || view().timeMode() != TimeMode::Relative) {
        figures.push_back({{"begin", "From"}, view().timeText(range.begin)});
        figures.push_back({{"end", "To"}, view().timeText(range.end)});
    }
    if (m_allCpus && trace.hasKernelTrace()) {
        const StateTotals& time = *m_allCpus;
        const bool isKnown = trace.recordedEverywhere().switches && time[State::Unknown] < time.sum();
        figures.push_back(
            {{"cpu_use", view().filter().isEmpty() ? "CPU use" : "CPU use, unfiltered"},
             isKnown ? report::Cell(report::Share{shareIn(time, time.onCpu())}) : report::Cell(QString("unknown"))});
        if (isKnown && trace.recordedEverywhere().syscalls)
            figures.push_back({{"syscalls", "In system calls"}, report::Share{shareIn(time, time[State::Syscall])}});
        if (trace.recordedEverywhere().irqs)
            figures.push_back({{"interrupts", "In interrupts"},
                               report::Share{shareIn(time, time[State::Irq] + time[State::Softirq])}});
        if (const double unknown = shareIn(time, time[State::Unknown]); unknown >= leastNamedUnknown)
            figures.push_back({{"unknown", "Unknown"}, report::Share{unknown}});
    }
    m_figures->setFigures(figures);
}

void SelectionPanel::plot()
{
    if (!m_use || !view().trace())
        return;
    const Trace& trace = *view().trace();
    const TimeRange range = view().analysedRange();
    const ThreadId thread = view().selectedThread();
    if (m_charted == Charted::Events) {
        m_chart->plotEventRate(trace, range);
    } else if (m_charted == Charted::Cpus) {
        m_chart->plotUse(
            analysis::ThreadFilter(view().filter()).isEmpty() ? "CPU use" : "CPU use of the filtered threads", *m_use);
    } else if (!isThread(thread)) {
        m_chart->plotNothing("Select a thread", range);
    } else if (!trace.thread(thread).hasStates()) {
        m_chart->plotNothing("Its CPU use was not recorded", range);
    } else {
        CpuUse use(range, 1);
        use.add(trace.thread(thread).states);
        m_chart->plotUse("CPU use of " + printable(trace.threadName(thread)), use);
    }
}

} // namespace stallview::ui
