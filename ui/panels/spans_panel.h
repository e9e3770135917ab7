#pragma once

#include "core/analysis/lock_contention.h"
#include "core/analysis/span_causes.h"
#include "ui/panels/parts/panel.h"

class QComboBox;
class QLineEdit;

namespace stallview::ui {

class ScatterChart;
class TableView;

/// The program's spans by name, or its locks. For the current row, each span against time, and the slowest.
class SpansPanel final : public Panel {
public:
    explicit SpansPanel(ViewState& view);

    bool appliesTo(const Trace& trace) const override { return analysis::hasProgramSpans(trace); }

protected:
    QWidget* createContent() override;
    void refresh() override;

private:
    /// All that the table's rows depend on.
    struct Question {
        TracePtr trace;
        TimeRange range;
        QString threads;
        QString names;
        QString splitField;
        bool isOfLocks = false;

        analysis::SpanQuery query() const;
        bool operator==(const Question&) const = default;
    };

    struct Answer {
        Question question;
        analysis::SpanSummary summary;
        std::vector<analysis::ContendedLock> locks;

        std::size_t rowCount() const { return summary.groups.size() + locks.size(); }
        QString titleOf(std::size_t row) const;
    };

    QLayout* createControls();
    Question currentQuestion() const;
    void showAnswer(std::shared_ptr<const Answer> answer, std::size_t row);
    void showDetail(std::size_t row, analysis::SpanGroupDetail detail, report::Table slowest);
    void offerSplits(QStringList fields);

    QTabBar* m_views = nullptr;
    QWidget* m_nameControls = nullptr;
    QLineEdit* m_names = nullptr;
    QComboBox* m_split = nullptr;
    QWidget* m_results = nullptr;
    TableView* m_groups = nullptr;
    ScatterChart* m_scatter = nullptr;
    TableView* m_slowest = nullptr;
    QLabel* m_contrast = nullptr;
    QLabel* m_none = nullptr;

    std::shared_ptr<const Answer> m_answer;
    /// Of the current row, which stays current while the selection and the filter change.
    QString m_chosenTitle;
};

} // namespace stallview::ui
