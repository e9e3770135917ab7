#pragma once

#include "ui/html/html_page.h"
#include "ui/html/report.h"

namespace stallview::ui {

class Chart;

/// The page's text is as wide as a timeline's picture, or as two charts.
inline constexpr int reportPictureWidth = 1080;

/// Gives a fresh view the report's trace, bookmarks and times.
void prepareReportView(ViewState& view, const ReportRequest& request);
/// At half the page's width.
void addChartToReport(HtmlPage& page, const ReportRequest& request, const QString& title,
                      const std::function<void(Chart&)>& plot);

ReportedComparison gatherComparison(const analysis::ComparedSides& sides, const std::stop_token& stop);
void writeComparison(HtmlPage& page, const ReportContent& content);
/// A line for each finding, and the whole timeline.
void writeOverview(HtmlPage& page, const ReportContent& content);
void writeFindings(HtmlPage& page, const ReportContent& content);
void writePauses(HtmlPage& page, const ReportContent& content);
void writeGc(HtmlPage& page, const ReportContent& content);
void writeCompiler(HtmlPage& page, const ReportContent& content);

} // namespace stallview::ui
