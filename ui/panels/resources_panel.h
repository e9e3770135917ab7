#pragma once

#include "core/report/resource_table.h"
#include "ui/panels/parts/panel.h"

namespace stallview::ui {

/// A table for each of the machine's resources. resources_panel.cpp lists them.
class ResourcesPanel : public Panel {
    Q_OBJECT

public:
    explicit ResourcesPanel(ViewState& view);

    bool appliesTo(const Trace& trace) const override;

protected:
    QWidget* createContent() override;
    void refresh() override;

private:
    QWidget* createEmptyPage();
    void showTable(const report::ResourceTable& source, report::Table table);

    QTabBar* m_views = nullptr;
    QLabel* m_note = nullptr;
    /// In the order of the tabs, so that each keeps its own sorting. The page for no rows comes last.
    QStackedLayout* m_tables = nullptr;
    QLabel* m_none = nullptr;
    CommandBox* m_remedy = nullptr;
    /// Until it is set, the first view that the recording has something for is chosen.
    bool m_hasChosenView = false;
};

} // namespace stallview::ui
