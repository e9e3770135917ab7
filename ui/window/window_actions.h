#pragma once

#include <QKeySequence>
#include <QObject>

#include <functional>
#include <vector>

class QAction;
class QLineEdit;
class QMenu;

namespace stallview::ui {

class MainWindow;
class SearchBar;
class TimelineStack;
class TimelineView;
class ViewState;

/// The menus, the toolbar and their keys. Each action has an object name, and is enabled only while it can act.
class WindowActions : public QObject {
    Q_OBJECT

public:
    explicit WindowActions(MainWindow& window);

private:
    using Condition = std::function<bool()>;

    struct Entry {
        const char* name = nullptr;
        QString text;
        QList<QKeySequence> keys;
        const char* icon = nullptr;
    };

    void addFileMenu();
    void addViewMenu();
    void addGoMenu();
    void addCompareMenu();
    void addPanelsMenu();
    void addHelpMenu();
    void addToolBar();
    void listRecent(QMenu& menu);
    void escape();
    void askWhy();
    void updateActions();
    /// In a comparison, the keys act on the side that has the focus.
    ViewState& focusedView() const;
    TimelineView& focusedTimeline() const;

    /// The action works at any time.
    QAction* addAlways(QMenu& menu, const Entry& entry, const std::function<void()>& act);
    /// The action needs an open trace, and the condition if there is one.
    QAction* add(QMenu& menu, const Entry& entry, const std::function<void()>& act, const Condition& condition = {});
    /// A submenu of options, of which the chosen one is remembered under the key.
    void addChoice(QMenu& menu, const QString& title, const QString& key, const QStringList& options,
                   const std::function<void(int)>& choose, int byDefault = 0);
    QAction* action(const char* name) const;

    MainWindow& m_window;
    ViewState& m_view;
    TimelineStack& m_timelines;
    TimelineView& m_timeline;
    QLineEdit* m_filter;
    SearchBar* m_search;
    QAction* m_hideInactive = nullptr;
    std::vector<std::pair<QAction*, Condition>> m_conditions;
};

} // namespace stallview::ui
