#pragma once

#include "core/model/result.h"
#include "core/model/time.h"

// Points in time as people read and write them.

namespace stallview {

struct Trace;

/// Local is this computer's.
enum class TimeZone : std::uint8_t { Local, Utc };

/// What a recording's timestamps say about the time of day.
enum class DayClock : std::uint8_t {
    Known,
    Zoneless, ///< some zone's time of day, stored as if it were UTC
    None,     ///< they count from a boot or a JVM's start
};

/// No machine has been up for so long, and no recording is so old.
constexpr bool isTimeOfDay(Time time)
{
    return time >= Time(std::chrono::years(20));
}

DayClock dayClockOf(const Trace& trace);

/// From this length on, the time of day says more than the time from the start.
constexpr Duration longRecording = 1h;

/// How far the zone's clocks are ahead of UTC at that time.
Duration zoneOffsetAt(Time time, TimeZone zone);
/// To the second, by one of QDateTime's patterns, in English.
QString formatClock(Time time, TimeZone zone, const QString& pattern);
/// "2025-03-01 14:03:22 CET". A time without a zone is written as it was recorded.
QString formatDate(Time time, TimeZone zone, DayClock clock, const QString& pattern = "yyyy-MM-dd HH:mm:ss");
/// "1.500 s", and from a minute on "6 h 28 min 04.574 s". The decimals are cut, not rounded.
QString formatOffset(Duration offset, int decimals = 9);

/// What gives a written time its meaning.
struct TimeContext {
    TimeRange extent;
    DayClock clock = DayClock::Known;
    /// For a time that names none.
    TimeZone zone = TimeZone::Local;
};

TimeContext timeContextOf(const Trace& trace);

/// Whether parseTime() knows the form, which can be told before a recording is open.
bool isTimeText(const QString& text);

/// Reads epoch nanoseconds, a duration from the start such as "22h", a time of day such as "03:00:00.5", or an ISO 8601
/// date and time. A time of day that the recording does not hold is the nearest one before or after it. The error
/// quotes the text.
Result<Time> parseTime(const QString& text, const TimeContext& context);

} // namespace stallview
