#pragma once

#include "ui/panels/parts/panel.h"

namespace stallview::ui {

class TableView;

/// What was lost, skipped, inconsistent or not recorded anywhere in the trace, and how to avoid it next time.
class HealthPanel : public Panel {
    Q_OBJECT

public:
    explicit HealthPanel(ViewState& view);

protected:
    QWidget* createContent() override;
    void refresh() override;

private:
    void showFinding(std::size_t row);

    TableView* m_table = nullptr;
    QLabel* m_finding = nullptr;
    CommandBox* m_remedy = nullptr;
    std::vector<Diagnostic> m_shown;
};

} // namespace stallview::ui
