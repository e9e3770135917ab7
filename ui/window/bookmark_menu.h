#pragma once

#include "ui/view_state.h"

#include <QMenu>

namespace stallview::ui {

/// Adds, lists, removes and exchanges the open trace's bookmarks, and keeps the view's in step with their file.
class BookmarkMenu : public QMenu {
    Q_OBJECT

public:
    BookmarkMenu(ViewState& view, QWidget* parent);

    QAction* addBookmarkAction() const { return m_add; }

signals:
    /// For the status bar.
    void done(const QString& notice);

private:
    void read();
    void list();
    void askForNote();
    void exportToFile();
    void importFromFile();
    void showOutcome(const std::optional<Error>& error);

    ViewState& m_view;
    QAction* m_add;
    QMenu* m_remove;
    QMenu* m_adopt;
    QAction* m_export = nullptr;
    QAction* m_import = nullptr;
    /// Owns the entries that list() makes.
    std::unique_ptr<QObject> m_entries;
    load::FoundBookmarks m_found;
};

} // namespace stallview::ui
