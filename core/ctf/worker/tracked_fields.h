#pragma once

#include "core/ctf/metadata/metadata.h"
#include "core/kernel/event.h"

namespace stallview::ctf {

/// By position in Metadata::events: kernel::EventType::trackedFields.
using TrackedFields = std::vector<std::vector<std::uint32_t>>;

/// A number, text or array of integers, however deep in an event.
struct FieldPlace {
    enum class Scope : std::uint8_t { Payload, StreamContext, EventContext };
    struct Step {
        std::uint32_t index = 0;
        /// Whether it leads into a variant, and not a structure.
        bool isOption = false;
    };

    kernel::EventField field;
    Scope scope = Scope::Payload;
    std::vector<Step> path;
};

/// In the order of kernel::EventType::fields. Of each scope, the first 256.
std::vector<FieldPlace> fieldPlaces(const Metadata& metadata, const EventClass& event);

} // namespace stallview::ctf
