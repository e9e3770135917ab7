#pragma once

#include "core/analysis/stack_profile.h"
#include "ui/panels/compare/compare_state.h"
#include "ui/panels/parts/panel.h"

class QStackedWidget;

namespace stallview::ui {

class Chart;
class ElidedLabel;
class FlameView;
class SentenceList;
class TableView;

/// What changed from before to after: ranked sentences with their distributions, the JVM's settings, and the stacks.
class ComparePanel final : public Panel {
public:
    ComparePanel(ViewState& view, CompareState& state);

    bool appliesTo(const Trace&) const override { return m_state.isActive(); }

protected:
    QWidget* createContent() override;
    void refresh() override;

private:
    enum class Cases : std::uint8_t { Telling, Typical, Longest };

    QWidget* createChangesPage();
    void showWhatIsMissing();
    void listTabs();
    void listChanges();
    void showStacks(analysis::StackMeasure measure);
    void saveFlames();
    const analysis::Change* currentChange() const;
    void plotCurrent();
    void showCases(Cases which);

    CompareState& m_state;
    /// What the tabs and the list were filled from.
    std::shared_ptr<const analysis::Comparison> m_shown;
    /// For each row of the list, the change that it is about, or null.
    std::vector<const analysis::Change*> m_listed;
    std::vector<analysis::StackMeasure> m_measures;
    QTabBar* m_tabs = nullptr;
    ElidedLabel* m_summary = nullptr;
    QStackedWidget* m_pages = nullptr;
    QLabel* m_settingsLine = nullptr;
    SentenceList* m_list = nullptr;
    Chart* m_chart = nullptr;
    TableView* m_settings = nullptr;
    FlameView* m_flames = nullptr;
};

} // namespace stallview::ui
