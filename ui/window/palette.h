#pragma once

#include "ui/panels/parts/latest_task.h"

#include <QDialog>

#include <functional>
#include <vector>

class QLabel;
class QLineEdit;
class QMenu;
class QTreeWidget;

namespace stallview::ui {

class MainWindow;

/// Finds any action, panel, thread or finding by name.
class Palette final : public QDialog {
public:
    explicit Palette(MainWindow& window);

private:
    struct Choice {
        QString name;
        /// What it is, and its key.
        QString aside;
        std::function<void()> act;
    };

    void addActions(const QMenu& menu, const QString& path);
    void addViewsOfPanels();
    void lookForFindings();
    void list();
    void choose(int row);

    MainWindow& m_window;
    QLineEdit* m_text;
    QLabel* m_none;
    QTreeWidget* m_list;
    /// The findings, actions and panels' views. Threads can be many, so they are only looked at when there is a text.
    std::vector<Choice> m_choices;
    std::vector<Choice> m_listed;
    LatestTask m_finding;
};

} // namespace stallview::ui
