#pragma once

#include "core/analysis/latency.h"
#include "ui/panels/parts/panel.h"

class QCheckBox;

namespace stallview::ui {

class Chart;
class ScatterChart;
class TableView;

/// Latencies of one kind: statistics by name and, for the current row, a scatter or histogram and the worst cases.
class LatencyPanel final : public Panel {
public:
    explicit LatencyPanel(ViewState& view);

    bool appliesTo(const Trace& trace) const override { return trace.recordedAnywhere() != Recorded(); }

protected:
    QWidget* createContent() override;
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// All that the statistics depend on.
    struct Question {
        TracePtr trace;
        TimeRange range;
        analysis::LatencyKind kind = analysis::LatencyKind::Wakeup;
        QString threads;
        bool onlyRealTime = false;
        /// Whether the table must do with fewer columns.
        bool isNarrow = false;

        bool operator==(const Question&) const = default;
    };

    struct Answer {
        Question question;
        analysis::Latencies latencies;
        QString omissions;

        /// The first row is that of all together.
        const analysis::LatencyStatistics& statisticsOf(std::size_t row) const;
    };

    QLayout* createControls();
    QWidget* createMissingNotice();
    void showAnswer(std::shared_ptr<const Answer> answer);
    void showCharts(std::size_t row, std::vector<analysis::LatencyCase> scatter);
    bool isNarrow() const;
    void fitSummary();
    void plotHistogram(const analysis::LatencyStatistics& statistics);

    QTabBar* m_kinds = nullptr;
    QLabel* m_summary = nullptr;
    QCheckBox* m_onlyRealTime = nullptr;
    QCheckBox* m_showsHistogram = nullptr;
    QLabel* m_omissions = nullptr;
    QWidget* m_results = nullptr;
    TableView* m_statisticsTable = nullptr;
    ScatterChart* m_scatter = nullptr;
    Chart* m_histogram = nullptr;
    TableView* m_worstTable = nullptr;
    QWidget* m_missing = nullptr;
    QLabel* m_missingText = nullptr;
    CommandBox* m_missingCommand = nullptr;

    std::shared_ptr<const Answer> m_answer;
    std::size_t m_chosenRow = 0;
};

} // namespace stallview::ui
