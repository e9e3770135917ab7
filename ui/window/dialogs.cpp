#include "ui/window/dialogs.h"

#include "core/model/text.h"
#include "core/report/jvm_rows.h"
#include "ui/timeline/navigation.h"
#include "ui/widgets.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QMenuBar>
#include <QPushButton>

namespace stallview {
namespace {

/// A dialog of stacked lines, above its buttons.
class SmallDialog : public QDialog {
public:
    SmallDialog(const QString& title, QDialogButtonBox::StandardButtons offered, QWidget* parent)
        : QDialog(parent), m_buttons(new QDialogButtonBox(offered))
    {
        setWindowTitle(title);
        auto* layout = new QVBoxLayout(this);
        layout->setSizeConstraint(QLayout::SetFixedSize);
        layout->setContentsMargins(18, 16, 18, 14);
        layout->addStrut(fontMetrics().height() * 28);
        layout->addLayout(m_lines);
        layout->addSpacing(8);
        layout->addWidget(m_buttons);
        connect(m_buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

    QVBoxLayout& lines() const { return *m_lines; }
    void setAcceptable(bool acceptable) const { m_buttons->button(QDialogButtonBox::Ok)->setEnabled(acceptable); }

private:
    QVBoxLayout* m_lines = new QVBoxLayout;
    QDialogButtonBox* m_buttons;
};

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

void askForTime(ViewState& view, QWidget* parent)
{
    SmallDialog dialog("Go to Time", QDialogButtonBox::Ok | QDialogButtonBox::Cancel, parent);
    auto* field = new QLineEdit;
    field->setAccessibleName("Time");
    QLabel* answer = plainLabel({}, LabelRole::Muted);
    dialog.lines().addWidget(
        plainLabel("1.5s or 20ms from the start, a time of day such as 14:03:22.5, or epoch nanoseconds:"));
    dialog.lines().addWidget(field);
    dialog.lines().addWidget(answer);
    const TimeRange span = view.trace()->span;
    std::optional<Time> time;
    const auto check = [&] {
        time = parseTimeIn(view, field->text());
        const bool isInside = time && *time >= span.begin && *time <= span.end;
        dialog.setAcceptable(isInside);
        answer->setText(time && isInside
                            ? view.timeText(*time)
                            : "The trace runs from " + view.timeText(span.begin) + " to " + view.timeText(span.end));
    };
    QObject::connect(field, &QLineEdit::textChanged, &dialog, check);
    check();
    field->setFocus();
    if (dialog.exec() == QDialog::Accepted && time)
        view.jumpTo({TimeRange{*time, *time}});
}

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
         {{"Previous, next row", "Up, Down"}, {"Fold or unfold", "Enter"}, {"Select a state's range", "Enter"}}}};
    for (const QAction* entry : menus.actions()) {
        if (KeyList keys = keysOf(*entry->menu()); !keys.empty())
            lists.emplace_back(entry->text().remove('&'), std::move(keys));
    }
    constexpr int mostLines = 24;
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

bool askForJvmOffset(const Trace& trace, std::optional<Duration>& offset, QWidget* parent)
{
    SmallDialog dialog("JVM Clock", QDialogButtonBox::Ok | QDialogButtonBox::Cancel, parent);
    for (const auto& jvm : trace.jvms) {
        dialog.lines().addWidget(plainLabel(printable(jvm->name), LabelRole::Heading));
        dialog.lines().addWidget(plainLabel("Clock: " + clockText(jvm->clock),
                                            jvm->clock.isPlaced() ? LabelRole::Body : LabelRole::Warning));
        dialog.lines().addWidget(plainLabel(printable(jvm->clock.explanation), LabelRole::Muted));
        dialog.lines().addSpacing(10);
    }
    auto* overrides = new QCheckBox(trace.jvms.size() == 1 ? "Instead, &add this to the JVM's timestamps:"
                                                           : "Instead, &add this to the timestamps of every JVM:");
    auto* field = new QLineEdit(formatSeconds(offset.value_or(trace.jvms.front()->clock.offset)) + " s");
    field->setAccessibleName("Offset");
    field->setPlaceholderText("40us, -2.5s");
    overrides->setChecked(offset.has_value());
    dialog.lines().addWidget(overrides);
    dialog.lines().addWidget(field);
    const auto check = [&] {
        field->setEnabled(overrides->isChecked());
        dialog.setAcceptable(!overrides->isChecked() || parseDuration(field->text()));
    };
    QObject::connect(field, &QLineEdit::textChanged, &dialog, check);
    QObject::connect(overrides, &QCheckBox::toggled, &dialog, check);
    check();
    if (dialog.exec() != QDialog::Accepted)
        return false;
    const std::optional<Duration> chosen = overrides->isChecked() ? parseDuration(field->text()) : std::nullopt;
    return std::exchange(offset, chosen) != chosen;
}

} // namespace stallview
