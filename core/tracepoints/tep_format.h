#pragma once

#include "core/tracepoints/record.h"

struct tep_event;

namespace stallview::tracepoints {

/// From libtraceevent's parse of a tracepoint's `format` file. Its name is without the system, and it has no id yet.
Format formatOf(const tep_event& event);

/// From the text of a `format` file, with the kernel's id. Nothing if it is damaged. Any thread may call it.
std::optional<Format> parseFormat(std::string_view text, const std::string& system, bool isBigEndian);

/// Where each record has the tid of its thread.
FormatField commonPidField();

} // namespace stallview::tracepoints
