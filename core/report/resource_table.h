#pragma once

#include "core/analysis/thread_choice.h"
#include "core/model/recordable.h"
#include "core/report/table.h"

#include <stop_token>

namespace stallview::report {

/// Something that a table would show and that was not recorded.
struct NotRecorded {
    /// "Disk requests were not recorded".
    QString what;
    Recordable events;

    QString command(const Trace& trace) const { return howToRecord(trace.tracer, {events}); }
};

/// One view of the Resources panel, which a command can print too.
struct ResourceTable {
    /// "Disks".
    const char* title;
    /// What its figures count.
    const char* meaning;
    Table (*make)(const Trace&, TimeRange, const analysis::ThreadChoice&, const std::stop_token&);
    /// Whether the recording has anything for it, in any range. It must be quick.
    bool (*appliesTo)(const Trace&);
    /// Optional. The most important first.
    std::vector<NotRecorded> (*notRecorded)(const Trace&) = nullptr;
};

} // namespace stallview::report
