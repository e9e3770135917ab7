#include "ui/panels/jvm/compiler_panel.h"

#include "core/model/recordable.h"
#include "core/model/text.h"
#include "core/report/jit_tables.h"
#include "ui/panels/jvm/compiler_charts.h"
#include "ui/panels/parts/chart.h"
#include "ui/panels/parts/figure_strip.h"
#include "ui/panels/parts/table_view.h"
#include "ui/widgets.h"

#include <QBoxLayout>
#include <QJsonArray>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTabBar>

namespace stallview::ui {
namespace {

enum class CompilerTab : std::uint8_t { Compilations, Failures, Deoptimizations, Levels, History };

/// A dock is too narrow for a signature. "String.indexOf" takes its place, and it goes to the end of the row.
void putShortNamesFirst(report::LazyTable& table)
{
    table.cell = [cell = std::move(table.cell), signature = table.columns.size(),
                  shortNames = QHash<QString, QString>()](std::size_t row, std::size_t column) mutable {
        report::Cell value = cell(row, column == signature ? 0 : column);
        if (auto* method = std::get_if<QString>(&value); method && column == 0) {
            QString& shortName = shortNames[*method];
            if (shortName.isEmpty())
                shortName = shortMethodName(*method);
            *method = shortName;
        }
        return value;
    };
    table.columns.push_back({"method", "Signature"});
    table.columns.front().key = "short_name";
}

std::size_t positionOfColumn(const report::LazyTable& table, const QString& key)
{
    return static_cast<std::size_t>(std::ranges::find(table.columns, key, &report::TableColumn::key) -
                                    table.columns.begin());
}

/// Leaves the width to the events. The chosen method stands above the table, so a row names only another.
void narrowHistory(report::LazyTable& table, const QString& chosen)
{
    const std::size_t method = positionOfColumn(table, "method");
    const std::size_t detail = positionOfColumn(table, "detail");
    table.columns[method].title.clear();
    table.columns[positionOfColumn(table, "compile_id")].title.clear();
    table.cell = [cell = std::move(table.cell), method, detail, chosen](std::size_t row, std::size_t column) {
        if (column != detail || cell(row, method) == report::Cell(chosen))
            return cell(row, column);
        return report::Cell(shortMethodName(report::cellText(cell(row, method), {})) + ": " +
                            report::cellText(cell(row, detail), {}));
    };
}

QString siteStacksText(const QJsonArray& stacks)
{
    constexpr qsizetype mostStacks = 20;
    QStringList lines;
    for (qsizetype i = 0; i < std::min(stacks.size(), mostStacks); ++i) {
        lines << counted(stacks[i][u"count"].toInteger(), "time") + " in";
        for (const QJsonValue frame : stacks[i][u"frames"].toArray())
            lines << "    " + printable(frame.toString());
    }
    if (stacks.size() > mostStacks)
        lines << "and " + counted(stacks.size() - mostStacks, "other stack");
    return lines.join('\n');
}

report::LazyTable compilerTableFor(CompilerTab tab, const analysis::JitSummary& summary,
                                   const analysis::JvmScope& scope, const QString& search, const QString& method)
{
    if (tab == CompilerTab::Levels)
        return report::lazyTable(report::compileLevelsTable(summary));
    if (tab == CompilerTab::History && method.isEmpty())
        return {report::methodHistoryRows({}).columns};
    const report::JvmRows rows = tab == CompilerTab::Compilations      ? report::compilationRows(search)
                                 : tab == CompilerTab::Failures        ? report::compileFailureRows(search)
                                 : tab == CompilerTab::Deoptimizations ? report::deoptimizationSiteRows(search)
                                                                       : report::methodHistoryRows(method);
    report::LazyTable table = rows.table({&scope, 1});
    if (tab == CompilerTab::History)
        narrowHistory(table, method);
    else
        putShortNamesFirst(table);
    return table;
}

QString compilerTableNote(CompilerTab tab, const Jvm::Recorded& recorded, const QString& method)
{
    if (tab == CompilerTab::History)
        return method.isEmpty() ? "Choose a row on another tab, or search, to see that method's way through the tiers."
                                : printable(method);
    if (tab == CompilerTab::Deoptimizations && !recorded.deoptimizations)
        return "Deoptimisations were not recorded. JDK 14 and later record them by default.";
    return {};
}

} // namespace

QWidget* CompilerPanel::fillContent(QBoxLayout& lines)
{
    m_notice = plainLabel({}, LabelRole::Warning);
    m_notice->setAccessibleName("Warning");
    m_flag = new CommandBox;
    m_figures = new FigureStrip;
    m_chart = new Chart(view(), "Compile activity");
    m_search = searchBox("Search methods", "Search methods");
    m_tabs = createViewTabs("Tables", {"Compiled", "Failed", "Deopts", "Levels", "History"});
    m_tableNote = plainLabel({}, LabelRole::Muted);
    m_tableNote->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_table = new TableView(view(), "Compilations");
    m_table->setTextElideMode(Qt::ElideMiddle);
    m_rowDetail = plainLabel({}, LabelRole::Muted);
    m_rowDetail->setAccessibleName("Chosen row");
    m_rowDetail->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_rowDetail->setContentsMargins(10, 4, 10, 6);

    m_stacks = new QPlainTextEdit;
    m_stacks->setAccessibleName("Stacks");
    m_stacks->setReadOnly(true);
    m_stacks->setTabChangesFocus(true);
    m_stacks->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_stacks->setFrameShape(QFrame::NoFrame);
    m_stacks->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    lines.addLayout(insetLines({m_notice, m_flag}));
    lines.addWidget(m_figures);
    lines.addWidget(m_chart, 2);
    lines.addLayout(insetLines({m_search}));
    lines.addWidget(m_tabs);
    lines.addLayout(insetLines({m_tableNote}));
    lines.addWidget(m_table, 4);
    lines.addWidget(m_rowDetail);
    lines.addWidget(m_stacks, 3);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        if (index.isValid())
            spellOut(m_table->tableRow(index));
    });
    connect(m_table, &TableView::rowChosen, this, &CompilerPanel::chooseMethodIn);
    connect(m_table, &TableView::doubleClicked, this,
            [this] { m_tabs->setCurrentIndex(valueOf(CompilerTab::History)); });
    connect(m_search, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_method = text.trimmed();
        invalidate();
    });
    return m_table;
}

void CompilerPanel::chooseMethodIn(std::size_t row)
{
    const report::LazyTable& table = m_table->source();
    const report::Cell last = table.cell(row, table.columns.size() - 1);
    if (const auto* method = std::get_if<QString>(&last); method && table.columns.back().key == "method")
        m_method = *method;
}

/// The table's columns cut the signature and the message short.
void CompilerPanel::spellOut(std::size_t row)
{
    constexpr qsizetype longestShown = 200;
    const report::LazyTable& table = m_table->source();
    QStringList lines;
    for (const char* key : {"method", "message", "detail"}) {
        if (const std::size_t column = positionOfColumn(table, key); column < table.columns.size())
            lines << report::cellText(table.cell(row, column), {}).left(longestShown);
    }
    showLabelText(*m_rowDetail, lines.join('\n'));
    const std::size_t column = positionOfColumn(table, "stacks");
    const report::Cell stacks = column < table.columns.size() ? table.cell(row, column) : report::Cell();
    m_stacks->setPlainText(siteStacksText(report::cellJson(stacks).toArray()));
    m_stacks->setVisible(!m_stacks->document()->isEmpty());
}

bool CompilerPanel::canShow(const Jvm& jvm) const
{
    return hasCompilerData(jvm);
}

void CompilerPanel::showNothingRecorded()
{
    showEmpty("No compiler events",
              "Only a flight recording has them. On JDK 17 and later this flag records them all; 8 and 11 need "
              "settings=stallview.jfc.",
              howToRecord({Recordable::Compilations}));
}

void CompilerPanel::showSummary(const analysis::JitSummary& summary, std::size_t failures)
{
    const QString missing = report::missingCompilerEvents(summary.recorded);
    showLabelText(*m_notice, missing.isEmpty() ? missing : missing + " On JDK 17 and later this flag records all:");
    m_flag->setCommand(missing.isEmpty() ? missing : howToRecord({Recordable::Compilations}));

    m_figures->setFigures(report::jitHeadline(summary));
    m_tabs->setTabText(valueOf(CompilerTab::Failures),
                       failures > 0 ? "Failed (" + formatCount(static_cast<std::int64_t>(failures)) + ')' : "Failed");
    m_tabs->setTabText(valueOf(CompilerTab::Deoptimizations),
                       summary.deoptimizations > 0 ? "Deopts (" + formatCount(summary.deoptimizations) + ')'
                                                   : "Deopts");
}

void CompilerPanel::refreshJvm(const std::shared_ptr<const Jvm>& jvm)
{
    struct Findings {
        analysis::JitSummary summary;
        std::size_t failures = 0;
        std::vector<analysis::CompileBin> activity;
        report::LazyTable table;
    };
    const auto tab = static_cast<CompilerTab>(m_tabs->currentIndex());
    const analysis::JvmScope scope = scopeOf(*jvm);
    analyse(
        [tab, scope, search = m_search->text().trimmed(), method = m_method](const Trace&, TimeRange,
                                                                             const std::stop_token&) {
            analysis::JitSummary summary = analysis::summariseJit({&scope, 1}, search);
            report::LazyTable table = compilerTableFor(tab, summary, scope, search, method);
            return Findings{std::move(summary),
                            analysis::failedCompilations(scope, analysis::MethodFilter(*scope.jvm, search)).size(),
                            analysis::compileActivity(scope, search, compileChartBins), std::move(table)};
        },
        [this, tab, scope](Findings found) {
            showSummary(found.summary, found.failures);
            plotCompiler(*m_chart, scope, found.summary, found.activity);
            showLabelText(*m_tableNote, compilerTableNote(tab, found.summary.recorded, m_method));
            m_rowDetail->hide();
            m_stacks->hide();
            m_table->setTable(std::move(found.table));
        });
}

} // namespace stallview::ui
