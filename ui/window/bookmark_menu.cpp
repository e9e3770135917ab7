#include "ui/window/bookmark_menu.h"

#include "core/model/text.h"
#include "ui/icons.h"
#include "ui/save_file.h"

#include <QFileDialog>
#include <QInputDialog>

namespace stallview::ui {

BookmarkMenu::BookmarkMenu(ViewState& view, QWidget* parent)
    : QMenu("&Bookmarks", parent), m_view(view),
      m_add(addAction(themedIcon("bookmark"), "&Add Bookmark…", Qt::Key_M, this, &BookmarkMenu::askForNote)),
      m_remove(addMenu("&Remove")), m_adopt(addMenu("Add from &Version 0.1"))
{
    m_export = addAction("&Export…", this, &BookmarkMenu::exportToFile);
    m_export->setObjectName("exportBookmarks");
    m_import = addAction("&Import…", this, &BookmarkMenu::importFromFile);
    m_import->setObjectName("importBookmarks");
    addSeparator();
    for (QAction* action : {m_add, m_export, m_import})
        action->setEnabled(false);
    connect(&view, &ViewState::traceChanged, this, [this](bool isSameRecording) {
        // A whole trace may have new JVMs, or their clocks set anew.
        if (!isSameRecording || !m_view.trace()->loadedUntil)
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
    m_add->setEnabled(m_view.trace() != nullptr);
    m_found = m_view.trace() ? load::readBookmarks(*m_view.trace()) : load::FoundBookmarks();
    m_view.setBookmarks(m_found.bookmarks);
    // A part that is still to be loaded would pass for another recording.
    m_import->setEnabled(m_view.trace() && !m_view.trace()->loadedUntil);
    m_export->setEnabled(m_import->isEnabled() && !m_found.bookmarks.empty());
}

void BookmarkMenu::list()
{
    m_entries = std::make_unique<QObject>();
    const auto addEntry = [this](QMenu& menu, const QString& text, const std::function<void()>& action) {
        auto* entry = new QAction(QString(text).replace('&', "&&"), m_entries.get());
        connect(entry, &QAction::triggered, this, action);
        menu.addAction(entry);
    };
    const auto textOf = [this](const load::Bookmark& bookmark) -> QString {
        const QString note = bookmark.note.isEmpty() ? "Bookmark" : printable(bookmark.note);
        return fontMetrics().elidedText(note, Qt::ElideRight, 400) + '\t' + m_view.timeText(bookmark.range.begin, 3);
    };
    const auto changing = [this](auto change, const load::Bookmark& bookmark) {
        return [this, change, bookmark] {
            if (m_view.trace())
                showOutcome(change(*m_view.trace(), bookmark));
        };
    };
    for (const load::Bookmark& bookmark : m_found.bookmarks) {
        addEntry(*this, textOf(bookmark), [this, bookmark] { m_view.jumpTo({bookmark.range}); });
        addEntry(*m_remove, textOf(bookmark), changing(load::removeBookmark, bookmark));
    }
    for (const load::Bookmark& bookmark : m_found.doubtful)
        addEntry(*m_adopt, textOf(bookmark), changing(load::addBookmark, bookmark));
    m_remove->setEnabled(!m_found.bookmarks.empty());
    m_adopt->menuAction()->setVisible(!m_found.doubtful.empty());
    if (!m_found.problems.isEmpty()) {
        addEntry(*this, "Some bookmarks cannot be read…",
                 [this] { reportFailure(parentWidget(), Error{m_found.problems.join('\n')}); });
    }
}

void BookmarkMenu::askForNote()
{
    const TimeRange visible = m_view.visibleRange();
    const Time point = m_view.timeCursor().value_or(visible.begin + visible.length() / 2);
    const TimeRange range = m_view.selectedRange().value_or(m_view.markedRange().value_or(TimeRange{point, point}));
    const QString where =
        (range.empty() ? "" : formatDuration(range.length()) + " from ") + m_view.timeText(range.begin);
    // The view may move on to another trace while the dialog is open.
    const TracePtr trace = m_view.trace();
    bool accepted = false;
    const QString note = QInputDialog::getText(parentWidget(), "Add Bookmark", "Note for " + where + ':',
                                               QLineEdit::Normal, {}, &accepted);
    if (accepted)
        showOutcome(load::addBookmark(*trace, {range, note}));
}

void BookmarkMenu::exportToFile()
{
    const TracePtr trace = m_view.trace();
    const QString path = askWhereToSave(parentWidget(), printable(trace->title) + "-bookmarks", {"json"});
    if (path.isEmpty())
        return;
    const Result<std::size_t> saved = load::exportBookmarks(*trace, path);
    if (saved)
        emit done("Saved " + counted(*saved, "bookmark") + " in " + printable(path));
    else
        reportFailure(parentWidget(), saved.error());
}

void BookmarkMenu::importFromFile()
{
    const TracePtr trace = m_view.trace();
    const QString path =
        QFileDialog::getOpenFileName(parentWidget(), "Import Bookmarks", {}, "Bookmarks (*.json);;All files (*)");
    if (path.isEmpty())
        return;
    const Result<load::ImportedBookmarks> imported = load::importBookmarks(*trace, path);
    if (!imported)
        return showOutcome(imported.error());
    // What was left out must not be missed.
    showOutcome(imported->foreign > 0 ? std::optional(Error{imported->sentence()}) : std::nullopt);
    emit done(imported->sentence());
}

void BookmarkMenu::showOutcome(const std::optional<Error>& error)
{
    read();
    reportFailure(parentWidget(), error);
}

} // namespace stallview::ui
