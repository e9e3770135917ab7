#pragma once

#include "core/analysis/explanation.h"
#include "ui/view_state.h"

#include <QScrollArea>

class QLabel;
class QVBoxLayout;

namespace stallview::ui {

class SentenceList;
class ShareLegend;
class ShareStrip;

/// Why a finding, a pause, a span or a range took so long: the sentence, the shares by cause, the chain from victim to
/// culprit, the advice and the stack.
class ExplanationView final : public QScrollArea {
    Q_OBJECT

public:
    explicit ExplanationView(ViewState& view);

    void present(const Trace& trace, const analysis::Explanation& explanation);
    /// Adds something of the owner's below the rest.
    void addDetail(QWidget* detail);

signals:
    /// The user has gone to a link of the chain.
    void linkChosen();

private:
    QVBoxLayout* m_lines;
    QLabel* m_sentence;
    ShareStrip* m_bar;
    ShareLegend* m_legend;
    SentenceList* m_chain;
    QLabel* m_advice;
    QLabel* m_stack;
};

} // namespace stallview::ui
