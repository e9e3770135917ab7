#include "ui/panels/findings_panel.h"

#include "core/analysis/findings.h"
#include "core/analysis/thread_filter.h"
#include "core/model/text.h"
#include "ui/cause_color.h"
#include "ui/panels/parts/explanation_parts.h"
#include "ui/panels/parts/explanation_view.h"
#include "ui/panels/parts/sentence_list.h"
#include "ui/timeline/navigation.h"
#include "ui/timeline/proof.h"
#include "ui/widgets.h"

#include <QRegularExpression>
#include <QSplitter>

#include <utility>

namespace stallview::ui {
namespace {

/// A finding of no thread, such as a GC log's, is not the filter's to hide.
bool involvesAnyOf(const analysis::ThreadFilter& filter, const Trace& trace, const analysis::Explanation& worst)
{
    const auto passes = [&](ThreadId thread) { return isThread(thread) && filter.passes(trace, thread); };
    return !isThread(worst.thread) || passes(worst.thread) ||
           std::ranges::any_of(worst.chain, [&](const analysis::ChainLink& link) {
               return passes(link.thread) || passes(link.via) || passes(link.culprit.thread);
           });
}

} // namespace

FindingsPanel::FindingsPanel(ViewState& view) : Panel(view, "Findings", Qt::BottomDockWidgetArea)
{
    connect(&view, &ViewState::filterChanged, this, &Panel::invalidate);
    connect(&view, &ViewState::traceChanged, this, [this] {
        m_trace.reset();
        m_listed.clear();
        this->view().setFindingMarks({});
    });
}

void FindingsPanel::choose(const QString& sentence)
{
    m_wanted = sentence;
    // It might hide the finding.
    view().setFilter({});
    invalidate();
}

QWidget* FindingsPanel::createContent()
{
    m_list = new SentenceList(view(), "Findings", SentenceList::Height::Scrolls);
    connect(m_list->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) { describe(static_cast<std::size_t>(index.row())); });
    connect(m_list, &JumpTable::jumped, this,
            [this](const QModelIndex& index) { showCase(static_cast<std::size_t>(index.row()), 0); });
    const auto current = [this] { return static_cast<std::size_t>(m_list->currentIndex().row()); };
    m_list->addCommand("&Next Case", QKeySequence("."), [this, current] { showCase(current(), 1); });
    m_list->addCommand("&Previous Case", QKeySequence(","), [this, current] { showCase(current(), -1); });
    setMainControl(m_list);

    m_explanation = new ExplanationView(view());
    connect(m_explanation, &ExplanationView::linkChosen, this, [this, current] {
        if (current() < m_listed.size())
            raiseFinding(view(), m_listed[current()]);
    });
    m_blindSpots = plainLabel({}, LabelRole::Muted);
    m_blindSpots->setContentsMargins(8, 4, 8, 0);
    m_blindSpots->setMinimumWidth(1);
    m_explanation->addDetail(m_blindSpots);

    auto* splitter = new QSplitter;
    splitter->addWidget(m_list);
    splitter->addWidget(m_explanation);
    splitter->setSizes({5000, 5000});
    return splitter;
}

void FindingsPanel::refresh()
{
    if (view().trace()->loadedUntil)
        return showNotLoaded();
    if (m_trace == view().trace() && m_range == view().analysedRange())
        return list();
    // The list of another range stays until it is replaced, and keeps the focus.
    if (!m_trace)
        showEmpty("Looking for stalls…");
    const auto find = [](const Trace& trace, TimeRange range, const std::stop_token& stop) {
        return analysis::findStalls(trace, range, stop);
    };
    analyse(find, [this, trace = view().trace(), range = view().analysedRange()](analysis::Findings findings) {
        m_trace = trace;
        m_range = range;
        m_findings = std::move(findings);
        list();
    });
}

void FindingsPanel::list()
{
    const auto chosen = static_cast<std::size_t>(m_list->currentIndex().row());
    const QString wanted = std::exchange(m_wanted, {});
    const QString chosenSentence = wanted.isEmpty() && chosen < m_listed.size() ? m_listed[chosen].sentence : wanted;
    const analysis::ThreadFilter filter(view().filter());
    m_listed = m_findings.list;
    std::erase_if(m_listed,
                  [&](const analysis::Finding& finding) { return !involvesAnyOf(filter, *m_trace, finding.worst); });

    std::vector<SentenceList::Item> items;
    std::vector<FindingMark> marks;
    for (const analysis::Finding& finding : m_listed) {
        const analysis::Cause cause = finding.worst.cause();
        items.push_back({causeColor(cause), finding.sentence, figuresOfFinding(finding), {}});
        for (const TimeRange range : finding.cases)
            marks.push_back({range, cause});
    }
    m_list->setItems(items);
    view().setFindingMarks(std::move(marks));
    if (m_listed.empty())
        return showNothingFound();
    const auto kept = std::ranges::find(m_listed, chosenSentence, &analysis::Finding::sentence);
    m_list->selectRow(kept == m_listed.end() ? 0 : static_cast<int>(kept - m_listed.begin()));
    if (!wanted.isEmpty())
        showCase(static_cast<std::size_t>(kept - m_listed.begin()), 0);
    showLabelText(*m_blindSpots, remarks().join(' '));
}

/// What the findings may leave out.
QStringList FindingsPanel::remarks() const
{
    static const QRegularExpression command("`([^`]*)`");
    QStringList lines;
    if (hasMinuteOfStops(*m_trace))
        lines << "Press G to go to the worst minute.";
    for (const QString& blindSpot : m_findings.blindSpots)
        lines << printable(blindSpot).replace(command, "“\\1”");
    return lines;
}

void FindingsPanel::showNothingFound()
{
    if (!m_findings.list.empty())
        return showEmpty("No finding involves these threads",
                         "Clear the filter to see " + counted(m_findings.list.size(), "finding") + '.');
    QStringList lines = remarks();
    if (view().selectedRange())
        lines.prepend("Only the selected range was searched. Press Esc for the whole trace.");
    if (lines.isEmpty())
        lines << "To ask about any span, state or range of a thread, select it and press Y.";

    showEmpty(analysis::nothingStandsOut, lines.join('\n'));
}

void FindingsPanel::describe(std::size_t row)
{
    if (row >= m_listed.size())
        return;
    m_explanation->present(*m_trace, worstCaseOf(m_listed[row]));
}

/// The worst case, or the one after or before the time cursor.
void FindingsPanel::showCase(std::size_t row, int step)
{
    if (row >= m_listed.size())
        return;
    const analysis::Finding& finding = m_listed[row];
    TimeRange range = finding.worst.range;
    if (step != 0 && !finding.cases.empty()) {
        const Time now = view().timeCursor().value_or(range.begin);
        const auto next = step > 0 ? std::ranges::upper_bound(finding.cases, now, {}, &TimeRange::begin)
                                   : std::ranges::lower_bound(finding.cases, now, {}, &TimeRange::begin);
        const std::ptrdiff_t count = std::ssize(finding.cases);
        range = finding.cases[(next - finding.cases.begin() + count + std::min(step, 0)) % count];
    }
    showFinding(view(), finding, range);
}

} // namespace stallview::ui
