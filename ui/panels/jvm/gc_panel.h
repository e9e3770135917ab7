#pragma once

#include "core/analysis/gc_summary.h"
#include "ui/panels/jvm/jvm_panel.h"

#include <array>

namespace stallview::ui {

class FigureStrip;

class GcPanel final : public JvmPanel {
public:
    explicit GcPanel(ViewState& view) : JvmPanel(view, "GC") {}

private:
    QWidget* fillContent(QBoxLayout& lines) override;
    bool canShow(const Jvm&) const override { return true; }
    void showNothingRecorded() override;
    void refreshJvm(const std::shared_ptr<const Jvm>& jvm) override;
    void resizeEvent(QResizeEvent* event) override;

    void showClockAndWarnings(const Jvm& jvm, const analysis::GcSummary& summary);
    void arrangeCharts();

    /// What the charts point into.
    std::shared_ptr<const Jvm> m_jvm;
    QLabel* m_clock = nullptr;
    QLabel* m_warning = nullptr;
    FigureStrip* m_figures = nullptr;
    QLabel* m_figuresNote = nullptr;
    QTabBar* m_chartTabs = nullptr;
    std::array<Chart*, 4> m_charts{};
    bool m_hasGenerations = false;
    QTabBar* m_tableTabs = nullptr;
    TableView* m_table = nullptr;
    QLabel* m_tableNote = nullptr;
};

} // namespace stallview::ui
