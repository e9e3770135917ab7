#pragma once

#include "ui/panels/parts/panel.h"

class QToolButton;

namespace stallview::ui {

class FigureStrip;
class TableView;
class UseChart;
struct CpuUse;

/// Describes the selected state; and for the range, time per state by thread, CPU or group of threads, with a chart.
class SelectionPanel : public Panel {
    Q_OBJECT

public:
    explicit SelectionPanel(ViewState& view);

protected:
    QWidget* createContent() override;
    void refresh() override;

private:
    struct Totals;
    enum class Charted : std::uint8_t { Cpus, Thread, Events };

    QWidget* createChartChooser();
    void showFigures();
    void plot();

    FigureStrip* m_figures = nullptr;
    QToolButton* m_waker = nullptr;
    QLabel* m_stack = nullptr;
    QTabBar* m_grouping = nullptr;
    QWidget* m_details = nullptr;
    TableView* m_table = nullptr;
    Charted m_charted = Charted::Cpus;
    UseChart* m_chart = nullptr;
    /// Of all CPUs, or of the threads that pass the filter.
    std::shared_ptr<const CpuUse> m_use;
    std::optional<StateTotals> m_allCpus;
};

} // namespace stallview::ui
