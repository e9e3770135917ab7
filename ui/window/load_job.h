#pragma once

#include "core/load/loader.h"
#include "ui/panels/parts/latest_task.h"

namespace stallview::ui {

/// With those of the other request's options that are not about its recording.
load::LoadRequest requestFor(const QStringList& paths, const load::LoadRequest& other);

/// Loads within a LatestTask's job, and has the observer called on the UI thread. A busy window skips snapshots
/// instead of falling behind.
Result<TracePtr> loadInJob(const load::LoadRequest& request, const load::LoadObserver& observer,
                           const LatestTask::Context& context);

/// On Linux this is for the calling thread and what it starts, so the window stays ahead of the decoders.
void yieldToWindow();

} // namespace stallview::ui
