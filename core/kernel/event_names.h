#pragma once

#include "core/kernel/event.h"

#include <vector>

namespace stallview::kernel {

/// The members of Event that a payload field can fill. Text may come twice.
enum class Slot : std::uint8_t { Cpu, Small, Code, Tid, Other, Extra, Text };

struct WantedField {
    Slot slot = Slot::Text;
    /// The names that tracers give it, the preferred one first.
    std::vector<std::string_view> names;
};

/// Knows the names of every LTTng since 2.0, and of perf.
EventType classifyKernelEvent(const std::string& name);

/// The payload fields that fill an Event of this type.
std::vector<WantedField> wantedFields(const EventType& type);

} // namespace stallview::kernel
