#include "ui/panels/latency_panel.h"

#include "core/analysis/length_bins.h"
#include "core/model/text.h"
#include "core/report/latency_tables.h"
#include "ui/panels/parts/scatter_chart.h"
#include "ui/panels/parts/table_view.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QCheckBox>
#include <QSplitter>
#include <QStackedWidget>
#include <QVBoxLayout>

#include <cmath>

namespace stallview::ui {
namespace {

constexpr std::size_t shownWorstCases = 100;
constexpr int controlSpacing = 14;

QColor colorOf(analysis::LatencyKind kind)
{
    return std::visit([](auto meaning) { return theme().color(meaning); }, analysis::infoOf(kind).color);
}

QSharedPointer<QCPAxisTickerText> countTicks(std::int64_t tallest)
{
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (std::int64_t count = 1; count <= tallest; count *= tallest < 100'000 ? 10 : 100)
        ticker->addTick(double(count), formatCount(count));
    return ticker;
}

report::Table shownStatistics(const Trace& trace, const analysis::Latencies& found, bool isNarrow)
{
    report::Table table = report::latencySummaryTable(found);
    std::ranges::move(report::latencyTable(trace, found).rows, std::back_inserter(table.rows));
    QStringList shown{"name", "tid", "priority", "count", "p50_ns", "p99_ns", "max_ns", "total_ns"};
    QStringList leftOut;
    if (!analysis::isWaitForCpu(found.kind))
        leftOut << "tid"
                << "priority";
    if (isNarrow)
        leftOut << (analysis::isWaitForCpu(found.kind) ? QStringList{"tid", "count", "p50_ns"} : QStringList{"p50_ns"});
    for (const QString& key : leftOut)
        shown.removeOne(key);
    return report::showingOnly(std::move(table), shown);
}

report::Table shownWorstOf(report::Table table, analysis::LatencyKind kind, bool isOfAll)
{
    QStringList shown{"duration_ns"};
    if (analysis::isWaitForCpu(kind))
        shown << (isOfAll ? QStringList{"name", "holders", "timer_delay_ns"}
                          : QStringList{"holders", "timer_delay_ns"});
    else
        shown << (isOfAll ? QStringList{"name", "where"} : QStringList{"where"});
    table = report::showingOnly(std::move(table), shown);
    table.columns.front().title = "Worst";
    return table;
}

} // namespace

const analysis::LatencyStatistics& LatencyPanel::Answer::statisticsOf(std::size_t row) const
{
    return row == 0 ? latencies.all : latencies.bySubject[row - 1];
}

LatencyPanel::LatencyPanel(ViewState& view) : Panel(view, "Latency", Qt::BottomDockWidgetArea)
{
    connect(&view, &ViewState::filterChanged, this, &Panel::invalidate);
    connect(&view, &ViewState::traceChanged, this, [this](bool isSameRecording) {
        if (!isSameRecording && std::exchange(m_answer, nullptr))
            m_scatter->reset();
    });
}

QLayout* LatencyPanel::createControls()
{
    m_kinds = createViewTabs("Kind of latency", {});
    for (const analysis::LatencyKind kind : analysis::latencyKinds)
        m_kinds->setTabToolTip(m_kinds->addTab(analysis::infoOf(kind).title), analysis::infoOf(kind).meaning);
    m_summary = plainLabel({}, LabelRole::Muted);
    m_summary->setWordWrap(false);
    m_summary->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_onlyRealTime = new QCheckBox("Real-time only");
    m_onlyRealTime->setObjectName("realTime");
    m_onlyRealTime->setToolTip("Only threads while they have a real-time priority");
    connect(m_onlyRealTime, &QCheckBox::toggled, this, &Panel::invalidate);
    m_showsHistogram = new QCheckBox("Histogram");
    m_showsHistogram->setToolTip("Count the cases by length, instead of plotting them against time");

    auto* top = new QHBoxLayout;
    top->setContentsMargins(4, 0, 10, 2);
    top->setSpacing(controlSpacing);
    top->addWidget(m_kinds);
    top->addWidget(m_summary, 1);
    top->addWidget(m_onlyRealTime);
    top->addWidget(m_showsHistogram);
    return top;
}

QWidget* LatencyPanel::createContent()
{
    QLayout* top = createControls();
    m_statisticsTable = new TableView(view(), "Latency statistics");
    m_statisticsTable->setFirstSort("max_ns");
    connect(m_statisticsTable->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) {
                if (!index.isValid() || !m_answer)
                    return;
                m_chosenRow = m_statisticsTable->tableRow(index);
                invalidate();
            });
    m_scatter = new ScatterChart(view(), "Latencies over time");
    m_histogram = new Chart(view(), "Histogram");
    auto* charts = new QStackedWidget;
    charts->addWidget(m_scatter);
    charts->addWidget(m_histogram);
    connect(m_showsHistogram, &QCheckBox::toggled, charts, &QStackedWidget::setCurrentIndex);
    m_worstTable = new TableView(view(), "Worst cases");
    m_worstTable->offerWhy();
    auto* splitter = new QSplitter;
    splitter->addWidget(m_statisticsTable);
    splitter->addWidget(charts);
    splitter->addWidget(m_worstTable);
    splitter->setSizes({4300, 2100, 3600});
    m_results = splitter;
    m_missing = createMissingNotice();
    m_omissions = plainLabel({}, LabelRole::Warning);
    m_omissions->setAccessibleName("Left out");
    m_omissions->setContentsMargins(8, 2, 8, 2);

    auto* content = new QWidget;
    QVBoxLayout* column = tightColumn(content);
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
        std::shared_ptr<const Answer> answer;
        std::size_t row = 0;
        std::vector<analysis::LatencyCase> scatter;
        report::Table worst;
    };
    const Question question{
        view().trace(),  view().analysedRange(),      static_cast<analysis::LatencyKind>(m_kinds->currentIndex()),
        view().filter(), m_onlyRealTime->isChecked(), isNarrow()};
    // Choosing another row leaves the table as it is.
    const bool isAnswered = m_answer && m_answer->question == question;
    const auto measure = [question, known = isAnswered ? Measured{m_answer, m_chosenRow} : Measured()](
                             const Trace& trace, TimeRange range, const std::stop_token& stop) {
        const analysis::LatencyKind kind = question.kind;
        const analysis::LatencyFilter filter{{analysis::ThreadFilter(question.threads)}, question.onlyRealTime};
        Measured result = known;
        if (!result.answer) {
            analysis::Latencies found = analysis::latencies(trace, kind, range, shownWorstCases, filter, stop);
            const QString omissions = report::latencyOmissions(trace, found, range, filter).join(' ');
            result.answer = std::make_shared<Answer>(Answer{question, std::move(found), omissions});
        }
        const analysis::LatencyStatistics& chosen = result.answer->statisticsOf(result.row);
        analysis::ShownCases cases =
            result.row == 0
                ? analysis::ShownCases{result.answer->latencies.worst, result.answer->latencies.scatter}
                : analysis::casesOfSubject(trace, kind, range, chosen.subject, shownWorstCases, filter, stop);
        result.scatter = std::move(cases.scatter);
        result.worst = shownWorstOf(report::worstCasesTable(trace, kind, cases.worst, stop), kind, result.row == 0);
        return result;
    };
    analyse(measure, [this](Measured result) {
        if (result.answer != m_answer)
            showAnswer(result.answer);
        m_worstTable->setTable(std::move(result.worst));
        if (m_answer->latencies.all.count > 0)
            showCharts(result.row, std::move(result.scatter));
        fitSummary();
    });
}

void LatencyPanel::showAnswer(std::shared_ptr<const Answer> answer)
{
    const Question& question = answer->question;
    // Without an answer, the table's changes of row are not taken for the user's.
    m_answer.reset();
    m_chosenRow = 0;
    m_statisticsTable->setTable(shownStatistics(*question.trace, answer->latencies, question.isNarrow));
    m_statisticsTable->selectTableRow(0);
    showLabelText(*m_omissions, printable(answer->omissions));

    const bool hasCases = answer->latencies.all.count > 0;
    // Ctrl+Tab must still lead to the other kinds.
    if (!hasCases && m_results->isAncestorOf(window()->focusWidget()))
        m_kinds->setFocus();
    m_results->setVisible(hasCases);
    m_missing->setVisible(!hasCases);
    const QString missing = report::howToRecordMissing(question.kind, *question.trace);
    const bool isFiltered = question.onlyRealTime || !question.threads.isEmpty();
    m_missingText->setText(!missing.isEmpty() ? "The trace lacks the events for these. Record them with:"
                           : isFiltered       ? "None that passes the filter begins and ends within this range."
                                              : "None begins and ends within this range.");
    m_missingCommand->setCommand(missing);
    m_answer = std::move(answer);
}

void LatencyPanel::showCharts(std::size_t row, std::vector<analysis::LatencyCase> scatter)
{
    const Question& question = m_answer->question;
    const analysis::LatencyStatistics& statistics = m_answer->statisticsOf(row);
    const QString name =
        row == 0 ? analysis::infoOf(question.kind).title
                 : printable(analysis::latencySubjectName(*question.trace, question.kind, statistics.subject));
    m_scatter->setTitle(name);
    m_scatter->plot(question.trace, question.range, std::move(scatter), statistics, colorOf(question.kind));
    m_histogram->setTitle(name + ", by length");
    plotHistogram(statistics);
}

void LatencyPanel::resizeEvent(QResizeEvent*)
{
    if (!m_answer)
        return;
    fitSummary();
    if (isNarrow() != m_answer->question.isNarrow)
        invalidate();
}

bool LatencyPanel::isNarrow() const
{
    constexpr int linesAcross = 75;
    return width() < linesAcross * fontMetrics().height();
}

/// As many of the figures that the table leaves out as fit whole.
void LatencyPanel::fitSummary()
{
    const analysis::LatencyStatistics& of = m_answer->statisticsOf(m_chosenRow);
    QStringList figures{"min " + formatDuration(of.min), "mean " + formatDuration(of.mean()),
                        "p90 " + formatDuration(of.p90)};
    const QString between = "  ·  ";
    const int room = width() - m_kinds->sizeHint().width() - m_onlyRealTime->sizeHint().width() -
                     m_showsHistogram->sizeHint().width() - 4 * controlSpacing;
    while (!figures.isEmpty() && (of.count == 0 || fontMetrics().horizontalAdvance(figures.join(between)) > room))
        figures.removeFirst();
    m_summary->setText(figures.join(between));
}

void LatencyPanel::plotHistogram(const analysis::LatencyStatistics& statistics)
{
    constexpr double binWidth = 1.0 / analysis::binsPerDecade;
    // Below one, so that a single case has a bar.
    constexpr double floor = 0.5;
    m_histogram->reset();
    auto* bars = new QCPBars(m_histogram->xAxis, m_histogram->yAxis);
    bars->setPen(Qt::NoPen);
    bars->setBrush(colorOf(m_answer->question.kind));
    bars->setWidth(binWidth * 0.86);
    bars->setBaseValue(floor);
    std::int64_t tallest = 10;
    for (const analysis::LatencyBin& bin : statistics.histogram) {
        bars->addData(decadeOf(bin.from) + binWidth / 2, double(bin.count));
        tallest = std::max(tallest, bin.count);
    }
    m_histogram->describePoints(bars, [bins = statistics.histogram](int index) {
        const analysis::LatencyBin& bin = bins[index];
        return ChartPoint{formatCount(bin.count) + " from " + formatDuration(bin.from) + " to " +
                              formatDuration(bin.to) + "\nClick for the longest of them",
                          report::placeOf(bin.worst)};
    });
    // The same axis for every row, so that they compare.
    const double first = std::floor(decadeOf(m_answer->latencies.all.histogram.front().from));
    const double last = std::ceil(decadeOf(m_answer->latencies.all.histogram.back().to) - 0.01);
    m_histogram->setLabelsBelow(decadeLabels(int(first), int(last)));
    m_histogram->xAxis->setRange(first, last);
    m_histogram->yAxis->setScaleType(QCPAxis::stLogarithmic);
    m_histogram->yAxis->setTicker(countTicks(tallest));
    m_histogram->yAxis->setRange(floor, double(tallest) * 1.3);
    m_histogram->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace stallview::ui
