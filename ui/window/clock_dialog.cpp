#include "core/model/text.h"
#include "core/report/clock_tables.h"
#include "core/report/jvm_rows.h"
#include "ui/widgets.h"
#include "ui/window/dialogs.h"
#include "ui/window/small_dialog.h"

#include <QCheckBox>
#include <QLineEdit>

namespace stallview::ui {
namespace {

/// A check box, and under it the offset that it puts in place of a fit.
class OffsetField {
public:
    OffsetField(SmallDialog& dialog, const QString& label, bool isManual, Duration offset,
                const std::function<void()>& changed)
        : m_overrides(new QCheckBox(label)), m_text(new QLineEdit(formatSeconds(offset) + " s"))
    {
        m_text->setAccessibleName("Offset");
        m_text->setPlaceholderText("40us, -2.5s");
        m_text->setEnabled(isManual);
        m_overrides->setChecked(isManual);
        dialog.lines().addWidget(m_overrides);
        dialog.lines().addWidget(m_text);
        QObject::connect(m_overrides, &QCheckBox::toggled, m_text, &QWidget::setEnabled);
        QObject::connect(m_overrides, &QCheckBox::toggled, &dialog, changed);
        QObject::connect(m_text, &QLineEdit::textChanged, &dialog, changed);
    }

    bool isValid() const { return !m_overrides->isChecked() || chosen(); }
    std::optional<Duration> chosen() const
    {
        return m_overrides->isChecked() ? parseDuration(m_text->text()) : std::nullopt;
    }

private:
    QCheckBox* m_overrides;
    QLineEdit* m_text;
};

void addClock(SmallDialog& dialog, const QString& name, const QString& text, bool warns, const QString& explanation)
{
    dialog.lines().addWidget(plainLabel(printable(name), LabelRole::Heading));
    dialog.lines().addWidget(plainLabel("Clock: " + text, warns ? LabelRole::Warning : LabelRole::Body));
    dialog.lines().addWidget(plainLabel(printable(explanation), LabelRole::Muted));
}

} // namespace

bool askForJvmOffset(const Trace& trace, std::optional<Duration>& offset, QWidget* parent)
{
    SmallDialog dialog("JVM Clock", QDialogButtonBox::Ok | QDialogButtonBox::Cancel, parent);
    for (const auto& jvm : trace.jvms) {
        addClock(dialog, jvm->name, report::clockText(jvm->clock), !jvm->clock.isPlaced(), jvm->clock.explanation);
        dialog.lines().addSpacing(10);
    }
    const OffsetField field(dialog,
                            trace.jvms.size() == 1 ? "Instead, &add this to the JVM's timestamps:"
                                                   : "Instead, &add this to the timestamps of every JVM:",
                            offset.has_value(), offset.value_or(trace.jvms.front()->clock.offset),
                            [&] { dialog.setAcceptable(field.isValid()); });
    if (dialog.exec() != QDialog::Accepted)
        return false;
    const std::optional<Duration> chosen = field.chosen();
    return std::exchange(offset, chosen) != chosen;
}

bool askForHostOffsets(const Trace& trace, std::map<QString, Duration>& offsets, QWidget* parent)
{
    SmallDialog dialog("Host Clocks", QDialogButtonBox::Ok | QDialogButtonBox::Cancel, parent);
    std::map<QString, OffsetField> fields;
    const auto check = [&] {
        dialog.setAcceptable(std::ranges::all_of(fields, [](const auto& entry) { return entry.second.isValid(); }));
    };
    for (qsizetype i = 0; i < trace.hosts.size(); ++i) {
        const auto host = static_cast<HostId>(i);
        const QString& name = trace.hosts[i];
        addClock(dialog, name, report::hostClockText(trace, host), report::isClockInDoubt(trace, host),
                 report::hostClockExplanation(trace, host));
        if (i > 0)
            fields.try_emplace(name, dialog, "Instead, add this to its timestamps:", offsets.contains(name),
                               trace.network.clockOf(host).correction.offset, check);
        dialog.lines().addSpacing(10);
    }
    if (dialog.exec() != QDialog::Accepted)
        return false;
    std::map<QString, Duration> chosen;
    for (const auto& [name, field] : fields) {
        if (const std::optional<Duration> offset = field.chosen())
            chosen[name] = *offset;
    }
    return std::exchange(offsets, chosen) != chosen;
}

} // namespace stallview::ui
