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
    dialog.lines().addWidget(
        plainLabel("1.5s or 20ms from the start, a time of day such as 14:03:22.5, or epoch nanoseconds:"));
    dialog.lines().addWidget(field);
    dialog.lines().addWidget(answer);
    const TimeRange span = view.trace()->extent;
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

} // namespace stallview::ui
