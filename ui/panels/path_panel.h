#pragma once

#include "core/analysis/critical_path.h"
#include "ui/panels/parts/panel.h"

class QLineEdit;
class QStringListModel;
class QToolButton;

namespace stallview::ui {

class ShareTable;
class TableView;

/// The critical path of the selected thread. It stays while the user looks at other threads along it.
class PathPanel final : public Panel {
public:
    explicit PathPanel(ViewState& view);

    bool appliesTo(const Trace& trace) const override { return trace.recordedAnywhere().switches; }

protected:
    QWidget* createContent() override;
    void refresh() override;
    void hideEvent(QHideEvent* event) override;

private:
    struct Found;

    QLineEdit* createSearch();
    void followSelection();
    void chooseThread(ThreadId thread);
    void offerSelectedThread();
    void present(Found found);
    void withdrawPath();

    QLineEdit* m_search = nullptr;
    QStringListModel* m_names = nullptr;
    QLabel* m_sentence = nullptr;
    QToolButton* m_reroot = nullptr;
    QLabel* m_hint = nullptr;
    QLabel* m_note = nullptr;
    QWidget* m_tables = nullptr;
    ShareTable* m_totalsTable = nullptr;
    TableView* m_segmentsTable = nullptr;

    ThreadId m_thread = ThreadId::Unknown;
    std::vector<ThreadId> m_onPath;
    /// For each row of the totals.
    std::vector<std::pair<State, double>> m_shares;
    /// What m_names lists.
    std::weak_ptr<const Trace> m_named;
    std::optional<RaisedRows> m_raised;
    /// Another order then needs other segments.
    bool m_areSegmentsCut = false;
};

} // namespace stallview::ui
