#include "ui/window/bookmark_menu.h"

#include "core/model/text.h"
#include "ui/icons.h"
#include "ui/save_file.h"

#include <QInputDialog>

namespace stallview {

BookmarkMenu::BookmarkMenu(ViewState& view, QWidget* parent)
    : QMenu("&Bookmarks", parent), m_view(view),
      m_add(addAction(themedIcon("bookmark"), "&Add Bookmark…", Qt::Key_M, this, &BookmarkMenu::askForNote)),
      m_remove(addMenu("&Remove"))
{
    addSeparator();
    m_add->setEnabled(false);
    connect(&view, &ViewState::traceChanged, this, [this](bool isSameRecording) {
        const QString identity = m_view.trace() ? m_view.trace()->identity : QString();
        if (std::exchange(m_identity, identity) != identity || !isSameRecording)
            read();
    });
    // Another window may have changed them.
    connect(this, &QMenu::aboutToShow, this, [this] {
        read();
        list();
    });
}

void BookmarkMenu::read()
{
    m_add->setEnabled(!m_identity.isEmpty());
    const Result<Bookmarks> bookmarks = m_identity.isEmpty() ? Bookmarks() : file().read();
    m_problem = bookmarks ? QString() : bookmarks.error().message;
    m_view.setBookmarks(bookmarks ? *bookmarks : Bookmarks());
}

void BookmarkMenu::list()
{
    m_entries = std::make_unique<QObject>();
    const auto addEntry = [this](QMenu& menu, const QString& text, const std::function<void()>& action) {
        auto* entry = new QAction(QString(text).replace('&', "&&"), m_entries.get());
        connect(entry, &QAction::triggered, this, action);
        menu.addAction(entry);
    };
    for (const Bookmark& bookmark : m_view.bookmarks()) {
        const QString note = bookmark.note.isEmpty() ? "Bookmark" : printable(bookmark.note);
        const QString text = fontMetrics().elidedText(note, Qt::ElideRight, 400) + '\t' +
                             formatTime(bookmark.range.begin, m_view.origin(), m_view.timeMode(), 3);
        addEntry(*this, text, [this, bookmark] { m_view.jumpTo({bookmark.range}); });
        addEntry(*m_remove, text, [this, bookmark] { apply(file().remove(bookmark)); });
    }
    m_remove->setEnabled(!m_view.bookmarks().empty());
    if (!m_problem.isEmpty())
        addEntry(*this, "The bookmarks cannot be read…", [this] { reportFailure(parentWidget(), Error{m_problem}); });
}

void BookmarkMenu::askForNote()
{
    const TimeRange visible = m_view.visibleRange();
    const Time point = m_view.timeCursor().value_or(visible.begin + visible.length() / 2);
    const TimeRange range = m_view.selectedRange().value_or(m_view.markedRange().value_or(TimeRange{point, point}));
    const QString where =
        (range.empty() ? "" : formatDuration(range.length()) + " from ") + m_view.timeText(range.begin);
    bool accepted = false;
    const QString note = QInputDialog::getText(parentWidget(), "Add Bookmark", "Note for " + where + ':',
                                               QLineEdit::Normal, {}, &accepted);
    if (accepted)
        apply(file().add({range, note}));
}

void BookmarkMenu::apply(const Result<Bookmarks>& changed)
{
    if (changed)
        m_view.setBookmarks(*changed);
    else
        reportFailure(parentWidget(), changed.error());
}

} // namespace stallview
