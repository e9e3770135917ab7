#include "ui/timeline/navigation.h"
#include "ui/widgets.h"
#include "ui/window/dialogs.h"
#include "ui/window/small_dialog.h"

#include <QLineEdit>

namespace stallview::ui {

void askForTime(ViewState& view, QWidget* parent)
{
    SmallDialog dialog("Go to Time", QDialogButtonBox::Ok | QDialogButtonBox::Cancel, parent);
    auto* field = new QLineEdit;
    field->setAccessibleName("Time");
    QLabel* answer = plainLabel({}, LabelRole::Muted);
    answer->setAlignment(Qt::AlignTop);
    answer->setMinimumHeight(2 * answer->fontMetrics().lineSpacing());
    dialog.lines().addWidget(
        plainLabel("1.5s or 22h from the start, 14:03:22.5, 2026-03-11 03:00, or epoch nanoseconds:"));
    dialog.lines().addWidget(field);
    dialog.lines().addWidget(answer);
    const TimeRange span = view.trace()->extent;
    std::optional<Time> time;
    const auto check = [&] {
        const Result<Time> read = parseTimeIn(view, field->text());
        time = read && *read >= span.begin && *read <= span.end ? std::optional(*read) : std::nullopt;
        dialog.setAcceptable(time.has_value());
        answer->setText(time ? view.timeText(*time)
                        : !read && isTimeText(field->text())
                            ? read.error().message
                            : "The trace runs from " + view.timeText(span.begin) + " to " + view.timeText(span.end));
    };
    QObject::connect(field, &QLineEdit::textChanged, &dialog, check);
    check();
    field->setFocus();
    if (dialog.exec() == QDialog::Accepted && time)
        view.jumpTo({TimeRange{*time, *time}});
}

} // namespace stallview::ui
