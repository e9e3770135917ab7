#pragma once

#include "ui/view_state.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;
class QToolButton;

namespace stallview::ui {

/// Progress and cancel, what is open, the time under the pointer, the selection's length, and warnings.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusBar(const ViewState& view);

    /// From 0 to 1, or nothing when no load is running.
    void setProgress(std::optional<double> done);
    void setPointerTime(const ViewState& pointedAt, std::optional<Time> time);

signals:
    void cancelClicked();
    void warningsClicked();

private:
    void describeTrace();
    void describeSelection();

    const ViewState& m_view;
    QLabel* m_summary;
    QProgressBar* m_progress;
    QToolButton* m_cancel;
    QLabel* m_pointer;
    QLabel* m_selection;
    QToolButton* m_warnings;
};

} // namespace stallview::ui
