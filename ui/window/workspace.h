#pragma once

#include "ui/panels/parts/panel.h"

#include <QKeySequence>
#include <QMainWindow>

namespace stallview::ui {

class FindingsPanel;
class CompareState;
class TimelineStack;
class TimelineView;
class WhyPanel;

/// The timeline with the panels docked around it. It remembers their layout.
class Workspace : public QMainWindow {
    Q_OBJECT

public:
    Workspace(ViewState& view, CompareState& comparison);

    TimelineStack& timelines() const { return *m_timelines; }
    /// That of the open recording.
    TimelineView& timeline() const;
    const std::vector<Panel*>& panels() const { return m_panels; }
    Panel& healthPanel() const { return *m_healthPanel; }
    FindingsPanel& findingsPanel() const { return *m_findingsPanel; }
    Panel& comparePanel() const { return *m_comparePanel; }
    WhyPanel& whyPanel() const { return *m_whyPanel; }

    QKeySequence shortcutOf(const Panel& panel) const { return m_docked[positionOf(panel)].shortcut; }

    /// Shows the panel's group, and puts it in front with the keyboard's focus, even if the recording has nothing for
    /// it.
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
    struct Docked {
        QDockWidget* dock;
        QKeySequence shortcut;
        /// Whether the recording has something for the panel, or the user has asked for it.
        bool hasTab = true;
    };

    std::size_t positionOf(const Panel& panel) const;
    void addPanel(Panel* panel, const char* shortcut);
    void stackDocks();
    void sizeDocks(bool onlyShrinks);
    void updateDocks();
    void updateTitleBars();
    void followTrace(bool isSameRecording);
    void followComparison();

    ViewState& m_view;
    CompareState& m_comparison;
    TimelineStack* m_timelines;
    Panel* m_comparePanel;
    Panel* m_healthPanel;
    WhyPanel* m_whyPanel;
    FindingsPanel* m_findingsPanel;
    std::vector<Panel*> m_panels;
    /// In the same order.
    std::vector<Docked> m_docked;
    bool m_showsSide = false;
    bool m_showsBottom = true;
    bool m_hadJvm = false;
    bool m_wasComparing = false;
    bool m_isMovable = false;
    bool m_needsSizing = false;
};

} // namespace stallview::ui
