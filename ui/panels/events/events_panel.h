#pragma once

#include "ui/panels/events/event_rows.h"
#include "ui/panels/parts/panel.h"

class QToolButton;

namespace stallview::ui {

class EventFilterBar;
class EventTable;
class TableView;

/// Every event with its fields, in step with the timeline, beside the counts by name.
class EventsPanel : public Panel {
public:
    explicit EventsPanel(ViewState& view);
    ~EventsPanel() override;

    bool appliesTo(const Trace& trace) const override { return load::hasEventsToList(trace); }
    /// Whether all that it has been asked for is done.
    bool isIdle() const;

    /// Both go on in the background.
    void copySelection();
    /// The events that pass the filter, within the selected range if there is one.
    void saveCsv(const QString& path);

protected:
    QWidget* createContent() override;
    void refresh() override;
    void hideEvent(QHideEvent* event) override;

private:
    void addTableActions();
    void followTimeline();
    void updateCounts();
    void updateStatus();

    EventRows m_rows;
    EventFilterBar* m_filterBar = nullptr;
    EventTable* m_table = nullptr;
    TableView* m_counts = nullptr;
    QLabel* m_status = nullptr;
    QToolButton* m_stopSaving = nullptr;
    /// What of the view the table has followed so far.
    std::optional<Time> m_followedCursor;
    std::optional<TimeRange> m_followedSelection;
    std::optional<TimeRange> m_followedView;
    /// The selected range that the counts are of, or on their way for.
    std::optional<TimeRange> m_countedRange;
    double m_savedShare = 0;
    LatestTask m_counting;
    LatestTask m_copying;
    LatestTask m_saving;
};

} // namespace stallview::ui
