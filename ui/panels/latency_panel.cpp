#include "ui/panels/latency_panel.h"

#include "core/analysis/length_bins.h"
#include "core/model/text.h"
#include "core/report/latency_tables.h"
#include "ui/panels/parts/chart.h"
#include "ui/panels/parts/table_view.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QSplitter>
#include <QVBoxLayout>

#include <cmath>

namespace stallview {
namespace {

constexpr std::size_t shownWorstCases = 100;

struct LatencyLook {
    const char* title;
    const char* meaning;
    State color;
};

constexpr std::array<LatencyLook, latencyKinds.size()> latencyLooks{{
    {"Wake-ups", "From a thread's wake-up until it gets a CPU", State::WaitCpu},
    {"CPU waits", "Every wait for a CPU, after a wake-up or a preemption", State::WaitCpu},
    {"System calls", "From a system call's entry to its exit", State::Syscall},
    {"IRQs", "From a hard interrupt's entry to its exit", State::Irq},
    {"Softirqs", "From a softirq's entry to its exit", State::Softirq},
    {"Softirq delays", "From raising a softirq until it is served", State::Softirq},
}};

/// The histogram's axis counts decades from 1 ns.
double decadeOf(Duration duration)
{
    return duration > 0ns ? std::log10(double(duration.count())) : -1.0 / binsPerDecade;
}

QSharedPointer<QCPAxisTickerText> countTicks(std::int64_t tallest)
{
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (std::int64_t count = 1; count <= tallest; count *= tallest < 100'000 ? 10 : 100)
        ticker->addTick(double(count), formatCount(count));
    return ticker;
}

QMap<double, QString> decadeLabels(int first, int last)
{
    static const QRegularExpression decimals(R"(\.0+)");
    QMap<double, QString> labels;
    for (int decade = std::max(first, 0); decade <= last; ++decade)
        labels[decade] = formatDuration(Duration(std::llround(std::pow(10.0, decade)))).remove(decimals);
    return labels;
}

} // namespace

LatencyPanel::LatencyPanel(ViewState& view) : Panel(view, "Latency", Qt::BottomDockWidgetArea) {}

QWidget* LatencyPanel::createContent()
{
    auto* top = new QHBoxLayout;
    top->setContentsMargins(4, 0, 10, 2);
    top->setSpacing(2);
    m_kinds = createViewTabs("Kind of latency", {});
    for (const LatencyLook& look : latencyLooks)
        m_kinds->setTabToolTip(m_kinds->addTab(look.title), look.meaning);
    top->addWidget(m_kinds);
    m_summary = plainLabel({}, LabelRole::Muted);
    m_summary->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    top->addWidget(m_summary, 1);

    m_statisticsTable = new TableView(view(), "Latency statistics");
    m_statisticsTable->setFirstSort("max_ns");
    connect(m_statisticsTable->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) {
                if (index.isValid())
                    focusOn(m_statisticsTable->tableRow(index));
            });
    m_chart = new Chart(view(), "Histogram");
    m_worstTable = new TableView(view(), "Worst cases");
    auto* splitter = new QSplitter;
    splitter->addWidget(m_statisticsTable);
    splitter->addWidget(m_chart);
    splitter->addWidget(m_worstTable);
    splitter->setSizes({5600, 2300, 2100});
    m_results = splitter;
    m_missing = createMissingNotice();
    m_omissions = plainLabel({}, LabelRole::Warning);
    m_omissions->setAccessibleName("Left out");
    m_omissions->setContentsMargins(8, 2, 8, 2);

    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(top);
    column->addWidget(m_results, 1);
    column->addWidget(m_missing, 1);
    column->addWidget(m_omissions);
    setMainControl(m_statisticsTable);
    return content;
}

/// Not Panel::showEmpty(), which would hide the tabs of the other kinds.
QWidget* LatencyPanel::createMissingNotice()
{
    m_missingText = plainLabel({}, LabelRole::Muted);
    m_missingText->setObjectName("missing");
    m_missingText->setAlignment(Qt::AlignCenter);
    m_missingCommand = new CommandBox;
    m_missingCommand->setMinimumWidth(260);
    auto* notice = new QWidget;
    auto* lines = new QVBoxLayout(notice);
    lines->setContentsMargins(80, 0, 80, 0);
    lines->addStretch();
    lines->addWidget(m_missingText);
    lines->addWidget(m_missingCommand);
    lines->addStretch();
    return notice;
}

void LatencyPanel::refresh()
{
    struct Measured {
        Latencies latencies;
        Table table;
        QString omissions;
    };
    const auto kind = static_cast<LatencyKind>(m_kinds->currentIndex());
    const auto measure = [kind](const Trace& trace, TimeRange range, const std::stop_token& stop) {
        Latencies found = latencies(trace, kind, range, shownWorstCases, stop);
        Table table = latencySummaryTable(found);
        std::ranges::move(latencyTable(trace, found).rows, std::back_inserter(table.rows));
        QStringList shown{"name", "count", "p50_ns", "p99_ns", "max_ns", "total_ns"};
        if (isWaitForCpu(kind))
            shown.insert(1, "tid");
        const QString omissions = latencyOmissions(trace, found, range).join(' ');
        return Measured{std::move(found), showingOnly(std::move(table), shown), omissions};
    };
    analyse(measure, [this, kind, trace = view().trace()](Measured result) {
        m_trace = trace;
        m_latencies = std::move(result.latencies);
        m_statisticsTable->setTable(std::move(result.table));
        m_omissions->setText(printable(result.omissions));
        m_omissions->setVisible(!result.omissions.isEmpty());
        const bool hasCases = m_latencies.all.count > 0;
        const QString missing = eventsMissingFor(kind, trace->recordedAnywhere());
        m_results->setVisible(hasCases);
        m_missing->setVisible(!hasCases);
        m_missingText->setText(missing.isEmpty() ? "None begins and ends within this range."
                                                 : "The trace lacks the events for these. Record them with:");
        m_missingCommand->setCommand(missing.isEmpty() ? QString() : "lttng enable-event --kernel " + missing);
        m_summary->clear();
        m_statisticsTable->selectTableRow(0);
    });
}

/// The first row is that of all together.
void LatencyPanel::focusOn(std::size_t row)
{
    const LatencyKind kind = m_latencies.kind;
    const LatencyStatistics& statistics = row == 0 ? m_latencies.all : m_latencies.bySubject[row - 1];
    m_summary->setText("min " + formatDuration(statistics.min) + "  ·  mean " + formatDuration(statistics.mean()) +
                       "  ·  p90 " + formatDuration(statistics.p90));
    const QString name = row == 0 ? latencyLooks.at(indexOf(kind)).title
                                  : printable(latencySubjectName(*m_trace, kind, statistics.subject));
    m_chart->setTitle(name + ", by length");
    plot(statistics);

    const bool namesDiffer = row == 0 && !isWaitForCpu(kind);
    const QString middle = namesDiffer ? "name" : row != 0 && isWaitForCpu(kind) ? "begin_ns" : "where";
    Table worst = showingOnly(worstCasesTable(*m_trace, kind, statistics.worst), {"duration_ns", middle});
    worst.columns.front().title = "Worst";
    m_worstTable->setTable(std::move(worst));
}

void LatencyPanel::plot(const LatencyStatistics& statistics)
{
    constexpr double binWidth = 1.0 / binsPerDecade;
    // Below one, so that a single case has a bar.
    constexpr double floor = 0.5;
    m_chart->reset();
    auto* bars = new QCPBars(m_chart->xAxis, m_chart->yAxis);
    bars->setPen(Qt::NoPen);
    bars->setBrush(theme().color(latencyLooks.at(indexOf(m_latencies.kind)).color));
    bars->setWidth(binWidth * 0.86);
    bars->setBaseValue(floor);
    std::int64_t tallest = 10;
    for (const LatencyBin& bin : statistics.histogram) {
        bars->addData(decadeOf(bin.from) + binWidth / 2, double(bin.count));
        tallest = std::max(tallest, bin.count);
    }
    m_chart->describePoints(bars, [bins = statistics.histogram](int index) {
        const LatencyBin& bin = bins[index];
        return ChartPoint{formatCount(bin.count) + " from " + formatDuration(bin.from) + " to " +
                              formatDuration(bin.to) + "\nClick for the longest of them",
                          placeOf(bin.worst)};
    });
    // The same axis for every row, so that they compare.
    const double first = std::floor(decadeOf(m_latencies.all.histogram.front().from));
    const double last = std::ceil(decadeOf(m_latencies.all.histogram.back().to) - 0.01);
    m_chart->setLabelsBelow(decadeLabels(int(first), int(last)));
    m_chart->xAxis->setRange(first, last);
    m_chart->yAxis->setScaleType(QCPAxis::stLogarithmic);
    m_chart->yAxis->setTicker(countTicks(tallest));
    m_chart->yAxis->setRange(floor, double(tallest) * 1.3);
    m_chart->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace stallview
