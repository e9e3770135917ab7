#pragma once

#include "core/model/time.h"

#include <QString>

#include <cstdint>
#include <optional>

namespace stallview {

/// Damage that was worked around, or something that the recording lacks.
struct Diagnostic {
    enum class Kind : std::uint8_t {
        Lost,         ///< the tracer dropped data
        Skipped,      ///< data could not be read
        Inconsistent, ///< events contradict each other
        NotRecorded,  ///< advice about the recording; the only kind that is not a warning
    };

    Kind kind = Kind::Skipped;
    /// One plain sentence that says where and how much.
    QString message;
    /// The command or flag that avoids it next time, if any.
    QString remedy;
    std::optional<TimeRange> range;
    /// Where it happened again after that.
    std::vector<TimeRange> recurrences;

    bool isWarning() const { return kind != Kind::NotRecorded; }

    /// The parts of `range` and the recurrences that lie in a stretch of time.
    std::vector<TimeRange> placesIn(TimeRange stretch) const
    {
        std::vector<TimeRange> places;
        if (range && range->overlaps(stretch))
            places.push_back(range->clippedTo(stretch));
        for (const TimeRange again : recurrences) {
            if (again.overlaps(stretch))
                places.push_back(again.clippedTo(stretch));
        }
        return places;
    }

    bool operator==(const Diagnostic&) const = default;
};

} // namespace stallview
