#pragma once

#include "ui/panels/parts/panel.h"

class QToolButton;

namespace stallview {

class Chart;
class FigureStrip;
class TableView;

/// Describes the selected state; and for the range, time per state by thread or by CPU, and CPU use.
class SelectionPanel : public Panel {
    Q_OBJECT

public:
    explicit SelectionPanel(ViewState& view);

protected:
    QWidget* createContent() override;
    void refresh() override;

private:
    struct Totals;

    void showFigures();
    void plot(const Totals& totals);

    FigureStrip* m_figures = nullptr;
    QToolButton* m_waker = nullptr;
    QLabel* m_stack = nullptr;
    QTabBar* m_grouping = nullptr;
    QWidget* m_details = nullptr;
    TableView* m_table = nullptr;
    Chart* m_chart = nullptr;
    std::optional<StateTotals> m_allCpus;
};

} // namespace stallview
