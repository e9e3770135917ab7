#pragma once

#include "core/kernel/syscall_table.h"
#include "core/model/event_record.h"
#include "core/tracepoints/record.h"

namespace stallview::tracepoints {

/// Sets the event's fields, context and labels. A numbered system call has its name as a label, and its arguments
/// under their names where those are known.
void writeFields(const Record& record, kernel::Architecture architecture, FieldStyle style, EventRecord& event);

} // namespace stallview::tracepoints
