#include "ui/widgets.h"
#include "ui/window/dialogs.h"
#include "ui/window/small_dialog.h"

#include <QFormLayout>
#include <QMenu>
#include <QMenuBar>

namespace stallview::ui {
namespace {

using KeyList = std::vector<std::pair<QString, QString>>;

KeyList keysOf(const QMenu& menu)
{
    KeyList keys;
    for (const QAction* action : menu.actions()) {
        QStringList names;
        for (const QKeySequence& key : action->shortcuts().mid(0, 2))
            names << key.toString(QKeySequence::NativeText);
        if (!names.isEmpty())
            keys.emplace_back(action->text().remove('&').remove("…"), names.join("  or  "));
    }
    return keys;
}

void addKeyList(QFormLayout& form, const QString& title, const KeyList& keys)
{
    QLabel* heading = plainLabel(title, LabelRole::Heading);
    heading->setContentsMargins(0, form.rowCount() == 0 ? 0 : 12, 0, 2);
    form.addRow(heading);
    for (const auto& [what, key] : keys) {
        QLabel* how = plainLabel(key, LabelRole::Muted);
        how->setWordWrap(false);
        form.addRow(what, how);
    }
}

} // namespace

void showKeys(const QMenuBar& menus, QWidget* parent)
{
    SmallDialog dialog("Mouse and Keys", QDialogButtonBox::Close, parent);
    std::vector<std::pair<QString, KeyList>> lists{
        {"Mouse",
         {{"Zoom", "Ctrl+wheel, pinch"},
          {"Zoom to a range", "Right-drag"},
          {"Zoom to a state", "Double-click"},
          {"Pan", "Middle-drag, Ctrl+drag"},
          {"Pan in time", "Shift+wheel, swipe"},
          {"Scroll rows", "Wheel"},
          {"Inspect", "Hover, click"},
          {"Select a range", "Left-drag"}}},
        {"Rows",
         {{"Previous, next row", "Up, Down"}, {"Fold or unfold", "Enter"}, {"Select a state's range", "Enter"}}},
        {"In a Panel",
         {{"Next, previous tab", "Ctrl+Tab, Ctrl+Shift+Tab"},
          {"Go to a row's place", "Enter"},
          {"Step through a finding", "Comma, period"},
          {"Sort by another column", ">, <"},
          {"Reverse the order", "R"},
          {"Copy, save as CSV", "Ctrl+C, Ctrl+S"},
          {"Step through the heap", "Left, Right"}}},
        {"In a Flame Graph",
         {{"Choose a frame", "Arrows"},
          {"Zoom in, out", "Enter, Backspace"},
          {"Search, next match", "Ctrl+Shift+F, N"},
          {"Callers, callees", "<, >"}}}};
    for (const QAction* entry : menus.actions()) {
        if (KeyList keys = keysOf(*entry->menu()); !keys.empty())
            lists.emplace_back(entry->text().remove('&'), std::move(keys));
    }
    constexpr int mostLines = 28;
    auto* columns = new QHBoxLayout;
    columns->setSpacing(36);
    QFormLayout* form = nullptr;
    for (const auto& [title, keys] : lists) {
        if (!form || form->rowCount() + std::ssize(keys) >= mostLines) {
            form = new QFormLayout;
            form->setHorizontalSpacing(18);
            form->setVerticalSpacing(4);
            columns->addLayout(form);
        }
        addKeyList(*form, title, keys);
    }
    dialog.lines().addLayout(columns);
    dialog.exec();
}

} // namespace stallview::ui
