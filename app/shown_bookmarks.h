#pragma once

#include "app/command.h"
#include "core/load/bookmarks.h"

namespace stallview::app {

/// The recording's bookmarks. The user is warned of any that cannot be read.
inline load::Bookmarks bookmarksWithWarnings(const Trace& trace)
{
    const load::FoundBookmarks found = load::readBookmarks(trace);
    for (const QString& problem : found.problems)
        tellUser("warning: " + problem);
    return found.bookmarks;
}

} // namespace stallview::app
