#include "ui/panels/spans_panel.h"

#include "core/analysis/why_text.h"
#include "core/model/event_record.h"
#include "core/model/java_events.h"
#include "core/model/recordable.h"
#include "core/model/text.h"
#include "core/report/span_tables.h"
#include "ui/panels/parts/scatter_chart.h"
#include "ui/panels/parts/table_view.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSplitter>
#include <QVBoxLayout>

namespace stallview::ui {
namespace {

constexpr std::size_t shownSlowestSpans = 200;

analysis::SpanGroupDetail detailOfLock(const analysis::ContendedLock& lock, TimeRange range)
{
    analysis::LatencyScatter scatter(range);
    for (const analysis::FoundSpan& wait : lock.longestFirst)
        scatter.add(wait.asCase());
    const auto slowest = std::span(lock.longestFirst).first(std::min(lock.longestFirst.size(), shownSlowestSpans));
    return {scatter.take(), {slowest.begin(), slowest.end()}};
}

report::Table shownSummary(report::Table table, bool isSplit)
{
    // The values of a split take the room of the totals.
    return report::showingOnly(std::move(table), {"name", "value", "count", "incomplete", "p50_ns", "p99_ns", "max_ns",
                                                  isSplit ? "" : "total_ns"});
}

report::Table shownLocks(report::Table table)
{
    table = report::showingOnly(std::move(table), {"class", "holders", "count", "max_ns", "total_ns"});
    for (report::TableRow& row : table.rows) {
        if (const auto* name = std::get_if<QString>(&row.cells.front()))
            row.cells.front() = report::Nested{*name, shortClassName(*name)};
    }
    return table;
}

/// "Lock: index-writer", or "Unknown, in fetch_quote".
report::Cell causeOfSpan(const Trace& trace, const analysis::FoundSpan& found, const std::stop_token& stop)
{
    const std::optional<analysis::Explanation> why =
        stop.stop_requested() ? std::nullopt : analysis::explainSpan(trace, found, stop);
    if (!why)
        return {};
    if (why->cause() == analysis::Cause::Unknown && !why->chain.empty() && !why->chain.front().call.isEmpty())
        return "Unknown, in " + why->chain.front().call;
    const QString culprit = why->culprit().name;
    return analysis::causeTitle(why->cause()) + (culprit.isEmpty() ? QString() : ": " + culprit);
}

/// Thread and fields share a column, so that a narrow table cuts the last fields and not both.
report::Table shownSlowest(const Trace& trace, const std::vector<analysis::FoundSpan>& spans, bool areOfOneLock,
                           const std::stop_token& stop)
{
    report::Table table = report::showingOnly(report::spansTable(trace, spans), {"duration_ns", "thread", "fields"});
    table.columns[0].title = "Slowest";
    if (areOfOneLock)
        return report::showingOnly(std::move(table), {"duration_ns", "thread"});
    table.columns[2].title = "Thread and fields";
    for (report::TableRow& row : table.rows) {
        QString& text = std::get<report::Nested>(row.cells[2]).text;
        if (const auto* thread = std::get_if<QString>(&row.cells[1]))
            text = text.isEmpty() ? *thread : *thread + ", " + text;
    }
    table.columns.push_back({"cause", "Cause"});
    for (std::size_t row = 0; row < spans.size(); ++row)
        table.rows[row].cells.push_back(causeOfSpan(trace, spans[row], stop));
    return report::showingOnly(std::move(table), {"duration_ns", "cause", "fields"});
}

} // namespace

analysis::SpanQuery SpansPanel::Question::query() const
{
    QStringList patterns;
    for (const QString& pattern : namePatterns(names))
        patterns << '*' + pattern + '*';
    return {range, patterns, {analysis::ThreadFilter(threads)}};
}

QString SpansPanel::Answer::titleOf(std::size_t row) const
{
    return question.isOfLocks ? report::lockTitle(*question.trace, locks[row])
                              : report::spanGroupTitle(*question.trace, summary.groups[row].key);
}

SpansPanel::SpansPanel(ViewState& view) : Panel(view, "Spans", Qt::BottomDockWidgetArea)
{
    connect(&view, &ViewState::filterChanged, this, &Panel::invalidate);
    connect(&view, &ViewState::traceChanged, this, [this](bool isSameRecording) {
        if (isSameRecording || !m_answer)
            return;
        m_answer.reset();
        m_chosenTitle.clear();
        m_names->clear();
        m_split->setCurrentIndex(0);
        m_scatter->reset();
    });
}

QLayout* SpansPanel::createControls()
{
    m_views = createViewTabs("What to list", {"By name", "Locks"});
    m_views->setTabToolTip(1, "The Java monitors and locks that threads waited for");

    m_names = new QLineEdit;
    m_names->setAccessibleName("Span names");
    m_names->setPlaceholderText("Filter names");
    m_names->setClearButtonEnabled(true);
    m_names->setMaximumWidth(220);
    connect(m_names, &QLineEdit::textChanged, this, &Panel::invalidate);

    m_split = new QComboBox;
    m_split->setAccessibleName("Split by field");
    m_split->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_split->addItem("Not split");
    connect(m_split, &QComboBox::currentIndexChanged, this, &Panel::invalidate);

    m_nameControls = new QWidget;
    auto* forNames = new QHBoxLayout(m_nameControls);
    forNames->setContentsMargins({});
    forNames->addWidget(m_names);
    forNames->addWidget(m_split);
    QSizePolicy keepsRoom = m_nameControls->sizePolicy();
    keepsRoom.setRetainSizeWhenHidden(true);
    m_nameControls->setSizePolicy(keepsRoom);

    auto* top = new QHBoxLayout;
    top->setContentsMargins(4, 0, 10, 2);
    top->addWidget(m_views);
    m_contrast = plainLabel();
    m_contrast->setObjectName("contrast");
    m_contrast->setContentsMargins(10, 0, 6, 0);
    top->addWidget(m_contrast, 1);
    top->addWidget(m_nameControls);
    return top;
}

QWidget* SpansPanel::createContent()
{
    auto* content = new QWidget;
    QVBoxLayout* column = tightColumn(content);
    column->addLayout(createControls());

    m_groups = new TableView(view(), "Span statistics");
    connect(m_groups->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) {
                if (!index.isValid() || !m_answer)
                    return;
                m_chosenTitle = m_answer->titleOf(m_groups->tableRow(index));
                invalidate();
            });
    m_scatter = new ScatterChart(view(), "Spans over time");
    m_slowest = new TableView(view(), "Slowest spans");
    m_slowest->offerWhy();
    auto* splitter = new QSplitter;
    splitter->addWidget(m_groups);
    splitter->addWidget(m_scatter);
    splitter->addWidget(m_slowest);
    splitter->setSizes({3800, 1750, 4450});
    m_results = splitter;
    m_none = plainLabel({}, LabelRole::Muted);
    m_none->setObjectName("none");
    m_none->setAlignment(Qt::AlignCenter);
    column->addWidget(m_results, 1);
    column->addWidget(m_none, 1);
    setMainControl(m_groups);
    return content;
}

SpansPanel::Question SpansPanel::currentQuestion() const
{
    return {view().trace(),
            view().analysedRange(),
            view().filter(),
            m_names->text(),
            m_split->currentData().toString(),
            m_views->currentIndex() == 1};
}

void SpansPanel::refresh()
{
    if (!appliesTo(*view().trace())) {
        if (view().trace()->loadedUntil)
            return showNotLoaded();
        return showEmpty("No spans",
                         "Spans are a program's requests, waits and function calls. Open a JFR file, or record "
                         "user-space events that come in pairs, such as request_begin and request_end:",
                         howToRecord({Recordable::UserEvents, Recordable::UserThreads}));
    }
    struct Found {
        std::shared_ptr<const Answer> answer;
        std::size_t row = 0;
        analysis::SpanGroupDetail detail;
        report::Table slowest;
        std::optional<analysis::SpanContrast> contrast;
    };
    const auto find = [question = currentQuestion(), answer = m_answer,
                       chosen = m_chosenTitle](const Trace& trace, TimeRange range, const std::stop_token& stop) {
        const analysis::SpanQuery query = question.query();
        // Choosing another row leaves the table as it is.
        Found found{answer};
        if (!answer || answer->question != question) {
            found.answer = std::make_shared<Answer>(
                question.isOfLocks
                    ? Answer{question, {}, analysis::contendedLocks(trace, range, query.threads, stop)}
                    : Answer{question, analysis::summariseSpans(trace, query, question.splitField, stop)});
        }
        const Answer& rows = *found.answer;
        for (std::size_t row = 0; row < rows.rowCount(); ++row)
            found.row = rows.titleOf(row) == chosen ? row : found.row;
        if (rows.rowCount() > 0) {
            found.detail = question.isOfLocks
                               ? detailOfLock(rows.locks[found.row], range)
                               : analysis::spanGroupDetail(trace, query, rows.summary.groups[found.row].key,
                                                           shownSlowestSpans, stop);
            found.slowest = shownSlowest(trace, found.detail.slowest, question.isOfLocks, stop);
            if (!question.isOfLocks)
                found.contrast = analysis::contrastSpans(trace, query, rows.summary.groups[found.row], stop);
        }
        return found;
    };
    analyse(find, [this](Found found) {
        if (found.answer != m_answer)
            showAnswer(found.answer, found.row);
        if (m_answer->rowCount() > 0)
            showDetail(found.row, std::move(found.detail), std::move(found.slowest));
        m_contrast->setText(found.contrast ? withUnitsAttached(analysis::contrastSentence(*found.contrast))
                                           : QString());
    });
}

void SpansPanel::showAnswer(std::shared_ptr<const Answer> answer, std::size_t row)
{
    const Question& question = answer->question;
    const Trace& trace = *question.trace;
    const bool hadFocus = m_groups->hasFocus() || m_scatter->hasFocus() || m_slowest->hasFocus();
    // Without an answer, the table's changes of row are not taken for the user's.
    m_answer.reset();
    m_groups->setTable(question.isOfLocks ? shownLocks(report::locksTable(trace, answer->locks))
                                          : shownSummary(report::spanSummaryTable(trace, answer->summary),
                                                         !question.splitField.isEmpty()));
    m_groups->selectTableRow(row);
    const bool isEmpty = answer->rowCount() == 0;
    // Ctrl+Tab must still lead to the other view.
    if (isEmpty && hadFocus)
        m_views->setFocus();
    m_results->setVisible(!isEmpty);
    m_none->setVisible(isEmpty);
    m_nameControls->setVisible(!question.isOfLocks);
    const bool isFiltered = !question.threads.isEmpty() || (!question.isOfLocks && !question.names.isEmpty());
    m_none->setText(QString(question.isOfLocks ? "No wait for a Java monitor or lock was recorded" : "No span lies") +
                    " in this range" + (isFiltered ? " and passes the filter." : "."));
    if (!question.isOfLocks)
        offerSplits(answer->summary.splittingFields);
    m_answer = std::move(answer);
}

void SpansPanel::offerSplits(QStringList fields)
{
    const QSignalBlocker unchanged(m_split);
    const QString chosen = m_split->currentData().toString();
    if (!chosen.isEmpty() && !fields.contains(chosen))
        fields.prepend(chosen);
    while (m_split->count() > 1)
        m_split->removeItem(1);
    for (const QString& field : fields)
        m_split->addItem("Split by " + printable(field).left(40), field);
    m_split->setCurrentIndex(int(fields.indexOf(chosen)) + 1);
    m_split->setEnabled(!fields.isEmpty());
}

void SpansPanel::showDetail(std::size_t row, analysis::SpanGroupDetail detail, report::Table slowest)
{
    const Question& question = m_answer->question;
    const Category category = detail.slowest.empty() ? Category::General : detail.slowest.front().span->category;
    m_scatter->setTitle(printable(m_answer->titleOf(row)));
    m_scatter->plot(question.trace, question.range, std::move(detail.scatter),
                    question.isOfLocks ? m_answer->locks[row].waits : m_answer->summary.groups[row].statistics,
                    category == Category::General ? theme().accent : theme().color(category));
    m_slowest->setTable(std::move(slowest));
}

} // namespace stallview::ui
