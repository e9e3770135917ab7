#include "core/model/text.h"
#include "core/report/jvm_rows.h"
#include "ui/widgets.h"
#include "ui/window/dialogs.h"
#include "ui/window/small_dialog.h"

#include <QCheckBox>
#include <QLineEdit>

namespace stallview {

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
