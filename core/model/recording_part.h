#pragma once

#include "core/model/ids.h"
#include "core/model/time.h"

#include <QString>

#include <memory>
#include <vector>

namespace stallview {

/// A fact that another run is unlikely to share: a pause's length in nanoseconds, or the heap's size in bytes.
struct Landmark {
    Time time;
    std::int64_t value = 0;

    bool operator==(const Landmark&) const = default;
};

/// One of the things that were opened together: a tracer's trace, or one run in one JVM file. Bookmarks hold on to
/// these.
struct RecordingPart {
    enum class Kind : std::uint8_t { Ctf, Jfr, Log };

    Kind kind = Kind::Ctf;
    /// What its content calls it, such as the trace's UUID. It is stored, so it must never change.
    QString id;
    /// In time order, on its own clock. Where there are any, they tell it from others, and the id does not.
    std::shared_ptr<const std::vector<Landmark>> landmarks;
    /// What it covers, on its own clock and on the timeline. Whatever shifts its events must shift `placed` too.
    TimeRange recorded;
    TimeRange placed;
    /// For a tracer's trace.
    HostId host{};
};

} // namespace stallview
