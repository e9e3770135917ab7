#pragma once

#include "core/kernel/tracker.h"
#include "core/model/text_map.h"
#include "core/trackers/tracker_settings.h"

namespace stallview::kernel {

/// An event type's part in a pair.
struct PairRole {
    bool isBegin = false;
    /// The spans' name: "shop:request".
    std::string name;
    /// The payload field that matches an end to its begin. Empty for none.
    std::string id;
    /// The type at the other end. Null if it is another origin's.
    const EventType* other = nullptr;
};

/// Tells which of one origin's event types begin and end spans.
class PairRules {
public:
    explicit PairRules(const std::vector<EventType>& types);

    /// By the ends of the names: _begin and _end, _start and _end or _stop, _entry and _exit.
    std::optional<PairRole> roleByName(const EventType& type) const;
    PairRole roleIn(const EventPair& pair, const EventType& type, bool isBegin) const;

private:
    const EventType* find(std::string_view name) const;

    TextMap<const EventType*> m_types;
};

/// Null if the type has none of that name.
const EventField* payloadField(const EventType& type, std::string_view name);

} // namespace stallview::kernel
