#include "ui/panels/health_panel.h"

#include "core/model/text.h"
#include "core/report/health_table.h"
#include "core/report/jvm_contents.h"
#include "ui/focus_ring.h"
#include "ui/panels/parts/table_view.h"
#include "ui/widgets.h"

#include <QScrollArea>
#include <QSplitter>
#include <QVBoxLayout>

namespace stallview::ui {
namespace {

QString summaryOfJvms(const Trace& trace)
{
    constexpr qsizetype mostLines = 5;
    QStringList lines = report::describeJvmContents(trace);
    if (lines.size() > mostLines)
        lines = lines.first(mostLines) << "And " + counted(lines.size() - mostLines, "more JVM") + '.';
    return lines.join('\n');
}

} // namespace

HealthPanel::HealthPanel(ViewState& view) : Panel(view, "Trace health", Qt::BottomDockWidgetArea) {}

QWidget* HealthPanel::createContent()
{
    m_table = new TableView(view(), "Trace health");
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        if (index.isValid())
            showFinding(m_table->tableRow(index));
    });
    m_finding = plainLabel();
    m_remedy = new CommandBox;
    auto* details = new QWidget;
    details->setObjectName("page");
    auto* lines = new QVBoxLayout(details);
    lines->setContentsMargins(14, 10, 14, 10);
    lines->addWidget(m_finding);
    lines->addWidget(m_remedy);
    lines->addStretch();
    auto* scrolled = new QScrollArea;
    scrolled->setAccessibleName("Finding");
    scrolled->setWidgetResizable(true);
    addFocusRing(*scrolled);
    scrolled->setWidget(details);
    auto* splitter = new QSplitter;
    splitter->addWidget(m_table);
    splitter->addWidget(scrolled);
    splitter->setSizes({width() * 3 / 5, width() * 2 / 5});
    setMainControl(m_table);
    return splitter;
}

void HealthPanel::refresh()
{
    const Trace& trace = *view().trace();
    m_shown = report::warningsFirst(trace.diagnostics);
    if (m_shown.empty()) {
        if (trace.loadedUntil)
            showEmpty("No problem so far", "Part of the trace is not loaded.");
        else if (!trace.hasKernelTrace() && !trace.jvms.empty())
            showEmpty("JVM files alone, with no kernel trace", summaryOfJvms(trace));
        else
            showEmpty("The recording is healthy", report::nothingIsAmiss);

        return;
    }
    m_table->setTable(report::healthTable(trace));
    m_table->selectRow(0);
}

void HealthPanel::showFinding(std::size_t row)
{
    const Diagnostic& finding = m_shown[row];
    m_finding->setText(printable(finding.message) + (finding.remedy.isEmpty() ? "" : "\n\nNext time:"));
    m_remedy->setCommand(finding.remedy);
}

} // namespace stallview::ui
