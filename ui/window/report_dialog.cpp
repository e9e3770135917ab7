#include "ui/window/report_dialog.h"

#include "core/model/text.h"
#include "ui/html/report.h"
#include "ui/panels/parts/latest_task.h"
#include "ui/save_file.h"

#include <QProgressDialog>

namespace stallview::ui {

QString askAndSaveReport(const ViewState& view, const std::optional<analysis::ComparedSides>& compared, QWidget* parent)
{
    // The view may move on to another trace while a dialog is open.
    const ReportRequest request{view.trace(), view.analysedRange(), view.bookmarks(), view.timeMode(), compared};
    const QString path = askWhereToSave(parent, printable(request.trace->title) + "-report", {"html"});
    if (path.isEmpty())
        return {};
    std::optional<Error> error = refusedReportPath(path, request);
    if (!error) {
        QProgressDialog progress(isWholeRecording(request) ? "Making the report…"
                                                           : "Making the report on the selected range…",
                                 "Cancel", 0, 0, parent);
        progress.setWindowTitle("Save Report");
        LatestTask task;
        QObject::connect(&task, &LatestTask::failed, &progress, [&](const Error& failure) {
            error = failure;
            progress.accept();
        });
        task.start([&](const LatestTask::Context& context) {
            return [&, content = gatherReport(request, context.stop())] {
                error = saveReport(path, content);
                progress.accept();
            };
        });
        if (progress.exec() != QDialog::Accepted)
            return {};
    }
    reportFailure(parent, error);
    return error ? QString() : path;
}

} // namespace stallview::ui
