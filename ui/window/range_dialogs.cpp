#include "ui/window/range_dialogs.h"

#include "core/load/cut.h"
#include "core/model/text.h"
#include "ui/save_file.h"
#include "ui/widgets.h"
#include "ui/window/dialogs.h"
#include "ui/window/load_job.h"
#include "ui/window/small_dialog.h"

#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>

namespace stallview::ui {
namespace {

void showContentsOfCut(const load::SavedCut& cut, const QString& folder, QWidget* parent)
{
    constexpr qsizetype mostWarnings = 5;
    SmallDialog dialog("Range Saved", QDialogButtonBox::Ok, parent);
    dialog.lines().setSpacing(10);
    dialog.lines().addWidget(plainLabel("Saved " + printable(folder) + ", which contains:", LabelRole::Heading));
    for (const QString& line : cut.contents)
        dialog.lines().addWidget(plainLabel(printable(line)));
    for (const QString& warning : cut.warnings.mid(0, mostWarnings))
        dialog.lines().addWidget(plainLabel(printable(warning), LabelRole::Warning));
    if (const qsizetype more = cut.warnings.size() - mostWarnings; more > 0)
        dialog.lines().addWidget(plainLabel("And " + counted(more, "more warning") + '.', LabelRole::Muted));
    dialog.exec();
}

} // namespace

bool askForRangeToOpen(load::LoadRequest& request, QWidget* parent)
{
    SmallDialog dialog("Open a Range", QDialogButtonBox::Ok | QDialogButtonBox::Cancel, parent);
    const QString known = request.paths.join(", ");
    auto* path = new QLineEdit(known);
    auto* browse = new QPushButton("&Choose…");
    auto* from = new QLineEdit;
    auto* to = new QLineEdit;
    path->setAccessibleName("Trace");
    browse->setAutoDefault(false);
    from->setPlaceholderText("the start");
    to->setPlaceholderText("the end");
    auto* pathRow = new QHBoxLayout;
    pathRow->addWidget(path);
    pathRow->addWidget(browse);
    auto* form = new QFormLayout;
    form->addRow("Trace:", pathRow);
    form->addRow("&From:", from);
    form->addRow("&To:", to);
    dialog.lines().addWidget(plainLabel("For an LTTng trace that is too long to load whole."));
    dialog.lines().addLayout(form);
    dialog.lines().addWidget(
        plainLabel("90s or 2h from the start, a time of day such as 14:03:22.5, or an ISO time.", LabelRole::Muted));

    const auto check = [&] {
        const auto isFit = [](const QLineEdit* field) { return field->text().isEmpty() || isTimeText(field->text()); };
        dialog.setAcceptable(!path->text().isEmpty() && isFit(from) && isFit(to));
    };
    for (const QLineEdit* field : {path, from, to})
        QObject::connect(field, &QLineEdit::textChanged, &dialog, check);
    QObject::connect(browse, &QPushButton::clicked, &dialog, [&] {
        if (const QString folder = QFileDialog::getExistingDirectory(&dialog, "Trace Folder"); !folder.isEmpty())
            path->setText(folder);
    });
    check();
    (known.isEmpty() ? path : from)->setFocus();
    if (dialog.exec() != QDialog::Accepted)
        return false;
    if (path->text() != known)
        request = requestFor({path->text()}, request);
    const bool isWhole = from->text().isEmpty() && to->text().isEmpty();
    request.range = isWhole ? nullptr : load::rangeBetween(from->text(), to->text());
    return true;
}

void saveSelectedRange(const ViewState& view, load::LoadRequest request, QWidget* parent)
{
    // A load can replace the view's trace while the dialogs are open.
    const TracePtr trace = view.trace(); // NOLINT(performance-unnecessary-copy-initialization)
    request.range = [range = view.analysedRange()](const TimeContext&) { return Result<TimeRange>(range); };
    const QString folder = askForNewFolder(parent, "Save Range as Trace", trace->title + "-cut");
    if (folder.isEmpty())
        return;
    Result<load::SavedCut> cut = Error::cancelled();
    const std::optional<Error> error =
        runBehindDialog("Save Range as Trace", "Saving " + printable(folder), parent, [&](const std::stop_token& stop) {
            // Until a trace is loaded to its end, it has no JVMs.
            cut = load::saveCut(request, folder, stop, trace->loadedUntil ? nullptr : trace);
        });
    // A cut that was whole before Cancel counts as saved.
    if (cut)
        showContentsOfCut(*cut, folder, parent);
    else if (const Error failure = error.value_or(cut.error()); !failure.isCancelled())
        reportFailure(parent, failure);
}

} // namespace stallview::ui
