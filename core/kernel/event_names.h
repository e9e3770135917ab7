#pragma once

#include "core/kernel/event.h"

#include <functional>
#include <vector>

namespace stallview::kernel {

/// The members of Event that a payload field can fill. Text may come twice.
enum class Slot : std::uint8_t {
    Cpu,
    Small,
    Code,
    Tid,
    Other,
    Extra,
    Text,
    /// Fills nothing. Where it differs from Tid the thread is in a pid namespace, and Extra is dropped.
    NamespaceTid,
};

struct WantedField {
    Slot slot = Slot::Text;
    /// The names that tracers give it, the preferred one first.
    std::vector<std::string_view> names;
};

/// Knows the names of every LTTng since 2.0, and of perf.
EventType classifyKernelEvent(const std::string& name);

/// The payload fields that fill an Event of this type.
std::vector<WantedField> wantedFields(const EventType& type);
/// Likewise for the fields of its context, given a way to ask which there are. They are stored after the payload's.
std::vector<WantedField> wantedContexts(const EventType& type, const std::function<bool(std::string_view)>& has);

/// Whether the call, known by its name or else by its number, may be the one that ends a signal handler.
bool maybeSigreturn(std::string_view name);
bool maybeSigreturn(int number);

} // namespace stallview::kernel
