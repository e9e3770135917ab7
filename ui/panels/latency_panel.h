#pragma once

#include "core/analysis/latency.h"
#include "ui/panels/parts/panel.h"

namespace stallview {

class Chart;
class CommandBox;
class TableView;

/// Latencies of one kind: statistics by name and, for the current row, a histogram and the worst cases.
class LatencyPanel final : public Panel {
public:
    explicit LatencyPanel(ViewState& view);

    bool appliesTo(const Trace& trace) const override { return trace.recordedAnywhere() != Recorded(); }

protected:
    QWidget* createContent() override;
    void refresh() override;

private:
    QWidget* createMissingNotice();
    void focusOn(std::size_t row);
    void plot(const LatencyStatistics& statistics);

    QTabBar* m_kinds = nullptr;
    QLabel* m_summary = nullptr;
    QLabel* m_omissions = nullptr;
    QWidget* m_results = nullptr;
    TableView* m_statisticsTable = nullptr;
    Chart* m_chart = nullptr;
    TableView* m_worstTable = nullptr;
    QWidget* m_missing = nullptr;
    QLabel* m_missingText = nullptr;
    CommandBox* m_missingCommand = nullptr;
    /// The one that m_latencies describes.
    TracePtr m_trace;
    Latencies m_latencies;
};

} // namespace stallview
