#pragma once

#include "ui/panels/parts/panel.h"

#include <QMainWindow>

namespace stallview {

class TimelineView;

/// The timeline with the panels docked around it. It remembers their layout.
class Workspace : public QMainWindow {
    Q_OBJECT

public:
    explicit Workspace(ViewState& view);

    TimelineView& timeline() const { return *m_timeline; }
    const std::vector<Panel*>& panels() const { return m_panels; }
    Panel& healthPanel() const { return *m_healthPanel; }

    /// Shows the panel's group, and puts it in front with the keyboard's focus.
    void bringForward(Panel& panel);

    /// A group is the panels that begin in one area. Those on the right are about JVMs, and come and go with them.
    bool isGroupShown(Qt::DockWidgetArea area) const
    {
        return area == Qt::RightDockWidgetArea ? m_showsSide : m_showsBottom;
    }
    void showGroup(Qt::DockWidgetArea area, bool shown);

    /// Gives every panel a title bar to drag it by. Otherwise one that has a tab goes without.
    void setPanelsMovable(bool movable);
    void resetLayout();
    void saveLayout() const;

signals:
    void groupsChanged();

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void addPanel(Panel* panel);
    void stackDocks();
    void sizeDocks(bool onlyShrinks);
    void updateDocks();
    void updateTitleBars();
    void followJvms(bool isSameRecording);

    ViewState& m_view;
    TimelineView* m_timeline;
    Panel* m_healthPanel;
    std::vector<Panel*> m_panels;
    /// In the same order.
    std::vector<QDockWidget*> m_docks;
    bool m_showsSide = false;
    bool m_showsBottom = true;
    bool m_hadJvm = false;
    bool m_isMovable = false;
    bool m_needsSizing = false;
};

} // namespace stallview
