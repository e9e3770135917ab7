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
    struct PathShare {
        State state = State::Unknown;
        Waker waker = Waker::Unknown;
        double share = 0;
    };

    QLineEdit* createSearch();
    void followSelection();
    void followRaisedRows();
    /// Whether the timeline shows this panel's path.
    bool isDrawn() const;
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
    /// Takes the place of the selected range while the path is that of a stall.
    std::optional<TimeRange> m_stall;
    std::vector<ThreadId> m_onPath;
    /// For each row of the totals.
    std::vector<PathShare> m_shares;
    /// What m_names lists.
    std::weak_ptr<const Trace> m_named;
    /// Of the rows that it has raised, until others take their place.
    QString m_raisedTitle;
    /// Another order then needs other segments.
    bool m_areSegmentsCut = false;
};

} // namespace stallview::ui
