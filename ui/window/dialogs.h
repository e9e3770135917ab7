#pragma once

#include "core/load/loader.h"
#include "ui/timeline/timeline_view.h"

#include <functional>
#include <stop_token>

class QMenuBar;

namespace stallview::ui {

/// Lets the user choose rows, size and format, and saves the picture. Returns its path, or nothing.
QString exportPicture(const ViewState& view, TimelineView& timeline);
/// The rows in sight, as wide as the timeline.
void copyPicture(const ViewState& view, const TimelineView& timeline);

/// Runs the job on another thread, and returns when it has ended. The error says that it was cancelled or ran out of
/// memory.
[[nodiscard]] std::optional<Error> runBehindDialog(const QString& title, const QString& doing, QWidget* parent,
                                                   const std::function<void(const std::stop_token&)>& job);

void askForTime(ViewState& view, QWidget* parent);

/// The paths of one recording, or none. The search begins in the folder.
QStringList askWhatToCompareWith(const QString& folder, QWidget* parent);

/// Lists what the mouse does, and every key in the menus.
void showKeys(const QMenuBar& menus, QWidget* parent);

/// Shows how each JVM was put on the trace's clock. Returns whether the user changed the offset; none means the fit.
bool askForJvmOffset(const Trace& trace, std::optional<Duration>& offset, QWidget* parent);

/// Shows how each host was put on the first one's clock. Returns whether the user changed the offsets, by host name.
bool askForHostOffsets(const Trace& trace, std::map<QString, Duration>& offsets, QWidget* parent);

/// Lets the user name pairs of events and fields to plot. Returns whether they changed.
bool askForPairsAndPlots(trackers::TrackerSettings& settings, QWidget* parent);

} // namespace stallview::ui
