#include "ui/widgets.h"
#include "ui/window/dialogs.h"
#include "ui/window/small_dialog.h"

#include <QCompleter>
#include <QFileDialog>
#include <QFileSystemModel>
#include <QLineEdit>

namespace stallview::ui {

QStringList askWhatToCompareWith(const QString& folder, QWidget* parent)
{
    SmallDialog dialog("Compare With", QDialogButtonBox::Ok | QDialogButtonBox::Cancel, parent);
    auto* field = new QLineEdit(folder + (folder.endsWith('/') ? "" : "/"));
    field->setAccessibleName("Path");
    auto* files = new QFileSystemModel(field);
    files->setRootPath(folder);
    field->setCompleter(new QCompleter(files, field));
    dialog.setAcceptable(false);
    QObject::connect(field, &QLineEdit::textChanged, &dialog,
                     [&](const QString& path) { dialog.setAcceptable(!path.isEmpty() && QDir(folder).exists(path)); });

    QStringList chosen;
    auto* line = new QHBoxLayout;
    line->addWidget(field, 1);
    const auto addChooser = [&](const QString& text, const auto& choose) {
        auto* button = new QPushButton(text);
        button->setAutoDefault(false);
        line->addWidget(button);
        QObject::connect(button, &QPushButton::clicked, &dialog, [&, choose] {
            chosen = choose();
            chosen.removeAll(QString());
            if (!chosen.isEmpty())
                dialog.accept();
        });
    };
    addChooser("&Folder…",
               [&] { return QStringList(QFileDialog::getExistingDirectory(&dialog, "Compare With", folder)); });
    addChooser("F&iles…", [&] { return QFileDialog::getOpenFileNames(&dialog, "Compare With", folder); });
    dialog.lines().addStrut(dialog.fontMetrics().height() * 36);
    dialog.lines().addWidget(plainLabel("Another trace folder, JFR recording, GC log or archive:"));
    dialog.lines().addLayout(line);
    dialog.lines().addWidget(plainLabel("The older recording is Before. You can swap them.", LabelRole::Muted));
    field->setFocus(Qt::OtherFocusReason);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    return chosen.isEmpty() ? QStringList(QDir(folder).filePath(field->text())) : chosen;
}

} // namespace stallview::ui
