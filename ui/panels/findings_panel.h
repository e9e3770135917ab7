#pragma once

#include "core/analysis/explanation.h"
#include "ui/panels/parts/panel.h"

namespace stallview::ui {

class ExplanationView;
class SentenceList;

/// What stands out in the selection, the worst first, and why.
class FindingsPanel final : public Panel {
public:
    explicit FindingsPanel(ViewState& view);

    /// Selects the finding with this sentence and shows its worst case, as soon as it is listed.
    void choose(const QString& sentence);

protected:
    QWidget* createContent() override;
    void refresh() override;

private:
    void list();
    QStringList remarks() const;
    void showNothingFound();
    void describe(std::size_t row);
    void showCase(std::size_t row, int step);

    SentenceList* m_list = nullptr;
    QLabel* m_blindSpots = nullptr;
    ExplanationView* m_explanation = nullptr;

    /// What m_findings are of.
    TracePtr m_trace;
    TimeRange m_range;
    analysis::Findings m_findings;
    /// Those that pass the thread filter, by row.
    std::vector<analysis::Finding> m_listed;
    QString m_wanted;
};

} // namespace stallview::ui
