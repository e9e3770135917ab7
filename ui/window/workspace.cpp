#include "ui/window/workspace.h"

#include "ui/panels/compare/compare_panel.h"
#include "ui/panels/events/events_panel.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/health_panel.h"
#include "ui/panels/jvm/compiler_panel.h"
#include "ui/panels/jvm/gc_panel.h"
#include "ui/panels/jvm/heap_panel.h"
#include "ui/panels/latency_panel.h"
#include "ui/panels/path_panel.h"
#include "ui/panels/pauses_panel.h"
#include "ui/panels/resources_panel.h"
#include "ui/panels/selection_panel.h"
#include "ui/panels/spans_panel.h"
#include "ui/panels/stacks/stacks_panel.h"
#include "ui/panels/why_panel.h"
#include "ui/settings.h"
#include "ui/window/timeline_stack.h"

#include <QDockWidget>
#include <QResizeEvent>
#include <QTabBar>
#include <QVBoxLayout>

namespace stallview::ui {
namespace {

/// A saved layout has no place for panels that came later, so it is dropped when this goes up.
constexpr int layoutVersion = 2;

} // namespace

Workspace::Workspace(ViewState& view, CompareState& comparison)
    : m_view(view), m_comparison(comparison), m_timelines(new TimelineStack(view, comparison)),
      m_comparePanel(new ComparePanel(view, comparison)), m_healthPanel(new HealthPanel(view)),
      m_whyPanel(new WhyPanel(view)), m_findingsPanel(new FindingsPanel(view))
{
    setWindowFlags(Qt::Widget);
    setContextMenuPolicy(Qt::NoContextMenu);
    setDockOptions(AllowTabbedDocks | AllowNestedDocks);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);

    setCentralWidget(m_timelines);

    addPanel(m_findingsPanel, "Ctrl+D");
    addPanel(m_comparePanel, "Ctrl+M");
    addPanel(m_whyPanel, "Ctrl+Y");
    addPanel(new SelectionPanel(view), "Ctrl+1");
    addPanel(new PausesPanel(view), "Ctrl+2");
    addPanel(new SpansPanel(view), "Ctrl+L");
    addPanel(new PathPanel(view), "Ctrl+3");
    addPanel(new LatencyPanel(view), "Ctrl+4");
    addPanel(new StacksPanel(view), "Ctrl+T");
    addPanel(new ResourcesPanel(view), "Ctrl+I");
    addPanel(new EventsPanel(view), "Ctrl+5");
    addPanel(m_healthPanel, "Ctrl+6");
    addPanel(new GcPanel(view), "Ctrl+7");
    addPanel(new CompilerPanel(view), "Ctrl+8");
    addPanel(new HeapPanel(view), "Ctrl+9");
    stackDocks();
    m_needsSizing = !restoreState(userSettings().value("layout").toByteArray(), layoutVersion);
    m_showsBottom = userSettings().value("showsBottomPanels", true).toBool();
    updateDocks();
    connect(&view, &ViewState::traceChanged, this, &Workspace::followTrace);
    connect(&comparison, &CompareState::sidesChanged, this, &Workspace::followComparison);
    connect(&view, &ViewState::whyWanted, this, [this](const report::Place& place) {
        m_whyPanel->ask(place);
        bringForward(*m_whyPanel);
    });
}

TimelineView& Workspace::timeline() const
{
    return m_timelines->ownTimeline();
}

std::size_t Workspace::positionOf(const Panel& panel) const
{
    return static_cast<std::size_t>(std::ranges::find(m_panels, &panel) - m_panels.begin());
}

void Workspace::addPanel(Panel* panel, const char* shortcut)
{
    auto* dock = new QDockWidget(panel->title(), this);
    dock->setObjectName(panel->title());
    dock->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetFloatable);
    // A dock behind another's tab is only moved out of sight. Its panel is hidden in earnest, so that it does no work.
    auto* holder = new QWidget;
    holder->setMinimumSize(panel->minimumSize());
    auto* layout = new QVBoxLayout(holder);
    layout->setContentsMargins({});
    layout->addWidget(panel);
    panel->hide();
    dock->setWidget(holder);
    connect(dock, &QDockWidget::visibilityChanged, panel, &Panel::setVisible);
    connect(dock, &QDockWidget::dockLocationChanged, this, &Workspace::updateTitleBars, Qt::QueuedConnection);
    m_panels.push_back(panel);
    m_docked.push_back({dock, QKeySequence(shortcut)});
}

void Workspace::stackDocks()
{
    for (const Qt::DockWidgetArea area : {Qt::BottomDockWidgetArea, Qt::RightDockWidgetArea}) {
        QDockWidget* first = nullptr;
        for (std::size_t i = 0; i < m_docked.size(); ++i) {
            if (m_panels[i]->area() != area)
                continue;
            m_docked[i].dock->setFloating(false);
            addDockWidget(area, m_docked[i].dock);
            if (first)
                tabifyDockWidget(first, m_docked[i].dock);
            else
                first = m_docked[i].dock;
        }
        if (first)
            first->raise();
    }
}

void Workspace::sizeDocks(bool onlyShrinks)
{
    for (const Docked& each : m_docked) {
        QDockWidget* dock = each.dock;
        const bool isBeside = dockWidgetArea(dock) & (Qt::LeftDockWidgetArea | Qt::RightDockWidgetArea);
        const int usual =
            isBeside ? std::clamp(width() * 28 / 100, 360, 480) : std::clamp(height() * 28 / 100, 190, 300);
        if (!dock->isFloating() && (!onlyShrinks || (isBeside ? dock->width() : dock->height()) > usual))
            resizeDocks({dock}, {usual}, isBeside ? Qt::Horizontal : Qt::Vertical);
    }
}

void Workspace::updateDocks()
{
    for (std::size_t i = 0; i < m_docked.size(); ++i) {
        const bool shown =
            m_docked[i].hasTab && isGroupShown(m_panels[i]->area()) && (isVisible() || !m_docked[i].dock->isFloating());
        if (m_docked[i].dock->isHidden() == shown)
            m_docked[i].dock->setVisible(shown);
    }
    updateTitleBars();
    emit groupsChanged();
}

void Workspace::updateTitleBars()
{
    for (const Docked& each : m_docked) {
        QDockWidget* dock = each.dock;
        const bool wantsBar = m_isMovable || dock->isFloating() ||
                              (dock->isVisible() && std::ranges::all_of(tabifiedDockWidgets(dock), &QWidget::isHidden));
        if (QWidget* blank = dock->titleBarWidget(); wantsBar && blank) {
            dock->setTitleBarWidget(nullptr);
            delete blank;
        } else if (!wantsBar && !blank) {
            dock->setTitleBarWidget(new QWidget);
        }
    }
    for (QTabBar* tabs : findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
        tabs->setAccessibleName("Panels");
        tabs->setDrawBase(false);
    }
}

void Workspace::followTrace(bool isSameRecording)
{
    const TracePtr& trace = m_view.trace();
    // A tab stays through a reload, whose first snapshots have nothing for it.
    for (std::size_t i = 0; trace && i < m_docked.size(); ++i)
        m_docked[i].hasTab = (isSameRecording && m_docked[i].hasTab) || m_panels[i]->appliesTo(*trace);
    const bool hasJvm = trace && !trace->jvms.empty();
    if (std::exchange(m_hadJvm, hasJvm) != hasJvm || !isSameRecording)
        m_showsSide = hasJvm && userSettings().value("showsSidePanels", true).toBool();
    updateDocks();
    // Every recording opens on its findings.
    if (!isSameRecording)
        m_docked.front().dock->raise();
}

void Workspace::followComparison()
{
    const bool isComparing = m_comparison.isActive();
    if (std::exchange(m_wasComparing, isComparing) == isComparing)
        return;
    Docked& docked = m_docked[positionOf(*m_comparePanel)];
    docked.hasTab = isComparing;
    // The JVM's panels tell of one side only, and two timelines need the room.
    m_showsSide = !isComparing && m_hadJvm && userSettings().value("showsSidePanels", true).toBool();
    m_showsBottom |= isComparing;
    updateDocks();
    (isComparing ? docked : m_docked.front()).dock->raise();
}

void Workspace::showGroup(Qt::DockWidgetArea area, bool shown)
{
    const bool isSide = area == Qt::RightDockWidgetArea;
    (isSide ? m_showsSide : m_showsBottom) = shown;
    // A group with nothing to show says how to record it.
    const auto isInGroup = [area](const Panel* panel) { return panel->area() == area; };
    const auto hasTab = [&](const Panel* panel) { return isInGroup(panel) && m_docked[positionOf(*panel)].hasTab; };
    if (shown && std::ranges::none_of(m_panels, hasTab))
        m_docked[positionOf(**std::ranges::find_if(m_panels, isInGroup))].hasTab = true;
    if (!isSide || m_hadJvm)
        userSettings().setValue(isSide ? "showsSidePanels" : "showsBottomPanels", shown);
    updateDocks();
}

void Workspace::bringForward(Panel& panel)
{
    Docked& docked = m_docked[positionOf(panel)];
    docked.hasTab = true;
    showGroup(panel.area(), true);
    docked.dock->raise();
    panel.show();
    panel.takeFocus();
}

void Workspace::setPanelsMovable(bool movable)
{
    m_isMovable = movable;
    updateTitleBars();
}

void Workspace::resetLayout()
{
    showGroup(Qt::BottomDockWidgetArea, true);
    showGroup(Qt::RightDockWidgetArea, m_hadJvm);
    stackDocks();
    sizeDocks(false);
}

void Workspace::saveLayout() const
{
    if (!m_needsSizing)
        userSettings().setValue("layout", saveState(layoutVersion));
}

void Workspace::showEvent(QShowEvent*)
{
    if (std::exchange(m_needsSizing, false))
        sizeDocks(false);
    updateDocks();
}

void Workspace::resizeEvent(QResizeEvent* event)
{
    // Qt would take all of the lost room from the timeline.
    if (event->size().width() < event->oldSize().width() || event->size().height() < event->oldSize().height())
        sizeDocks(true);
}

void Workspace::hideEvent(QHideEvent*)
{
    updateDocks();
}

} // namespace stallview::ui
