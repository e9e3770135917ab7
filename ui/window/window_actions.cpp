#include "ui/window/window_actions.h"

#include "core/model/text.h"
#include "ui/icons.h"
#include "ui/panels/parts/jump_table.h"
#include "ui/panels/why_panel.h"
#include "ui/settings.h"
#include "ui/timeline/navigation.h"
#include "ui/timeline/timeline_input.h"
#include "ui/widgets.h"
#include "ui/window/bookmark_menu.h"
#include "ui/window/dialogs.h"
#include "ui/window/main_window.h"
#include "ui/window/palette.h"
#include "ui/window/report_dialog.h"
#include "ui/window/search_bar.h"
#include "ui/window/state_color_menu.h"
#include "ui/window/timeline_stack.h"
#include "ui/window/workspace.h"

#include <QActionGroup>
#include <QApplication>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>

namespace stallview::ui {
namespace {

constexpr int noticeMs = 5000;

QList<QKeySequence> keys(const char* sequences)
{
    return QKeySequence::listFromString(sequences);
}

/// Settles who gets a key that is both a shortcut of the window and of use to a menu or a text box.
class KeyArbiter final : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (event->type() != QEvent::ShortcutOverride)
            return false;
        const QKeyCombination key = static_cast<QKeyEvent*>(event)->keyCombination();
        // An open menu hands these to the menu bar, where a shortcut would take them.
        const bool isForMenu = (key.key() == Qt::Key_Left || key.key() == Qt::Key_Right) &&
                               qobject_cast<QMenu*>(QApplication::activePopupWidget());
        // On X11 a text box claims these for editing, as in Emacs.
        const bool isForWindow = key.keyboardModifiers() == Qt::ControlModifier &&
                                 (key.key() == Qt::Key_D || key.key() == Qt::Key_E || key.key() == Qt::Key_K) &&
                                 qobject_cast<QLineEdit*>(watched);
        if (!isForMenu && !isForWindow)
            return false;
        event->setAccepted(isForMenu);
        return true;
    }
};

} // namespace

WindowActions::WindowActions(MainWindow& window)
    : QObject(&window), m_window(window), m_view(window.view()), m_timelines(window.workspace().timelines()),
      m_timeline(window.workspace().timeline()),
      m_filter(searchBox("Thread filter", "Filter threads by name, tid or pid")), m_search(new SearchBar(m_view))
{
    QCoreApplication::instance()->installEventFilter(new KeyArbiter(this));
    addFileMenu();
    addViewMenu();
    addGoMenu();
    auto* bookmarks = new BookmarkMenu(m_view, &window);
    bookmarks->addBookmarkAction()->setObjectName("addBookmark");
    connect(bookmarks, &BookmarkMenu::done, this,
            [this](const QString& notice) { m_window.statusBar()->showMessage(notice, noticeMs); });
    window.menuBar()->addMenu(bookmarks);
    addCompareMenu();
    addPanelsMenu();
    addHelpMenu();
    addToolBar();
    for (const char* name :
         {"why", "zoomToSelection", "selectMarked", "previousState", "nextState", "extendBack", "extendForward",
          "waker", "filterTree", "pin", "addBookmark", "copyPicture", "clearSelection"})
        m_timeline.addAction(action(name));
    for (const char* name : {"zoomToSelection", "selectMarked", "previousState", "nextState", "extendBack",
                             "extendForward", "waker", "pin", "copyPicture", "clearSelection", "exchangeViews"})
        m_timelines.otherTimeline().addAction(action(name));

    connect(&m_view, &ViewState::traceChanged, this, &WindowActions::updateActions);
    for (const ViewState* view : {&m_view, &window.comparison().otherView()}) {
        for (const auto change :
             {&ViewState::visibleRangeChanged, &ViewState::selectedRangeChanged, &ViewState::selectedStateChanged,
              &ViewState::timeCursorChanged, &ViewState::filterChanged})
            connect(view, change, this, &WindowActions::updateActions);
    }
    connect(qApp, &QApplication::focusChanged, this, &WindowActions::updateActions);
    connect(&window, &MainWindow::loadingChanged, this, &WindowActions::updateActions);
    connect(m_search, &SearchBar::hitsChanged, this, &WindowActions::updateActions);
    updateActions();
}

QAction* WindowActions::addAlways(QMenu& menu, const Entry& entry, const std::function<void()>& act)
{
    QAction* added = menu.addAction(entry.text, this, act);
    added->setObjectName(entry.name);
    added->setShortcuts(entry.keys);
    if (entry.icon)
        added->setIcon(themedIcon(entry.icon));
    return added;
}

QAction* WindowActions::add(QMenu& menu, const Entry& entry, const std::function<void()>& act,
                            const Condition& condition)
{
    return m_conditions.emplace_back(addAlways(menu, entry, act), condition).first;
}

void WindowActions::addChoice(QMenu& menu, const QString& title, const QString& key, const QStringList& options,
                              const std::function<void(int)>& choose, int byDefault)
{
    QMenu* submenu = menu.addMenu(title);
    auto* group = new QActionGroup(submenu);
    const int chosen =
        std::clamp(userSettings().value(key, byDefault).toInt(), 0, static_cast<int>(options.size()) - 1);
    for (int i = 0; i < options.size(); ++i) {
        QAction* option = submenu->addAction(options[i], this, [=] {
            userSettings().setValue(key, i);
            choose(i);
        });
        option->setObjectName(key + QString::number(i));
        option->setCheckable(true);
        option->setChecked(i == chosen);
        group->addAction(option);
    }
    choose(chosen);
}

QAction* WindowActions::action(const char* name) const
{
    return m_window.findChild<QAction*>(name);
}

ViewState& WindowActions::focusedView() const
{
    return m_timelines.focusedView();
}

TimelineView& WindowActions::focusedTimeline() const
{
    return m_timelines.focusedTimeline();
}

void WindowActions::updateActions()
{
    const TracePtr& trace = m_view.trace();
    for (const auto& [each, condition] : m_conditions)
        each->setEnabled(trace && (!condition || condition()));
    m_hideInactive->setChecked(m_view.activeRange().has_value());
    m_filter->setEnabled(trace && !trace->threads.empty());
    if (m_filter->text() != m_view.filter())
        m_filter->setText(m_view.filter());
}

void WindowActions::addFileMenu()
{
    QMenu& menu = *m_window.menuBar()->addMenu("&File");
    addAlways(menu, {"openFolder", "&Open Trace Folder…", keys("Ctrl+O"), "open"}, [this] { m_window.chooseFolder(); });
    addAlways(menu, {"openFiles", "Open &File…", keys("Ctrl+Shift+O"), "file"}, [this] { m_window.chooseFiles(); });
    addAlways(menu, {"openRange", "Open a Ran&ge…"}, [this] { m_window.chooseRangeToOpen(); });
    QMenu* recent = menu.addMenu("Open &Recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { listRecent(*recent); });
    QMenu& sampleMenu = *menu.addMenu("Open a &Sample");
    for (const SampleRecording& sample : sampleRecordings)
        addAlways(sampleMenu, {sample.name, sample.title}, [this, sample] { m_window.openSample(sample); });
    menu.addSeparator();
    add(
        menu, {"compareWith", "Compare &With…", keys("Ctrl+Shift+M")}, [this] { m_window.chooseWhatToCompareWith(); },
        [this] { return m_window.canCompare(); });
    add(menu, {"addJvm", "&Add JVM File…"}, [this] { m_window.chooseJvmFiles(); });
    add(
        menu, {"jvmClock", "&JVM Clock…"}, [this] { m_window.adjustJvmClock(); },
        [this] { return !m_view.trace()->jvms.empty() && m_view.trace()->events > 0; });
    add(
        menu, {"hostClocks", "&Host Clocks…"}, [this] { m_window.adjustHostClocks(); },
        [this] { return m_view.trace()->hosts.size() > 1; });
    add(
        menu, {"pairsAndPlots", "Pairs a&nd Plots…"}, [this] { m_window.choosePairsAndPlots(); },
        [this] { return m_view.trace()->events > 0; });
    add(
        menu, {"symbolFolder", "Add S&ymbol Folder…"}, [this] { m_window.chooseSymbolFolder(); },
        [this] { return !m_view.trace()->symbolSearches.empty(); });
    add(menu, {"reload", "Re&load", keys("F5"), "reload"}, [this] { m_window.reload(); });
    menu.addSeparator();
    add(menu, {"exportPicture", "&Export Picture…", keys("Ctrl+E"), "export"}, [this] {
        if (const QString path = exportPicture(focusedView(), focusedTimeline()); !path.isEmpty())
            m_window.statusBar()->showMessage("Saved " + printable(path), noticeMs);
    });
    add(menu, {"copyPicture", "Copy &Picture", keys("Ctrl+Shift+C"), "copy"}, [this] {
        copyPicture(focusedView(), focusedTimeline());
        m_window.statusBar()->showMessage("Copied the picture", noticeMs);
    });
    add(
        menu, {"saveRange", "Save Range as &Trace…"}, [this] { m_window.saveRangeAsTrace(); },
        [this] { return m_view.selectedRange() && m_view.trace()->events > 0; });
    add(
        menu, {"saveReport", "Sa&ve Report…", keys("Ctrl+Shift+S")},
        [this] {
            if (const QString path = askAndSaveReport(m_view, m_window.comparison().sides(), &m_window);
                !path.isEmpty())
                m_window.statusBar()->showMessage("Saved " + printable(path), noticeMs);
        },
        [this] { return !m_view.trace()->loadedUntil; });
    menu.addSeparator();
    add(menu, {"close", "&Close", keys("Ctrl+W")}, [this] { m_window.closeTrace(); });
    addAlways(menu, {"quit", "&Quit", keys("Ctrl+Q")}, [this] { m_window.close(); });
}

void WindowActions::listRecent(QMenu& menu)
{
    menu.clear();
    const QList<QStringList> traces = recentTraces();
    for (const QStringList& paths : traces)
        menu.addAction(printable(paths.join(", ")).replace('&', "&&"), this, [this, paths] { m_window.open(paths); });
    menu.addSeparator();
    menu.addAction("&Clear the List", this, clearRecentTraces)->setEnabled(!traces.isEmpty());
}

void WindowActions::addViewMenu()
{
    constexpr double zoomStep = 1.5;
    constexpr double panStep = 0.15;
    QMenu& menu = *m_window.menuBar()->addMenu("&View");
    add(menu, {"zoomIn", "Zoom &In", {Qt::Key_W, Qt::Key_Plus, Qt::Key_Equal}, "zoom-in"},
        [this] { focusedTimeline().zoom(1 / zoomStep); });
    add(menu, {"zoomOut", "Zoom &Out", {Qt::Key_S, Qt::Key_Minus}, "zoom-out"},
        [this] { focusedTimeline().zoom(zoomStep); });
    add(
        menu, {"zoomToSelection", "Zoom to &Selection", keys("F"), "zoom-selection"},
        [this] { zoomToSelection(focusedView()); },
        [this] {
            const std::optional<SelectedState>& state = focusedView().selectedState();
            return focusedView().selectedRange() || (state && state->range) || focusedView().markedRange();
        });
    add(menu, {"zoomAll", "Zoom to &Everything", keys("Home"), "zoom-all"}, [this] { m_view.zoomTo(m_view.reach()); });
    add(menu, {"panLeft", "Pan &Left", keys("A")}, [this] { panBy(m_view, -panStep); });
    add(menu, {"panRight", "Pan &Right", keys("D")}, [this] { panBy(m_view, panStep); });
    menu.addSeparator();

    add(menu, {"filter", "&Filter Threads", keys("Ctrl+F; /"), "search"}, [this] {
        m_filter->setFocus();
        m_filter->selectAll();
    });
    add(
        menu, {"filterTree", "Only This Process and Its Descendants", keys("T")},
        [this] {
            m_view.setFilter(analysis::ThreadFilter::textForTree(m_view.trace()->thread(m_view.selectedThread())));
        },
        [this] { return isThread(m_view.selectedThread()) && !m_timelines.isOtherFocused(); });
    m_hideInactive = add(
        menu, {"hideInactive", "Hide Threads I&nactive Here", keys("H"), "hide"},
        [this] {
            const TimeRange here = m_view.selectedRange().value_or(m_view.visibleRange());
            m_view.setActiveRange(m_view.activeRange() ? std::nullopt : std::optional(here));
        },
        [this] { return !m_view.trace()->threads.empty(); });
    m_hideInactive->setCheckable(true);
    add(menu, {"pin", "&Pin or Unpin the Row", keys("P"), "pin"}, [this] {
        ensureSelectedRow(focusedView(), focusedTimeline());
        if (const std::optional<SelectedState>& state = focusedView().selectedState(); state && !state->row.isHeading())
            focusedView().togglePinned(state->row);
    });
    add(menu, {"foldAll", "Fol&d All Processes", keys("[")},
        [this] { focusedTimeline().model().setProcessesFolded(true); });
    add(menu, {"unfoldAll", "&Unfold All Processes", keys("]")},
        [this] { focusedTimeline().model().setProcessesFolded(false); });
    addChoice(menu, "Sort T&hreads", "threadOrder", {"&Busiest First", "Longest &Wait for a CPU First", "By &Pid"},
              [this](int order) { m_view.setThreadOrder(static_cast<ThreadOrder>(order)); });
    addChoice(menu, "Ro&w Height", "rowHeight", {"&Normal", "&Compact", "&Tall", "T&allest"},
              [this](int height) { m_view.setRowHeight(static_cast<RowHeight>(height)); });
    menu.addSeparator();

    add(
        menu, {"colorByThread", "&Colour CPUs by Thread", keys("C"), "colors"},
        [this] { m_view.setColorsCpusByThread(!m_view.colorsCpusByThread()); },
        [this] { return m_view.trace()->hasKernelTrace(); })
        ->setCheckable(true);
    constexpr int byLength = 3;
    addChoice(
        menu, "Ti&mes", "timeMode",
        {"From the Trace's &Start", "&Local Time", "&UTC", "Local Time in Long &Recordings"},
        [this](int mode) { m_view.setTimeMode(mode == byLength ? std::nullopt : std::optional(TimeMode(mode))); },
        byLength);
    addChoice(menu, "&Theme", "theme", {"Follow the &System", "&Light", "&Dark"},
              [](int choice) { ThemeSwitch::instance().choose(static_cast<ThemeChoice>(choice)); });
    addStateColorMenu(menu);
}

void WindowActions::addGoMenu()
{
    QMenu& menu = *m_window.menuBar()->addMenu("&Go");
    addAlways(menu, {"palette", "Find &Anything…", keys("Ctrl+K")}, [this] { Palette(m_window).exec(); });
    add(
        menu, {"why", "Wh&y?", keys("Y")}, [this] { askWhy(); }, [this] { return !m_timelines.isOtherFocused(); })
        ->setToolTip("Why did the selection take so long?");
    menu.addSeparator();
    add(
        menu, {"back", "&Back", keys("Alt+Left"), "back"}, [this] { m_view.goBack(); },
        [this] { return m_view.canGoBack(); });
    add(
        menu, {"forward", "&Forward", keys("Alt+Right"), "forward"}, [this] { m_view.goForward(); },
        [this] { return m_view.canGoForward(); });
    add(menu, {"goToTime", "Go to &Time…", keys("Ctrl+G")}, [this] { askForTime(focusedView(), &m_window); });
    add(
        menu, {"worstMinute", "Go to the Worst Min&ute", keys("G")}, [this] { jumpToWorstMinute(focusedView()); },
        [this] { return hasMinuteOfStops(*focusedView().trace()); });
    add(menu, {"search", "&Search", keys("Ctrl+P"), "search"}, [this] {
        m_search->box().setFocus();
        m_search->box().selectAll();
    });
    const auto hasHits = [this] { return m_search->hasHits(); };
    add(
        menu, {"previousHit", "Previous H&it", keys("Shift+F3"), "previous"},
        [this] { m_search->step(SearchBar::Step::Previous); }, hasHits);
    add(
        menu, {"nextHit", "Next &Hit", keys("F3"), "next"}, [this] { m_search->step(SearchBar::Step::Next); }, hasHits);
    menu.addSeparator();
    const auto addStep = [&](const Entry& entry, Direction direction, bool extendsRange) {
        const auto step = [this, direction, extendsRange] {
            ensureSelectedRow(focusedView(), focusedTimeline());
            stepState(focusedView(), direction, extendsRange);
        };
        // Tables and tabs need the arrow keys too.
        add(menu, entry, step)->setShortcutContext(Qt::WidgetShortcut);
    };
    addStep({"previousState", "&Previous State", keys("Left"), "previous"}, Direction::Previous, false);
    addStep({"nextState", "&Next State", keys("Right"), "next"}, Direction::Next, false);
    add(
        menu, {"waker", "Go to the &Waker", keys("U")}, [this] { jumpToWaker(focusedView()); },
        [this] { return selectedWakeByThread(focusedView()); });
    menu.addSeparator();
    addStep({"extendBack", "Extend Range to the &Left", keys("Shift+Left")}, Direction::Previous, true);
    addStep({"extendForward", "Extend Range to the &Right", keys("Shift+Right")}, Direction::Next, true);
    add(
        menu, {"selectMarked", "Select the &Marked Range", keys("X")},
        [this] { focusedView().setSelectedRange(focusedView().markedRange()); },
        [this] { return focusedView().markedRange().has_value(); });
    add(menu, {"selectVisible", "Select the &Visible Range", keys("V")},
        [this] { focusedView().setSelectedRange(focusedView().visibleRange()); });
    addAlways(menu, {"clearSelection", "&Clear the Selection", keys("Esc")}, [this] { escape(); });
}

/// About the current row of the table that the user is in, or else what is selected on the timeline.
void WindowActions::askWhy()
{
    const auto* table = qobject_cast<JumpTable*>(QApplication::focusWidget());
    report::Place place = table ? table->currentPlace() : report::Place();
    if (place.range && place.range->length() > 1ns && isThread(place.thread)) {
        m_view.jumpTo(place);
    } else {
        ensureSelectedRow(m_view, m_timeline);
        place = m_window.workspace().whyPanel().selectedPlace();
    }
    emit m_view.whyWanted(place);
}

/// Leaves the innermost thing that the user is in.
void WindowActions::escape()
{
    if (QWidget* popup = QApplication::activePopupWidget()) {
        popup->close();
    } else if (m_filter->hasFocus() || m_search->box().hasFocus()) {
        (m_filter->hasFocus() ? *m_filter : m_search->box()).clear();
        m_timeline.setFocus();
    } else if (m_window.isLoading() && !m_view.selectedRange() && !m_view.selectedState()) {
        m_window.cancelLoading();
    } else if (ViewState& view = focusedView();
               view.selectedRange() && !view.overlay().empty() && view.overlayKind() == OverlayKind::CriticalPath) {
        view.setSelectedRange(std::nullopt);
    } else {
        view.clearSelection();
    }
}

void WindowActions::addPanelsMenu()
{
    QMenu& menu = *m_window.menuBar()->addMenu("&Panels");
    Workspace* workspace = &m_window.workspace();
    add(menu, {"timeline", "Timeline", keys("Ctrl+0")}, [this] { m_timeline.setFocus(Qt::ShortcutFocusReason); });
    for (Panel* panel : workspace->panels()) {
        QAction* entry = add(menu, {"panel", panel->title(), {workspace->shortcutOf(*panel)}},
                             [workspace, panel] { workspace->bringForward(*panel); });
        if (panel == &workspace->whyPanel() || panel == &workspace->comparePanel())
            continue;
        connect(&m_view, &ViewState::traceChanged, entry, [this, entry, panel] {
            const TracePtr& trace = m_view.trace();
            const bool isMissing = trace && !trace->loadedUntil && !panel->appliesTo(*trace);
            entry->setText(isMissing ? panel->title() + ": How to Record…" : panel->title());
        });
    }
    menu.addSeparator();
    const auto addGroup = [&](const Entry& entry, Qt::DockWidgetArea area) {
        QAction* toggle =
            add(menu, entry, [workspace, area] { workspace->showGroup(area, !workspace->isGroupShown(area)); });
        toggle->setCheckable(true);
        toggle->setChecked(workspace->isGroupShown(area));
        connect(workspace, &Workspace::groupsChanged, this, [=] { toggle->setChecked(workspace->isGroupShown(area)); });
    };
    addGroup({"bottomPanels", "&Bottom Panels", keys("Ctrl+J"), "panel-bottom"}, Qt::BottomDockWidgetArea);
    addGroup({"sidePanels", "&JVM Panels", keys("Ctrl+B"), "panel-right"}, Qt::RightDockWidgetArea);
    add(menu, {"movePanels", "&Title Bars for Moving Panels"}, [this, workspace] {
        workspace->setPanelsMovable(action("movePanels")->isChecked());
    })->setCheckable(true);
    add(menu, {"resetLayout", "&Reset the Layout"}, [workspace] { workspace->resetLayout(); });
}

void WindowActions::addHelpMenu()
{
    QMenu& menu = *m_window.menuBar()->addMenu("&Help");
    addAlways(menu, {"keys", "Mouse and &Keys", keys("?; F1"), "keys"},
              [this] { showKeys(*m_window.menuBar(), &m_window); });
    addAlways(menu, {"about", "&About Stallview"}, [this] {
        QMessageBox::about(&m_window, "About Stallview",
                           "<h3>Stallview " + QCoreApplication::applicationVersion() +
                               "</h3><p>Says what stalled in a kernel trace or a JVM, and who caused it.</p>"
                               "<p>Free software under the GNU GPL, version 3 or later.</p>");
    });
}

void WindowActions::addToolBar()
{
    QToolBar* bar = m_window.addToolBar("Toolbar");
    bar->setAccessibleName("Toolbar");
    bar->setMovable(false);
    bar->setIconSize({18, 18});
    const auto addButtons = [&](std::initializer_list<const char*> names) {
        for (const char* name : names) {
            QAction* each = action(name);
            each->setToolTip(each->toolTip().remove("…") + " (" + each->shortcut().toString(QKeySequence::NativeText) +
                             ')');
            bar->addAction(each);
        }
    };
    addButtons({"openFolder", "exportPicture"});
    for (const auto& [name, text] : {std::pair("openFolder", "Open"), std::pair("exportPicture", "Export")}) {
        action(name)->setIconText(text);
        qobject_cast<QToolButton*>(bar->widgetForAction(action(name)))
            ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    }
    addButtons({"copyPicture"});
    bar->addSeparator();
    addButtons({"back", "forward", "zoomIn", "zoomOut", "zoomToSelection", "zoomAll"});
    bar->addSeparator();
    addButtons({"why"});
    bar->addSeparator();
    addButtons({"pin", "addBookmark", "colorByThread"});
    bar->addSeparator();

    m_filter->setToolTip("Commas part several terms, and tree:PID takes in descendants (Ctrl+F)");
    m_filter->setFixedWidth(m_filter->fontMetrics().height() * 17);
    connect(m_filter, &QLineEdit::textChanged, &m_view, &ViewState::setFilter);
    connect(m_filter, &QLineEdit::returnPressed, &m_timeline, qOverload<>(&QWidget::setFocus));
    bar->addWidget(m_filter);
    addButtons({"hideInactive"});
    bar->addSeparator();
    bar->addWidget(m_search);
    addButtons({"previousHit", "nextHit"});

    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(gap);
    addButtons({"bottomPanels", "sidePanels", "keys"});
}

} // namespace stallview::ui
