#pragma once

#include "ui/view_state.h"

#include <QMenu>

namespace stallview::ui {

/// Adds, lists and removes the open trace's bookmarks, and keeps the view's in step with their file.
class BookmarkMenu : public QMenu {
public:
    BookmarkMenu(ViewState& view, QWidget* parent);

    QAction* addBookmarkAction() const { return m_add; }

private:
    void read();
    void list();
    void askForNote();
    void showOutcome(const std::optional<Error>& error);

    ViewState& m_view;
    QAction* m_add;
    QMenu* m_remove;
    QMenu* m_adopt;
    /// Owns the entries that list() makes.
    std::unique_ptr<QObject> m_entries;
    load::FoundBookmarks m_found;
};

} // namespace stallview::ui
