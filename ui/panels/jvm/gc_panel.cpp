#include "ui/panels/jvm/gc_panel.h"

#include "core/model/recordable.h"
#include "core/model/text.h"
#include "core/report/gc_headline.h"
#include "core/report/gc_memory.h"
#include "core/report/gc_tables.h"
#include "ui/panels/jvm/gc_charts.h"
#include "ui/panels/parts/chart.h"
#include "ui/panels/parts/figure_strip.h"
#include "ui/panels/parts/table_view.h"
#include "ui/widgets.h"

#include <QBoxLayout>
#include <QTabBar>

namespace stallview::ui {
namespace {

enum class GcTab : std::uint8_t { Kinds, Cycles, Statistics, Safepoints, Stalls, Memory };

/// What the source carries comes first, and the rest is named as absent.
report::Table gcStatisticsTable(const analysis::GcSummary& summary, Time origin)
{
    std::vector<report::Figure> figures = report::gcFiguresForPeople(summary);
    const std::vector<report::Figure> headline = report::gcHeadline(summary);
    std::erase_if(figures, [&](const report::Figure& figure) {
        return std::ranges::any_of(headline,
                                   [&](const report::Figure& shown) { return shown.name.key == figure.name.key; });
    });
    for (report::Figure& figure : report::gcStatisticFigures(summary))
        figures.push_back(std::move(figure));
    const auto isKnown = [](const report::Figure& figure) {
        return !std::holds_alternative<std::monostate>(figure.value);
    };
    std::stable_partition(figures.begin(), figures.end(), isKnown);
    report::Table table{{{"statistic", "Statistic"}, {"total", "Total"}}};
    for (const report::Figure& figure : figures) {
        const QString text = isKnown(figure) ? report::cellText(figure.value, origin) : "not recorded";
        table.rows.push_back({{figure.name.title, report::Nested{report::cellJson(figure.value), text}}});
    }
    return table;
}

report::LazyTable gcTableFor(GcTab tab, const analysis::GcSummary& summary, const analysis::MemorySummary& memory,
                             const analysis::JvmScope& scope, Time origin)
{
    if (tab == GcTab::Memory)
        return report::lazyTable(report::spacesTable(memory));
    if (tab == GcTab::Kinds)
        return report::lazyTable(report::collectionGroupsTable(summary));
    if (tab == GcTab::Statistics)
        return report::lazyTable(gcStatisticsTable(summary, origin));
    return (tab == GcTab::Cycles   ? report::collectionRows(summary, memory)
            : tab == GcTab::Stalls ? report::allocationStallRows()
                                   : report::safepointRows())
        .table({&scope, 1});
}

QString gcTableNote(GcTab tab, const Jvm& jvm, const analysis::MemorySummary& memory)
{
    if (tab == GcTab::Memory) {
        return report::liveSetSentence(memory.liveSet) +
               (memory.promoted ? " Young collections promoted " + formatBytes(*memory.promoted) + '.' : QString());
    }
    if (tab == GcTab::Safepoints && std::ranges::none_of(jvm.stops, &JvmStop::isSafepoint))
        return "No safepoints were recorded. -Xlog:safepoint does that.";
    if (tab == GcTab::Stalls && !jvm.recorded.allocationStalls)
        return "ZGC's stalls and Shenandoah's pacing were not recorded.";
    if (tab == GcTab::Stalls && jvm.allocationStalls.empty())
        return "No thread was stalled. Only ZGC and Shenandoah do that.";
    return {};
}

} // namespace

QWidget* GcPanel::fillContent(QBoxLayout& lines)
{
    m_clock = plainLabel({}, LabelRole::Muted);
    m_clock->setAccessibleName("Clock");
    m_warning = plainLabel({}, LabelRole::Warning);
    m_warning->setAccessibleName("Warning");
    m_figures = new FigureStrip;
    m_figuresNote = plainLabel({}, LabelRole::Muted);
    m_figuresNote->setAccessibleName("About the figures");
    m_figuresNote->setContentsMargins(12, 0, 10, 2);
    m_chartTabs = innerTabs("Charts", {"Stops", "Histogram", "Heap", "Generations"});
    m_charts = {new Chart(view(), "Stops over time"), new Chart(view(), "Stops by length"),
                new Chart(view(), "Heap used"), new Chart(view(), "After GC")};
    m_tableTabs = createViewTabs("Tables", {"Kinds", "Cycles", "Statistics", "Safepoints", "Stalls", "Memory"});
    m_table = new TableView(view(), "Collections");
    m_tableNote = plainLabel({}, LabelRole::Muted);

    lines.addLayout(insetLines({m_clock, m_warning}));
    lines.addWidget(m_figures);
    lines.addWidget(m_figuresNote);
    lines.addWidget(m_chartTabs);
    for (Chart* chart : m_charts)
        lines.addWidget(chart, 2);
    lines.addWidget(m_tableTabs);
    lines.addLayout(insetLines({m_tableNote}));
    lines.addWidget(m_table, 3);
    connect(m_chartTabs, &QTabBar::currentChanged, this, &GcPanel::arrangeCharts);
    arrangeCharts();
    return m_table;
}

void GcPanel::resizeEvent(QResizeEvent* event)
{
    JvmPanel::resizeEvent(event);
    if (m_chartTabs)
        arrangeCharts();
}

void GcPanel::arrangeCharts()
{
    const std::size_t generations = m_charts.size() - 1;
    m_chartTabs->setTabVisible(static_cast<int>(generations), m_hasGenerations);
    const bool hasRoomForAll = height() >= 52 * fontMetrics().height();
    m_chartTabs->setVisible(!hasRoomForAll);
    for (std::size_t i = 0; i < m_charts.size(); ++i)
        m_charts.at(i)->setVisible(hasRoomForAll ? i != generations || m_hasGenerations
                                                 : static_cast<int>(i) == m_chartTabs->currentIndex());
}

void GcPanel::showNothingRecorded()
{
    showEmpty("No JVM in this trace",
              "Start the JVM with these flags while LTTng records, and open its files with the trace.\nOpenJ9 takes "
              "-Xverbosegclog:gc.xml.",
              howToRecord({Recordable::FlightRecording}) + ' ' + howToRecord({Recordable::GcLog}));
}

void GcPanel::showClockAndWarnings(const Jvm& jvm, const analysis::GcSummary& summary)
{
    m_clock->setText("Clock: " + report::clockText(jvm.clock));
    m_clock->setToolTip(plainToolTip(
        QStringList{printable(jvm.name), printable(jvm.version + ' ' + jvm.collectorName()), jvm.clock.explanation}
            .join('\n')));
    showLabelText(*m_warning, report::gcWarningsWithClock(jvm, summary).join(' '));
}

void GcPanel::refreshJvm(const std::shared_ptr<const Jvm>& jvm)
{
    struct Findings {
        analysis::GcSummary summary;
        analysis::MemorySummary memory;
        GcSeries series;
        report::LazyTable table;
    };
    const auto tab = static_cast<GcTab>(m_tableTabs->currentIndex());
    analyse(
        [tab, scope = scopeOf(*jvm)](const Trace& trace, TimeRange, const std::stop_token&) {
            analysis::GcSummary summary = analysis::summariseGc({&scope, 1});
            analysis::MemorySummary memory = analysis::summariseMemory(scope);
            report::LazyTable table = gcTableFor(tab, summary, memory, scope, trace.extent.begin);
            return Findings{std::move(summary), std::move(memory), GcSeries(scope), std::move(table)};
        },
        [this, jvm, tab](Findings found) {
            showClockAndWarnings(*jvm, found.summary);
            std::vector<report::Figure> figures = report::gcHeadline(found.summary);
            std::ranges::move(report::memoryHeadline(found.memory), std::back_inserter(figures));
            m_figures->setFigures(figures);
            showLabelText(
                *m_figuresNote,
                report::gcScopeNotes(found.summary, view().selectedRange() && jvm->clock.isPlaced()).join('\n'));
            plotStops(*m_charts[0], found.series);
            plotStopHistogram(*m_charts[1], found.series);
            plotHeapUse(*m_charts[2], found.series, found.memory.liveSet);
            plotGenerations(*m_charts[3], found.series);
            m_hasGenerations = found.memory.old.afterLast || found.memory.metaspace.afterLast;
            arrangeCharts();
            m_jvm = jvm;
            showLabelText(*m_tableNote, gcTableNote(tab, *jvm, found.memory));
            m_table->setTable(std::move(found.table));
        });
}

} // namespace stallview::ui
