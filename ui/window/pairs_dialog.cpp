#include "ui/widgets.h"
#include "ui/window/dialogs.h"
#include "ui/window/small_dialog.h"

#include <QPlainTextEdit>

namespace stallview::ui {
namespace {

/// A box with an entry on each line. The entries are EventPair or PlottedField.
template <class Entry>
QPlainTextEdit* addEntryBox(SmallDialog& dialog, const QString& title, const QString& help, const QString& example,
                            const std::vector<Entry>& entries)
{
    QStringList lines;
    for (const Entry& entry : entries)
        lines << entry.text();
    auto* box = new QPlainTextEdit(lines.join('\n'));
    box->setAccessibleName(title);
    box->setPlaceholderText(example);
    box->setTabChangesFocus(true);
    box->setFixedHeight(box->fontMetrics().lineSpacing() * 5);
    dialog.lines().addWidget(plainLabel(title, LabelRole::Heading));
    dialog.lines().addWidget(plainLabel(help, LabelRole::Muted));
    dialog.lines().addWidget(box);
    dialog.lines().addSpacing(10);
    return box;
}

/// False if a line is no entry.
template <class Entry>
bool readEntries(const QPlainTextEdit& box, std::vector<Entry>& entries)
{
    entries.clear();
    for (const QString& line : box.toPlainText().split('\n')) {
        if (const std::optional<Entry> entry = Entry::parse(line))
            entries.push_back(*entry);
        else if (!line.trimmed().isEmpty())
            return false;
    }
    return true;
}

} // namespace

bool askForPairsAndPlots(trackers::TrackerSettings& settings, QWidget* parent)
{
    SmallDialog dialog("Pairs and Plots", QDialogButtonBox::Ok | QDialogButtonBox::Cancel, parent);
    QPlainTextEdit* pairs = addEntryBox(
        dialog, "Pairs of events to show as spans",
        "One a line: the event that begins, the one that ends and, if they cross threads, the field that matches them.",
        "app:enqueue,app:done,job", settings.pairs);
    const QPlainTextEdit* plots = addEntryBox(dialog, "Fields to plot", "One a line: the event and its numeric field.",
                                              "app:enqueue,depth", settings.plots);
    QLabel* problem = plainLabel({}, LabelRole::Warning);
    dialog.lines().addWidget(problem);

    trackers::TrackerSettings chosen = settings;
    const auto check = [&] {
        const bool arePairsSound = readEntries(*pairs, chosen.pairs);
        const bool arePlotsSound = readEntries(*plots, chosen.plots);
        problem->setText(!arePairsSound   ? "A pair is BEGIN,END or BEGIN,END,ID."
                         : !arePlotsSound ? "A plot is EVENT,FIELD."
                                          : "");
        dialog.setAcceptable(arePairsSound && arePlotsSound);
    };
    QObject::connect(pairs, &QPlainTextEdit::textChanged, &dialog, check);
    QObject::connect(plots, &QPlainTextEdit::textChanged, &dialog, check);
    pairs->setFocus();
    return dialog.exec() == QDialog::Accepted && std::exchange(settings, chosen) != chosen;
}

} // namespace stallview::ui
