#pragma once

#include "core/ctf/metadata/metadata.h"
#include "core/ctf/worker/event_request.h"
#include "core/ctf/worker/tracked_fields.h"
#include "core/kernel/event_names.h"

namespace stallview::ctf {

/// Where a wanted value lies among the members of an event's payload.
struct FieldRef {
    enum class Form : std::uint8_t { Missing, Signed, Unsigned, LastOfSequence, String, TwoWords, Any };

    kernel::Slot slot;
    Form form = Form::Missing;
    std::uint32_t member = 0;
    /// For an integer that shares its member, an unsigned one, with its neighbours: its lowest bit there, and its size.
    std::uint8_t shift = 0;
    std::uint8_t bits = 0;
};

/// Where a value lies that a tracker wants.
struct TrackedRef {
    FieldPlace place;
    /// The first step of its path, in the scope as it is decoded.
    FieldRef outermost;
};

/// How to turn the events of one trace into kernel::Event.
struct EventLayouts {
    /// The metadata to decode by, which describes the same bytes as the trace's own.
    Metadata metadata;
    /// By position in Metadata::events.
    std::vector<std::vector<FieldRef>> fields;
    /// Likewise, but among the members of the stream's event context.
    std::vector<std::vector<FieldRef>> contexts;
    /// Likewise, for the side buffer.
    std::vector<std::vector<TrackedRef>> tracked;
    /// Under a request, likewise: whether its filter wants the name and, if it needs the fields too, where each
    /// member of the declared payload lies.
    std::vector<bool> isWanted;
    std::vector<std::vector<FieldRef>> members;
};

enum class Payloads : std::uint8_t {
    AsDeclared,
    /// The library's cost goes with the number of fields, and it reads text a character at a time. So 16-byte
    /// names become two integers, and each run of small and unwanted fields as few integers as cover it.
    Condensed,
};

/// By position in Metadata::events.
std::vector<kernel::EventType> eventTypes(const Metadata& metadata);
EventLayouts layOutEvents(const Metadata& metadata, Payloads payloads, const EventRequest* request = nullptr,
                          const TrackedFields& tracked = {});

} // namespace stallview::ctf
