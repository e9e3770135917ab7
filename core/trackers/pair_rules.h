#pragma once

#include "core/kernel/tracker.h"
#include "core/model/text_map.h"
#include "core/trackers/tracker_settings.h"

namespace stallview::trackers {

/// An event type's part in a pair.
struct PairRole {
    bool isBegin = false;
    /// The spans' name: "shop:request".
    std::string name;
    /// The payload field that matches an end to its begin. Empty for none.
    std::string id;
    /// The type at the other end. Null if it is another origin's.
    const kernel::EventType* other = nullptr;
};

/// Tells which of one origin's event types begin and end spans.
class PairRules {
public:
    explicit PairRules(const std::vector<kernel::EventType>& types);

    /// By the ends of the names: _begin and _end, _start and _end or _stop, _entry and _exit.
    std::optional<PairRole> roleByName(const kernel::EventType& type) const;
    PairRole roleIn(const EventPair& pair, const kernel::EventType& type, bool isBegin) const;

private:
    const kernel::EventType* find(std::string_view name) const;

    TextMap<const kernel::EventType*> m_types;
};

/// Null if the type has none of that name.
const kernel::EventField* payloadField(const kernel::EventType& type, std::string_view name);

} // namespace stallview::trackers
