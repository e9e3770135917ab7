#pragma once

#include "core/tracepoints/record.h"

struct tep_event;

namespace stallview::tracepoints {

/// From libtraceevent's parse of a tracepoint's `format` file. Its name is without the system, and it has no id yet.
Format formatOf(const tep_event& event);

/// Where each record has the tid of its thread.
FormatField commonPidField();

} // namespace stallview::tracepoints
