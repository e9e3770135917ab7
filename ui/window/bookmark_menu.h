#pragma once

#include "ui/view_state.h"

#include <QMenu>

namespace stallview {

/// Adds, lists and removes the open trace's bookmarks, and keeps the view's in step with their file.
class BookmarkMenu : public QMenu {
public:
    BookmarkMenu(ViewState& view, QWidget* parent);

    QAction* addBookmarkAction() const { return m_add; }

private:
    void read();
    void list();
    void askForNote();
    void apply(const Result<Bookmarks>& changed);
    BookmarkFile file() const { return BookmarkFile(m_identity); }

    ViewState& m_view;
    QAction* m_add;
    QMenu* m_remove;
    /// Owns the entries that list() makes.
    std::unique_ptr<QObject> m_entries;
    QString m_identity;
    QString m_problem;
};

} // namespace stallview
