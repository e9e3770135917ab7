#pragma once

#include "core/analysis/explanation.h"
#include "ui/panels/parts/panel.h"

namespace stallview::ui {

class ExplanationView;

/// The answer to the latest "Why?". It has no tab until then.
class WhyPanel final : public Panel {
public:
    explicit WhyPanel(ViewState& view);

    bool appliesTo(const Trace&) const override { return false; }

    /// What "Why?" on the timeline is about: of the selected range, the range last jumped to, and the selected span or
    /// state, the one that the user means.
    report::Place selectedPlace() const;
    void ask(const report::Place& place);

protected:
    QWidget* createContent() override;
    void refresh() override;

private:
    void raise();

    ExplanationView* m_explanation = nullptr;
    report::Place m_place;
    analysis::Explanation m_answer;
    /// Only a new question changes the timeline; a refresh does not.
    bool m_isNewQuestion = false;
    bool m_isRangeNewest = false;
};

} // namespace stallview::ui
