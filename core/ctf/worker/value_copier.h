#pragma once

#include "core/ctf/worker/field_writer.h"

namespace stallview::ctf {

/// Appends the values that trackers want of a decoded event to the side buffer.
void copyValues(const bt_event* event, const std::vector<TrackedRef>& fields, std::string& buffer);

} // namespace stallview::ctf
