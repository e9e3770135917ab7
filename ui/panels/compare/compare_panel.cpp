#include "ui/panels/compare/compare_panel.h"

#include "core/model/text.h"
#include "core/report/comparison_tables.h"
#include "core/report/stack_tables.h"
#include "ui/panels/compare/change_chart.h"
#include "ui/panels/parts/chart.h"
#include "ui/panels/parts/elided_label.h"
#include "ui/panels/parts/sentence_list.h"
#include "ui/panels/parts/table_view.h"
#include "ui/panels/stacks/flame_picture.h"
#include "ui/panels/stacks/flame_view.h"
#include "ui/save_file.h"
#include "ui/widgets.h"

#include <QSplitter>
#include <QStackedWidget>
#include <QVBoxLayout>

namespace stallview::ui {
namespace {

enum ComparePage : std::uint8_t { ChangesPage, SettingsPage, StacksPage };

QColor verdictColor(analysis::Verdict verdict)
{
    using analysis::Verdict;
    return verdict == Verdict::Worse       ? theme().pause
           : verdict == Verdict::Better    ? theme().color(State::Running)
           : verdict == Verdict::Different ? theme().mutedText
                                           : theme().border;
}

/// Not where only the tail has changed, which the median cases would not show.
bool showsInTypicalCases(const analysis::Change& change)
{
    const auto& [before, after] = change.sides;
    if (!change.isChange() || change.unit != analysis::Change::Unit::Nanoseconds || !before.typical || !after.typical)
        return true;
    const Duration typical = after.typical->range.length() - before.typical->range.length();
    return 2 * std::abs(double(typical.count())) >= std::abs(after.value.value_or(0) - before.value.value_or(0));
}

QString chosenSettingsText(const analysis::Comparison& comparison)
{
    constexpr qsizetype mostTold = 2;
    QStringList sentences;
    for (const analysis::SettingChange& setting : comparison.settings) {
        if (!setting.isDerived && sentences.size() < mostTold)
            sentences << printable(setting.sentence);
    }
    return sentences.join(' ');
}

} // namespace

ComparePanel::ComparePanel(ViewState& view, CompareState& state)
    : Panel(view, "Compare", Qt::BottomDockWidgetArea), m_state(state)
{
    connect(&state, &CompareState::resultChanged, this, &Panel::invalidate);
    connect(&ThemeSwitch::instance(), &ThemeSwitch::changed, this, [this] {
        if (m_shown)
            listChanges();
    });
}

QWidget* ComparePanel::createChangesPage()
{
    m_settingsLine = plainLabel();
    m_settingsLine->setObjectName("chosenSettings");
    m_settingsLine->setContentsMargins(10, 3, 8, 3);
    m_settingsLine->setMinimumWidth(1);
    m_list = new SentenceList(view(), "Changes", SentenceList::Height::Scrolls);
    connect(m_list->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ComparePanel::plotCurrent);
    connect(m_list, &JumpTable::jumped, this, [this] { showCases(Cases::Telling); });
    m_list->addCommand("Show &Typical Cases", QKeySequence(","), [this] { showCases(Cases::Typical); });
    m_list->addCommand("Show the &Longest Cases", QKeySequence("."), [this] { showCases(Cases::Longest); });
    m_chart = new Chart(view(), "Distributions");

    auto* left = new QWidget;
    QVBoxLayout* lines = tightColumn(left);
    lines->addWidget(m_settingsLine);
    lines->addWidget(m_list, 1);
    auto* page = new QSplitter;
    page->addWidget(left);
    page->addWidget(m_chart);
    page->setChildrenCollapsible(false);
    page->setSizes({6000, 4000});
    page->setFocusProxy(m_list);
    return page;
}

QWidget* ComparePanel::createContent()
{
    m_tabs = createViewTabs("What is compared", {});
    m_summary = new ElidedLabel("Summary of the comparison");
    m_settings = new TableView(view(), "JVM settings that differ");
    m_flames = new FlameView;
    m_flames->addCommand("Save as a Picture…", QKeySequence::Save, [this] { saveFlames(); });
    m_pages = new QStackedWidget;
    for (QWidget* page : std::initializer_list<QWidget*>{createChangesPage(), m_settings, m_flames})
        m_pages->addWidget(page);

    auto* top = new QHBoxLayout;
    top->setContentsMargins(4, 1, 6, 1);
    top->setSpacing(12);
    top->addWidget(m_tabs);
    top->addWidget(m_summary, 1);
    auto* content = new QWidget;
    QVBoxLayout* column = tightColumn(content);
    column->addLayout(top);
    column->addWidget(m_pages, 1);
    return content;
}

void ComparePanel::refresh()
{
    if (!m_state.result())
        return showWhatIsMissing();
    if (std::exchange(m_shown, m_state.result()) != m_shown) {
        m_listed.clear();
        listTabs();
        m_list->setItems({});
        listChanges();
        m_settings->setTable(report::settingsTable(*m_shown));
    }
    const bool skipsSettings = m_tabs->currentIndex() > 0 && m_shown->settings.empty();
    const int page = m_tabs->currentIndex() + (skipsSettings ? 1 : 0);
    m_pages->setCurrentIndex(std::min<int>(page, StacksPage));
    setMainControl(m_pages->currentWidget());
    m_summary->setText(page == ChangesPage    ? m_shown->summary
                       : page == SettingsPage ? "Settings that hold text, such as a path or a command, are never read."
                                              : flameDifferenceKey);
    if (page >= StacksPage)
        showStacks(m_measures[std::size_t(page - StacksPage)]);
}

void ComparePanel::showWhatIsMissing()
{
    m_shown.reset();
    if (!m_state.isActive()) {
        showEmpty("Nothing is being compared", "File > Compare With… opens a second recording beside this one.\n"
                                               "To compare two ranges of this one, select the first and press B.");
    } else if (m_state.failure()) {
        showEmpty("These cannot be compared", "For so much, " + m_state.failure()->message + ". Use shorter ranges.");
    } else if (m_state.sides()) {
        showEmpty("Comparing…");
    } else {
        showEmpty("Now select the other range", m_state.range(Side::Before) ? "Then press Shift+B to use it as After."
                                                                            : "Then press B to use it as Before.");
    }
}

void ComparePanel::listTabs()
{
    const QSignalBlocker refreshingAlready(m_tabs);
    m_flames->setGraph(nullptr, false);
    m_measures = analysis::sharedMeasures(m_state.sides().value());
    QStringList titles{"Changes"};
    if (!m_shown->settings.empty())
        titles << "JVM settings (" + QString::number(m_shown->settings.size()) + ')';
    for (const analysis::StackMeasure measure : m_measures)
        titles << report::stackMeasureTitle(measure, m_measures);
    const QString current = m_tabs->tabText(m_tabs->currentIndex());
    while (m_tabs->count() > 0)
        m_tabs->removeTab(0);
    for (const QString& title : titles)
        m_tabs->addTab(title);
    m_tabs->setCurrentIndex(std::max(0, int(titles.indexOf(current))));
    // A hidden tab bar does not tell its layout.
    m_tabs->updateGeometry();
}

void ComparePanel::listChanges()
{
    const int chosen = std::max(0, m_list->currentIndex().row());
    std::vector<SentenceList::Item> items;
    m_listed.clear();
    QStringList doubts = m_shown->doubts;
    const auto addChanges = [&](const auto& isWanted, const std::optional<QColor>& color = {}) {
        for (const analysis::Change& change : m_shown->changes) {
            if (!isWanted(change))
                continue;
            items.push_back({color.value_or(verdictColor(change.verdict)), change.sentence,
                             report::verdictTitle(change.verdict) + "  ·  " + change.evidence});
            m_listed.push_back(&change);
            doubts.removeAll(change.sentence);
        }
    };
    const auto addNotes = [&](const QStringList& sentences, const QColor& color, const QString& note) {
        for (const QString& sentence : sentences)
            items.push_back({color, sentence, note});
        m_listed.resize(items.size());
    };
    // What may hide a regression comes before all that is unchanged.
    const auto isDoubt = [this](const analysis::Change& change) {
        return !change.isChange() && m_shown->doubts.contains(change.sentence);
    };
    addChanges(std::mem_fn(&analysis::Change::isChange));
    addChanges(isDoubt, theme().warning);
    addNotes(doubts, theme().warning, "A change may have gone unseen");
    addChanges([&](const analysis::Change& change) { return !change.isChange() && !isDoubt(change); });
    QStringList notCompared = m_shown->notCompared;
    notCompared.removeIf([&](const QString& sentence) { return doubts.contains(sentence); });
    addNotes(notCompared, theme().border, "Not compared");
    m_list->setItems(items);
    m_list->selectRow(chosen);
    plotCurrent();
    showLabelText(*m_settingsLine, chosenSettingsText(*m_shown));
}

void ComparePanel::showStacks(analysis::StackMeasure measure)
{
    if (m_flames->graph() && m_flames->graph()->measure == measure)
        return;
    m_flames->setGraph(nullptr, false);
    analyse(
        [sides = m_state.sides().value(), measure](const Trace&, TimeRange, const std::stop_token& stop) {
            return std::make_shared<const FlameGraph>(analysis::stackDifference(sides, measure, stop));
        },
        [this](std::shared_ptr<const FlameGraph> graph) { m_flames->setGraph(std::move(graph), false); });
}

void ComparePanel::saveFlames()
{
    const QString path = askWhereToSave(this, "flame-graph-difference", {"svg", "png", "pdf"});
    if (path.isEmpty() || !m_flames->graph() || !m_state.sides())
        return;
    const FlamePicture picture{.graph = *m_flames->graph(),
                               .search = m_flames->search(),
                               .colors = theme(),
                               .zoom = m_flames->scene().zoom,
                               .width = m_flames->width(),
                               .scope = {m_state.sideText(Side::Before), m_state.sideText(Side::After)}};
    reportFailure(this, picture.save(path, 2));
}

const analysis::Change* ComparePanel::currentChange() const
{
    const auto row = static_cast<std::size_t>(m_list->currentIndex().row());
    return m_shown && m_shown == m_state.result() && row < m_listed.size() ? m_listed[row] : nullptr;
}

void ComparePanel::plotCurrent()
{
    const analysis::Change* change = currentChange();
    m_chart->setVisible(change != nullptr);
    if (change)
        plotChange(*m_chart, *change);
}

void ComparePanel::showCases(Cases which)
{
    const analysis::Change* change = currentChange();
    if (!change)
        return;
    const auto& [before, after] = change->sides;
    if (which == Cases::Typical || (which == Cases::Telling && showsInTypicalCases(*change)))
        m_state.showCases({before.typical, after.typical}, "Typical case");
    else
        m_state.showCases({before.worst, after.worst}, "Longest case");
}

} // namespace stallview::ui
