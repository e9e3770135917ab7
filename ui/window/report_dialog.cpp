#include "ui/window/report_dialog.h"

#include "core/model/text.h"
#include "ui/html/report.h"
#include "ui/save_file.h"
#include "ui/window/dialogs.h"

namespace stallview::ui {

QString askAndSaveReport(const ViewState& view, const std::optional<analysis::ComparedSides>& compared, QWidget* parent)
{
    // The view may move on to another trace while a dialog is open.
    const ReportRequest request{view.trace(), view.analysedRange(), view.bookmarks(), view.timeMode(), compared};
    const QString path = askWhereToSave(parent, printable(request.trace->title) + "-report", {"html"});
    if (path.isEmpty())
        return {};
    std::optional<Error> error = refusedReportPath(path, request);
    std::optional<ReportContent> content;
    if (!error) {
        error = runBehindDialog("Save Report",
                                isWholeRecording(request) ? "Making the report…"
                                                          : "Making the report on the selected range…",
                                parent, [&](const std::stop_token& stop) { content = gatherReport(request, stop); });
    }
    if (!error && content)
        error = saveReport(path, *content);
    if (error && !error->isCancelled())
        reportFailure(parent, error);
    return error ? QString() : path;
}

} // namespace stallview::ui
