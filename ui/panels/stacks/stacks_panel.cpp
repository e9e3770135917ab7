#include "ui/panels/stacks/stacks_panel.h"

#include "core/model/recordable.h"
#include "core/model/text.h"
#include "core/report/stack_tables.h"
#include "ui/icons.h"
#include "ui/panels/parts/elided_label.h"
#include "ui/panels/parts/table_view.h"
#include "ui/panels/stacks/flame_picture.h"
#include "ui/panels/stacks/flame_view.h"
#include "ui/panels/stacks/selected_stack.h"
#include "ui/save_file.h"
#include "ui/widgets.h"

#include <QAction>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QScrollArea>
#include <QSplitter>
#include <QToolButton>

namespace stallview::ui {
namespace {

/// Null if every kind was recorded.
QWidget* createRecordingHelp(Tracer tracer, const std::vector<analysis::StackMeasure>& recorded)
{
    auto page = std::make_unique<QWidget>();
    page->setObjectName("page");
    auto* form = new QFormLayout(page.get());
    form->setHorizontalSpacing(16);
    for (const analysis::StackKind kind : analysis::stackKinds) {
        if (std::ranges::find(recorded, kind, &analysis::StackMeasure::kind) == recorded.end())
            form->addRow("No " + report::stackKindText(kind).noun + ". Record them with:",
                         new CommandBox(howToRecord(tracer, report::stackKindText(kind).sources)));
    }
    return form->rowCount() > 0 ? page.release() : nullptr;
}

} // namespace

struct StacksPanel::Found {
    analysis::StackQuery query;
    QStringList scope;
    std::optional<analysis::FunctionFocus> focus;
    /// Of all the query's stacks, whatever the focus.
    std::shared_ptr<const analysis::CallTree> tree;
    std::vector<analysis::FunctionTotals> functions;
    std::shared_ptr<const FlameGraph> graph;
};

StacksPanel::StacksPanel(ViewState& view) : Panel(view, "Stacks", Qt::BottomDockWidgetArea)
{
    connect(&view, &ViewState::filterChanged, this, &Panel::invalidate);
    connect(&view, &ViewState::selectedStateChanged, this, &StacksPanel::showSelectedStack);
    // Names and threads are numbered anew, also by a reload.
    connect(&view, &ViewState::traceChanged, this, [this] {
        m_marking.stop();
        m_found.reset();
        m_focus.reset();
        m_function = NameId::None;
        if (m_flames)
            m_flames->setGraph(nullptr, false);
    });
    // Marks that are still being looked for must not come after an Esc, or replace newer ones.
    connect(&view, &ViewState::highlightsChanged, &m_marking, &LatestTask::stop);
    connect(&m_marking, &LatestTask::failed, this, [this](const Error& error) { reportFailure(this, error); });
}

QToolButton* StacksPanel::createFocusButton(const QString& text, const QString& tip, analysis::FunctionFocus::Side side)
{
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(tip);
    button->setCheckable(true);
    connect(button, &QToolButton::clicked, this, [this, side] { toggleFocus(side); });
    return button;
}

QLayout* StacksPanel::createTopLine()
{
    m_kinds = createViewTabs("Kind of stacks", {});
    connect(m_kinds, &QTabBar::currentChanged, this, [this] { m_focus.reset(); });
    m_summary = new ElidedLabel("Summary of the stacks");
    m_callers =
        createFocusButton("Callers", "Who called the chosen function (<)", analysis::FunctionFocus::Side::Callers);
    m_callees =
        createFocusButton("Callees", "What the chosen function called (>)", analysis::FunctionFocus::Side::Callees);
    m_search = searchBox("Search the frames", "Search frames");
    m_search->setToolTip("Enter goes to the next match (Ctrl+Shift+F)");
    m_search->setFixedWidth(fontMetrics().height() * 11);
    m_search->installEventFilter(this);
    connect(m_search, &QLineEdit::textChanged, this, &StacksPanel::showSearch);
    connect(m_search, &QLineEdit::returnPressed, this, [this] {
        m_flames->setFocus(Qt::ShortcutFocusReason);
        m_flames->chooseNextMatch();
    });
    addAction(QString(), QKeySequence("Ctrl+Shift+F"), this, [this] {
        m_search->setFocus(Qt::ShortcutFocusReason);
        m_search->selectAll();
    })->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    auto* saving = new QToolButton;
    saving->setIcon(themedIcon("export"));
    saving->setAccessibleName("Save the flame graph");
    saving->setToolTip("Save as a picture or as folded stacks (Ctrl+S)");
    connect(saving, &QToolButton::clicked, this, &StacksPanel::askToSave);

    m_tools = new QWidget;
    auto* tools = new QHBoxLayout(m_tools);
    tools->setContentsMargins(10, 0, 0, 0);
    tools->setSpacing(3);
    tools->addWidget(m_summary, 1);
    for (QWidget* tool : std::initializer_list<QWidget*>{m_callers, m_callees, m_search, saving})
        tools->addWidget(tool);
    auto* top = new QHBoxLayout;
    top->setContentsMargins(4, 1, 6, 1);
    top->addWidget(m_kinds, 0, Qt::AlignLeft);
    top->addWidget(m_tools, 1);
    return top;
}

void StacksPanel::addGraphCommands()
{
    m_flames->addCommand("Callers", Qt::Key_Less, [this] { toggleFocus(analysis::FunctionFocus::Side::Callers); });
    m_flames->addCommand("Callees", Qt::Key_Greater, [this] { toggleFocus(analysis::FunctionFocus::Side::Callees); });
    m_flames->addCommand("Save as a Picture or Folded Stacks…", QKeySequence::Save, [this] { askToSave(); });
}

QWidget* StacksPanel::createContent()
{
    auto* content = new QWidget;
    QVBoxLayout* column = tightColumn(content);
    column->addLayout(createTopLine());

    m_flames = new FlameView;
    connect(m_flames, &FlameView::frameChosen, this, &StacksPanel::markCurrentFrame);
    addGraphCommands();
    m_missing = new QScrollArea;
    m_missing->setAccessibleName("Stacks that were not recorded");
    m_missing->setWidgetResizable(true);
    m_functionsTable = new TableView(view(), "Functions");
    m_functionsTable->setFirstSort("self");
    connect(m_functionsTable, &TableView::rowChosen, this,
            [this](std::size_t row) { chooseFunction(m_listedFunctions[row]); });
    m_stackTable = new TableView(view(), "Selected stack");
    m_stackTable->setSortingEnabled(false);
    connect(m_stackTable, &TableView::rowChosen, this, [this](std::size_t row) { chooseFunction(m_listedStack[row]); });

    auto* splitter = new QSplitter;
    for (QWidget* part : std::initializer_list<QWidget*>{m_flames, m_missing, m_functionsTable, m_stackTable})
        splitter->addWidget(part);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({6200, 6200, 3800, 3800});
    column->addWidget(splitter, 1);
    return content;
}

bool StacksPanel::eventFilter(QObject* watched, QEvent* event)
{
    // Esc leaves the search before it clears anything else.
    const bool isKey = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    if (watched != m_search || !isKey || static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape)
        return false;
    event->accept();
    if (event->type() == QEvent::KeyPress) {
        m_search->clear();
        m_flames->setFocus(Qt::ShortcutFocusReason);
    }
    return true;
}

void StacksPanel::listMeasures()
{
    const std::vector<analysis::StackMeasure> measures = analysis::recordedMeasures(*view().trace());
    if (std::exchange(m_measures, measures) == measures)
        return;
    const QSignalBlocker refreshingAlready(m_kinds);
    while (m_kinds->count() > 0)
        m_kinds->removeTab(0);
    for (const analysis::StackMeasure measure : measures)
        m_kinds->addTab(report::stackMeasureTitle(measure, measures));
    if (QWidget* help = createRecordingHelp(view().trace()->tracer, measures)) {
        m_missing->setWidget(help);
        m_kinds->addTab("Not recorded");
    }
}

void StacksPanel::refresh()
{
    const TracePtr trace = view().trace();
    // Until then, the calls that are under way are missing from their callees' stacks.
    if (trace->loadedUntil)
        return showNotLoaded();
    listMeasures();
    const auto tab = static_cast<std::size_t>(m_kinds->currentIndex());
    const bool isRecorded = m_measures && tab < m_measures->size();
    const bool hadFocus = m_flames->hasFocus() || m_missing->hasFocus();
    QWidget* main = isRecorded ? static_cast<QWidget*>(m_flames) : m_missing;
    m_tools->setVisible(isRecorded);
    m_flames->setVisible(isRecorded);
    m_missing->setVisible(!isRecorded);
    setMainControl(main);
    if (hadFocus)
        main->setFocus();
    showSelectedStack();
    if (!m_measures || !isRecorded)
        return;

    const auto find = [shared = trace, measure = (*m_measures)[tab], filter = view().filter(),
                       focus = m_focus](const Trace& analysed, TimeRange range, const std::stop_token& stop) {
        Found found{.query = {measure, range, analysis::ThreadFilter(filter)}, .focus = focus};
        analysis::StackProfile profile = analysis::stackProfile(analysed, found.query, stop);
        found.scope = stackScope(analysed, found.query, filter) << report::stackOmissions(profile);
        found.tree = std::make_shared<const analysis::CallTree>(std::move(profile.tree));
        found.functions = analysis::functionTotals(*found.tree);
        found.graph = std::make_shared<const FlameGraph>(
            shared, measure,
            focus ? std::make_shared<const analysis::CallTree>(analysis::focusedTree(*found.tree, *focus))
                  : found.tree);
        if (focus) {
            found.scope.prepend(
                (focus->side == analysis::FunctionFocus::Side::Callers ? "callers of " : "callees of ") +
                report::withoutPackage(report::frameText(analysed, focus->function)));
        }
        found.scope.removeAll(QString());
        return found;
    };
    analyse(find, [this](Found found) { present(std::move(found)); });
}

void StacksPanel::present(Found found)
{
    if (found.graph->trace != view().trace())
        return;
    const bool keepsPlace = m_found && m_found->focus == found.focus && m_found->query.measure == found.query.measure;
    m_found = std::make_shared<const Found>(std::move(found));
    m_flames->setGraph(m_found->graph, keepsPlace);
    showSearch();
    showFocusButtons();
}

void StacksPanel::showSearch()
{
    if (!m_found)
        return;
    const QString text = m_search->text();
    const FlameGraph& graph = *m_found->graph;
    m_flames->setSearch(text);
    QStringList facts = m_found->scope;
    facts.prepend(report::stackValueText(graph.measure.unit, graph.tree->total()));
    if (const std::int64_t matched = m_flames->search().value; !text.isEmpty())
        facts.prepend(matched == 0 ? "No match"
                                   : formatShare(report::shareOfTree(*graph.tree, matched).value) + " match");
    m_summary->setText(printable(facts.join("  ·  ")));

    std::vector<analysis::FunctionTotals> listed;
    m_listedFunctions.clear();
    for (const analysis::FunctionTotals& function : m_found->functions) {
        if (graph.trace->name(function.frame).contains(text, Qt::CaseInsensitive)) {
            listed.push_back(function);
            m_listedFunctions.push_back(function.frame);
        }
    }
    report::LazyTable table = report::functionsTable(*graph.trace, listed, graph.measure, m_found->tree->total());
    // A package would take the room of the method. A saved file has both.
    table.columns.push_back({"short_name", "Function"});
    table.cell = [cell = table.cell, last = table.columns.size() - 1](std::size_t row, std::size_t column) {
        return column == last ? report::Cell(report::withoutPackage(std::get<QString>(cell(row, 0))))
                              : cell(row, column);
    };
    const QString third = graph.measure.kind == analysis::StackKind::Calls ? "calls" : "self_share";
    m_functionsTable->setTable(report::showingOnly(std::move(table), {"short_name", "self", third, "total"}));
}

/// It takes the place of the functions, since there is no room for both.
void StacksPanel::showSelectedStack()
{
    if (!m_stackTable)
        return;
    const SelectedStack stack = selectedStack(view());
    m_listedStack.assign(stack.frames.rbegin(), stack.frames.rend());
    report::Table table{{{"name", {}}, {"short_name", stack.title}}};
    for (const NameId frame : m_listedStack)
        table.rows.push_back(
            {{view().trace()->name(frame), report::withoutPackage(report::frameText(*view().trace(), frame))}});
    m_stackTable->setTable(std::move(table));
    m_stackTable->setVisible(!stack.frames.empty());
    m_functionsTable->setVisible(stack.frames.empty() && !m_flames->isHidden());
}

void StacksPanel::showFocusButtons()
{
    for (const auto& [button, side] : {std::pair(m_callers, analysis::FunctionFocus::Side::Callers),
                                       std::pair(m_callees, analysis::FunctionFocus::Side::Callees)}) {
        button->setEnabled(m_focus || m_function != NameId::None);
        button->setChecked(m_focus && m_focus->side == side);
    }
}

/// Asked again for the same function, it goes back to all stacks.
void StacksPanel::toggleFocus(analysis::FunctionFocus::Side side)
{
    const analysis::FunctionFocus wanted{m_function == NameId::None && m_focus ? m_focus->function : m_function, side};
    m_focus = m_focus == wanted || wanted.function == NameId::None ? std::nullopt : std::optional(wanted);
    showFocusButtons();
    invalidate();
}

void StacksPanel::markCurrentFrame()
{
    if (!m_found)
        return;
    const analysis::CallTree& shown = *m_found->graph->tree;
    const std::optional<analysis::CallTree::Index> node = m_flames->current();
    if (!node || (*node == analysis::CallTree::root && !m_found->focus))
        return mark(NameId::None, {});
    mark(shown[*node].frame,
         [focus = m_found->focus, node = *node, path = shown.pathTo(*node)](const analysis::CallTree& tree) {
             return focus ? analysis::nodesBehind(tree, *focus, path) : std::vector{node};
         });
}

void StacksPanel::chooseFunction(NameId function)
{
    if (!m_found || m_flames->isHidden())
        return;
    const auto callsIn = [function](const analysis::CallTree& tree) {
        return analysis::outermostNodes(tree, [function](NameId frame) { return frame == function; });
    };
    const analysis::CallTree& shown = *m_found->graph->tree;
    const std::vector<analysis::CallTree::Index> calls = callsIn(shown);
    const auto widest =
        std::ranges::max_element(calls, {}, [&](analysis::CallTree::Index node) { return shown[node].total; });
    m_flames->setCurrent(widest != calls.end() && shown[*widest].total > 0 ? std::optional(*widest) : std::nullopt);
    mark(function, callsIn);
}

void StacksPanel::mark(NameId function,
                       std::function<std::vector<analysis::CallTree::Index>(const analysis::CallTree&)> findNodes)
{
    m_function = function;
    showFocusButtons();
    if (!findNodes)
        return view().setHighlights({});
    m_marking.start(
        [this, function, findNodes = std::move(findNodes), found = m_found](const LatestTask::Context& context) {
            const Trace& trace = *found->graph->trace;
            auto marks = std::make_shared<analysis::Highlights>(
                report::withoutPackage(report::frameText(trace, function)),
                analysis::timesInNodes(trace, found->query, *found->tree, findNodes(*found->tree), context.stop()));
            return [this, marks] { view().setHighlights(std::move(*marks)); };
        });
}

std::optional<Error> StacksPanel::save(const QString& path) const
{
    if (!m_found)
        return Error{"cannot write " + path + ": there are no stacks to save"};
    const FlameGraph& graph = *m_found->graph;
    if (path.endsWith(".folded", Qt::CaseInsensitive))
        return files::saveFile(path,
                               [&](QIODevice& out) { report::writeFoldedStacks(out, *graph.trace, *m_found->tree); });
    constexpr int width = 1600;
    return FlamePicture{graph, m_flames->search(), theme(), m_flames->scene().zoom, width, m_found->scope}.save(path,
                                                                                                                2);
}

void StacksPanel::askToSave()
{
    if (!m_found)
        return;
    const QString name = view().trace()->title + '-' + report::stackKindText(m_found->query.measure.kind).name;
    if (const QString path = askWhereToSave(this, name, {"svg", "png", "pdf", "folded"}); !path.isEmpty())
        reportFailure(this, save(path));
}

} // namespace stallview::ui
