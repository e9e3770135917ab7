#include "ui/panels/selection_panel.h"

#include "core/model/text.h"
#include "core/report/stack_tables.h"
#include "core/report/totals_tables.h"
#include "ui/panels/parts/chart.h"
#include "ui/panels/parts/elided_label.h"
#include "ui/panels/parts/figure_strip.h"
#include "ui/panels/parts/table_view.h"
#include "ui/panels/stacks/selected_stack.h"
#include "ui/panels/syscall_line.h"
#include "ui/theme.h"
#include "ui/timeline/inspection.h"
#include "ui/timeline/navigation.h"
#include "ui/timeline/time_scale.h"
#include "ui/widgets.h"

#include <QSplitter>
#include <QToolButton>
#include <QVBoxLayout>

namespace stallview {
namespace {

constexpr int byCpu = 1;
constexpr std::size_t briefStackFrames = 16;
constexpr int cpuUseSteps = 160;
constexpr double leastNamedUnknown = 0.0005;
constexpr std::array busyStates{State::Running, State::Syscall, State::Softirq, State::Irq};

double shareIn(const StateTotals& totals, Duration part)
{
    return totals.sum() > 0ns ? toSeconds(part) / toSeconds(totals.sum()) : 0;
}

} // namespace

struct SelectionPanel::Totals {
    Table table;
    Buckets steps;
    /// Of all CPUs together, for each step.
    std::vector<StateTotals> use;
    StateTotals whole;
};

SelectionPanel::SelectionPanel(ViewState& view) : Panel(view, "Selection", Qt::BottomDockWidgetArea)
{
    // Not by a refresh, which would replace the table under the click that chose a row.
    connect(&view, &ViewState::selectedStateChanged, this, &SelectionPanel::showFigures);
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
    m_grouping = createViewTabs("Totals of", {"Threads", "CPUs"});
    top->addWidget(m_grouping);

    m_stack = new ElidedLabel("Stack");
    m_stack->setContentsMargins(10, 0, 10, 2);
    m_table = new TableView(view(), "Time per state");
    m_chart = new Chart(view(), "CPU use");
    auto* splitter = new QSplitter;
    splitter->addWidget(m_table);
    splitter->addWidget(m_chart);
    // The table gets what its columns need before the chart grows.
    const int tableWidth = fontMetrics().height() * 50;
    splitter->setChildrenCollapsible(false);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({std::max(tableWidth, width() * 2 / 3), std::min(width() - tableWidth, width() / 3)});
    m_details = splitter;

    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(top);
    column->addWidget(new SyscallLine(view()));
    column->addWidget(m_stack);
    column->addWidget(splitter, 1);
    column->addStretch();
    setMainControl(m_table);
    return content;
}

void SelectionPanel::refresh()
{
    const bool hasKernel = view().trace()->hasKernelTrace();
    m_details->setVisible(hasKernel);
    m_grouping->setVisible(hasKernel);
    showFigures();
    if (!hasKernel)
        return;
    const auto total = [grouping = m_grouping->currentIndex()](const Trace& trace, TimeRange range,
                                                               const std::stop_token&) {
        Totals totals{grouping == byCpu ? cpusTable(trace, range) : threadsTable(trace, range),
                      TimeScale(range, range.begin, 0,
                                static_cast<double>(std::min<std::int64_t>(cpuUseSteps, range.length().count())), 1)
                          .buckets()};
        totals.use.resize(totals.steps.size());
        std::vector<StateTotals> one(totals.use.size());
        for (const Cpu& cpu : trace.cpus) {
            cpu.states.bucketTotals(totals.steps.times, one);
            for (std::size_t i = 0; i < one.size(); ++i)
                totals.use[i] += one[i];
            totals.whole += cpu.states.totals(range);
        }
        return totals;
    };
    analyse(total, [this](Totals totals) {
        m_allCpus = totals.whole;
        // The figures above it may be of one state only.
        for (TableColumn& column : totals.table.columns) {
            if (column.key == "name" || column.key == "cpu")
                column.title += view().selectedRange() ? " (selected range)" : " (whole trace)";
        }
        m_table->setTable(std::move(totals.table));
        plot(totals);
        showFigures();
    });
}

void SelectionPanel::showFigures()
{
    if (!m_figures || !view().trace())
        return;
    m_waker->setVisible(selectedWakeByThread(view()));
    const SelectedStack stack = selectedStack(view());
    m_stack->setText(stack.title + ": " + briefStackText(*view().trace(), stack.frames, briefStackFrames));
    m_stack->setVisible(!stack.frames.empty());
    if (const std::optional<SelectedState>& selected = view().selectedState()) {
        const bool isMoment = selected->row.shape == RowId::Shape::Counter;
        // The cursor tells apart JVM events that begin together, and CPUs' queues within one state.
        const Time cursor = view().timeCursor().value_or(Time());
        const TimeRange range = selected->range.value_or(TimeRange());
        const std::vector<Figure> facts =
            inspect(view(), selected->row, isMoment || range.contains(cursor) ? cursor : range.begin);
        if (facts.size() > 1) {
            m_figures->setFigures(facts);
            return;
        }
    }
    const Trace& trace = *view().trace();
    const TimeRange range =
        view().selectedRange().value_or(TimeRange{trace.span.begin, trace.loadedUntil.value_or(trace.span.end)});
    std::vector<Figure> figures{{{"length", view().selectedRange() ? "Selected range"
                                            : trace.loadedUntil    ? "Loaded so far"
                                                                   : "Whole trace"},
                                 range.length()},
                                {{"begin", "From"}, view().timeText(range.begin)},
                                {{"end", "To"}, view().timeText(range.end)}};
    if (m_allCpus && trace.hasKernelTrace()) {
        const StateTotals& time = *m_allCpus;
        figures.push_back({{"cpu_use", "CPU use"}, Share{shareIn(time, time.onCpu())}});
        if (trace.recordedEverywhere().syscalls)
            figures.push_back({{"syscalls", "In system calls"}, Share{shareIn(time, time[State::Syscall])}});
        if (trace.recordedEverywhere().irqs)
            figures.push_back(
                {{"interrupts", "In interrupts"}, Share{shareIn(time, time[State::Irq] + time[State::Softirq])}});
        if (const double unknown = shareIn(time, time[State::Unknown]); unknown >= leastNamedUnknown)
            figures.push_back({{"unknown", "Unknown"}, Share{unknown}});
    }
    m_figures->setFigures(figures);
}

void SelectionPanel::plot(const Totals& totals)
{
    m_chart->reset();
    const Buckets& steps = totals.steps;
    const auto addArea = [&](QCPAxis* axis, const QBrush& brush, std::span<const State> states) {
        QCPGraph* graph = m_chart->addGraph(m_chart->xAxis, axis);
        graph->setLineStyle(QCPGraph::lsStepLeft);
        graph->setPen(Qt::NoPen);
        graph->setBrush(brush);
        graph->setAntialiasedFill(false);
        for (std::size_t i = 0; i <= steps.size(); ++i) {
            const StateTotals& use = totals.use[std::min(i, steps.size() - 1)];
            Duration stacked{};
            for (const State state : states)
                stacked += use[state];
            graph->addData(m_chart->coordinate(steps.times[i]), shareIn(use, stacked));
        }
        m_chart->describePoints(graph, [steps, use = totals.use](int point) {
            const std::size_t i = std::min<std::size_t>(point, steps.size() - 1);
            const Duration unknown = use[i][State::Unknown];
            return ChartPoint{formatShare(shareIn(use[i], use[i].onCpu())) + " of all CPUs" +
                                  (unknown > 0ns ? "; " + formatShare(shareIn(use[i], unknown)) + " is unknown" : ""),
                              {steps.range(i)}};
        });
        return graph;
    };
    // Unknown time is neither load nor idleness. It hangs from the top, on a scale of its own.
    m_chart->yAxis2->setRange(0, 1);
    m_chart->yAxis2->setRangeReversed(true);
    QCPGraph* unknown = addArea(m_chart->yAxis2, QBrush(withAlpha(theme().mutedText, 0.5), Qt::BDiagPattern),
                                std::array{State::Unknown});
    if (shareIn(totals.whole, totals.whole[State::Unknown]) >= leastNamedUnknown)
        unknown->setName("Hatched: unknown");
    // The tallest first, so that each area covers the lower part of the one before.
    for (std::size_t count = busyStates.size(); count > 0; --count)
        addArea(m_chart->yAxis, theme().color(busyStates[count - 1]), std::span(busyStates).first(count));
    m_chart->showLegend();
    m_chart->setTimeAxis({steps.times.front(), steps.times.back()});
    Chart::setUnit(m_chart->yAxis, Chart::Unit::Share);
    m_chart->yAxis->rescale();
    m_chart->yAxis->setRange(0, std::clamp(m_chart->yAxis->range().upper * 1.15, 0.01, 1.0));
    m_chart->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace stallview
