#pragma once

#include "core/kernel/event_views.h"

#include <functional>
#include <utility>
#include <vector>

namespace stallview::kernel {

/// Where in an Event a field's value goes.
struct Slot {
    enum class Kind : std::uint8_t {
        Text,
        Cpu,
        Int16,
        Int32,
        /// Fills nothing. If it is not a Switch's prevTid, then prevPid is that of a pid namespace, and is dropped.
        PrevNamespaceTid,
    };

    Kind kind = Kind::Text;
    /// For the integers: the byte in Event::body, and what to add to the tracer's value.
    std::uint8_t offset = 0;
    std::int8_t bias = 0;

    /// For any but a text.
    void store(Event& event, std::int64_t value) const
    {
        const auto narrow =
            static_cast<std::int16_t>(std::in_range<std::int16_t>(value) ? value + bias : Event::absent);
        // Folds a 64-bit address, and leaves a tid as it is.
        const auto wide =
            static_cast<std::int32_t>(std::in_range<std::int32_t>(value) ? value : value ^ (value >> 32) * 31);
        char* const place = reinterpret_cast<char*>(event.body.data()) + offset;
        if (kind == Kind::Int32) {
            std::memcpy(place, &wide, sizeof wide);
        } else if (kind == Kind::Int16) {
            std::memcpy(place, &narrow, sizeof narrow);
        } else if (kind == Kind::Cpu) {
            event.cpu = narrow;
        } else if (auto view = event.as<Switch>(); value != view.prevTid) {
            view.prevPid = Event::absent;
            event.set(view);
        }
    }

    bool operator==(const Slot&) const = default;
};

/// The slot of a view's member.
template <class View, class Member>
Slot slotOf(Member View::*member, std::int8_t bias = 0)
{
    const View view{};
    const auto offset = reinterpret_cast<const char*>(&(view.*member)) - reinterpret_cast<const char*>(&view);
    return {sizeof(Member) == 2 ? Slot::Kind::Int16 : Slot::Kind::Int32, static_cast<std::uint8_t>(offset), bias};
}

struct WantedField {
    Slot slot;
    /// The names that tracers give it, the preferred one first.
    std::vector<std::string_view> names;
};

/// Knows the names of every LTTng since 2.0, and of perf.
EventType classifyKernelEvent(const std::string& name, Tracepoints tracepoints);

/// The payload fields that fill an Event of this type.
std::vector<WantedField> wantedFields(const EventType& type);
/// Likewise for the fields of its context, given a way to ask which there are. They are stored after the payload's.
std::vector<WantedField> wantedContexts(const EventType& type, const std::function<bool(std::string_view)>& has);

/// Whether the call, known by its name or else by its number, may be the one that ends a signal handler.
bool maybeSigreturn(std::string_view name);
bool maybeSigreturn(int number);

} // namespace stallview::kernel
