#pragma once

#include "ui/panels/parts/panel.h"
#include "ui/panels/stacks/flame_graph.h"

class QLineEdit;
class QScrollArea;
class QToolButton;

namespace stallview::ui {

class FlameView;
class TableView;

/// A flame graph of the selected range and the filtered threads, beside its functions and the selected state's stack.
class StacksPanel final : public Panel {
public:
    explicit StacksPanel(ViewState& view);

    bool appliesTo(const Trace& trace) const override { return !analysis::recordedMeasures(trace).empty(); }

    /// A picture of the graph as it is zoomed or, for a name that ends in .folded, all its stacks as text.
    [[nodiscard]] std::optional<Error> save(const QString& path) const;

protected:
    QWidget* createContent() override;
    void refresh() override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Found;

    QLayout* createTopLine();
    void addGraphCommands();
    QToolButton* createFocusButton(const QString& text, const QString& tip, analysis::FunctionFocus::Side side);
    void listMeasures();
    void present(Found found);
    void showSearch();
    void showSelectedStack();
    void showFocusButtons();
    void toggleFocus(analysis::FunctionFocus::Side side);
    void markCurrentFrame();
    void chooseFunction(NameId function);
    void mark(NameId function,
              std::function<std::vector<analysis::CallTree::Index>(const analysis::CallTree&)> findNodes);
    void askToSave();

    QTabBar* m_kinds = nullptr;
    QLabel* m_summary = nullptr;
    QToolButton* m_callers = nullptr;
    QToolButton* m_callees = nullptr;
    QLineEdit* m_search = nullptr;
    QWidget* m_tools = nullptr;
    FlameView* m_flames = nullptr;
    TableView* m_functionsTable = nullptr;
    TableView* m_stackTable = nullptr;
    QScrollArea* m_missing = nullptr;

    /// Those of the tabs. A last tab lists the kinds that were not recorded.
    std::optional<std::vector<analysis::StackMeasure>> m_measures;
    /// What the next refresh shows.
    std::optional<analysis::FunctionFocus> m_focus;
    std::shared_ptr<const Found> m_found;
    /// For each row of the tables.
    std::vector<NameId> m_listedFunctions;
    std::vector<NameId> m_listedStack;
    /// The one last chosen in the graph or in a table.
    NameId m_function = NameId::None;
    LatestTask m_marking;
};

} // namespace stallview::ui
