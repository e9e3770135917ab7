#pragma once

#include "core/model/result.h"
#include "core/model/time.h"

#include <optional>

namespace stallview::record {

/// What a flight recorder saves a folder for.
struct Trigger {
    enum class Kind : std::uint8_t { Stop, AllocationStall, Event };

    Kind kind = Kind::Stop;
    /// The JFR event, for any kind but a stop.
    QString event;
    /// Without one, it is enough that it happens.
    std::optional<Duration> limit;

    /// From "stop>200ms", "allocation-stall>50ms", "com.shop.Request>1s" or "jdk.EvacuationFailed".
    static Result<Trigger> parse(const QString& text);

    bool isPassedBy(Duration length) const { return !limit || length > *limit; }
};

/// Something in a JVM that has passed a trigger's limit.
struct CaughtStall {
    Trigger trigger;
    /// By the time of day, to within JFR's second between flushes. Its length is exact.
    TimeRange range;

    /// "a stop of 212 ms"
    QString description() const;
};

} // namespace stallview::record
