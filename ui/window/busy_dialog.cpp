#include "ui/panels/parts/latest_task.h"
#include "ui/widgets.h"
#include "ui/window/dialogs.h"
#include "ui/window/small_dialog.h"

#include <QProgressBar>

namespace stallview::ui {

std::optional<Error> runBehindDialog(const QString& title, const QString& doing, QWidget* parent,
                                     const std::function<void(const std::stop_token&)>& job)
{
    SmallDialog dialog(title, QDialogButtonBox::Cancel, parent);
    auto* bar = new QProgressBar;
    bar->setRange(0, 0);
    dialog.lines().addWidget(plainLabel(doing));
    dialog.lines().addWidget(bar);

    std::optional<Error> error = Error::cancelled();
    const auto end = [&](const std::optional<Error>& outcome) {
        error = outcome;
        dialog.accept();
    };
    LatestTask task;
    QObject::connect(&task, &LatestTask::failed, &dialog, end);
    task.start([&](const LatestTask::Context& context) {
        job(context.stop());
        return [&] { end(std::nullopt); };
    });
    dialog.exec();
    task.stopAndWait();
    return error;
}

} // namespace stallview::ui
