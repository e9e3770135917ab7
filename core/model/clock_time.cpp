#include "core/model/clock_time.h"

#include "core/model/jvm.h"
#include "core/model/text.h"
#include "core/model/trace.h"

#include <QDateTime>
#include <QRegularExpression>

#include <ctime>

namespace stallview {
namespace {

using std::chrono::days;
using std::chrono::floor;
using std::chrono::seconds;

/// Qt 6.4 cannot tell apart the two passes through the hour that repeats in autumn; the C library can.
std::tm localCalendarAt(Time time)
{
    const std::time_t second = floor<seconds>(time).time_since_epoch().count();
    std::tm calendar{};
    localtime_r(&second, &calendar);
    return calendar;
}

struct WrittenClockTime {
    std::optional<days> date;
    Duration intoDay{};
    std::optional<Duration> zoneOffset;
};

std::optional<WrittenClockTime> writtenClockTime(const QString& text)
{
    static const QRegularExpression pattern(
        R"(^(?:(?<date>\d{4}-\d\d-\d\d)(?:[T ](?=\d)|$))?)"
        R"((?:(?<h>[01]?\d|2[0-3]):(?<m>[0-5]\d)(?::(?<s>[0-5]\d)(?:[.,](?<fraction>\d{1,9}))?)?)"
        R"( ?(?<zone>Z|UTC|(?<sign>[-+])(?<zh>[01]\d)(?::?(?<zm>[0-5]\d))?)?)?$)",
        QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = pattern.match(text.trimmed());
    if (match.capturedLength() == 0)
        return std::nullopt;
    const auto number = [&](const char* name) { return match.captured(name).toInt(); };
    WrittenClockTime written{.intoDay = number("h") * 1h + number("m") * 1min + number("s") * 1s +
                                        match.captured("fraction").leftJustified(9, '0').toInt() * 1ns};
    if (match.capturedLength("date") > 0) {
        constexpr int lastYearOfTime = 2261;
        const QDate date = QDate::fromString(match.captured("date"), Qt::ISODate);
        if (date.year() < 1970 || date.year() > lastYearOfTime)
            return std::nullopt;
        written.date = days(QDate(1970, 1, 1).daysTo(date));
    }
    if (match.capturedLength("zone") > 0)
        written.zoneOffset = (match.captured("sign") == "-" ? -1 : 1) * (number("zh") * 1h + number("zm") * 1min);
    return written;
}

/// When clocks show the time on that day: twice where they are put back, and never where they skip it.
std::vector<Time> momentsShowing(const WrittenClockTime& written, days date, TimeZone zone)
{
    const Time shown(date + written.intoDay);
    if (written.zoneOffset)
        return {shown - *written.zoneOffset};
    std::vector<Time> moments;
    for (const Duration offset : {zoneOffsetAt(shown - 24h, zone), zoneOffsetAt(shown + 24h, zone)}) {
        if (zoneOffsetAt(shown - offset, zone) == offset && (moments.empty() || moments.back() != shown - offset))
            moments.push_back(shown - offset);
    }
    return moments;
}

/// As the user could have written it to leave no doubt.
QString fullTimeText(Time time, const WrittenClockTime& written, TimeZone zone, DayClock clock)
{
    const Duration offset = written.zoneOffset.value_or(zoneOffsetAt(time, zone));
    QString text = formatClock(time + offset, TimeZone::Utc, "yyyy-MM-ddTHH:mm:ss");
    if (clock == DayClock::Zoneless)
        return text;
    return text + (offset < 0ns ? '-' : '+') + formatClock(Time(std::chrono::abs(offset)), TimeZone::Utc, "HH:mm");
}

Result<Time> placeClockTime(const WrittenClockTime& written, const TimeContext& context)
{
    if (context.clock == DayClock::None)
        return Error{"is a time of day, and the recording has none. Count from its start, as in 90s or 22h."};
    if (context.clock == DayClock::Zoneless && written.zoneOffset.value_or(0ns) != 0ns)
        return Error{"names a time zone, and the log names none. Write the time as the log does."};
    const TimeZone zone = context.clock == DayClock::Zoneless ? TimeZone::Utc : context.zone;
    const TimeRange extent = context.extent;
    std::vector<Time> moments;
    // No zone is a day from UTC, and three moments in the recording are enough to tell of.
    const days first = written.date.value_or(floor<days>(extent.begin.time_since_epoch()) - days(2));
    const days last = written.date.value_or(first + days(7));
    for (days date = first; date <= last; ++date) {
        for (const Time moment : momentsShowing(written, date, zone))
            moments.push_back(moment);
    }
    if (moments.empty())
        return Error{"never was: the clocks were put forward over it."};
    const auto distance = [&](Time time) {
        return std::chrono::abs(time - std::clamp(time, extent.begin, extent.end));
    };
    std::ranges::stable_sort(moments, {}, distance);
    if (moments.size() == 1 || distance(moments[1]) > 0ns)
        return moments.front();
    const bool hasMore = moments.size() > 2 && distance(moments[2]) == 0ns;
    return Error{QStringLiteral("occurs %1 in the recording. Say which: %2 or %3%4")
                     .arg(hasMore ? "on several days" : "twice", fullTimeText(moments[0], written, zone, context.clock),
                          fullTimeText(moments[1], written, zone, context.clock), hasMore ? " or later." : ".")};
}

std::optional<Time> numberedTime(const QString& text, Time origin)
{
    bool isInteger = false;
    if (const qint64 epochNs = text.toLongLong(&isInteger); isInteger)
        return epochNs < 0 ? std::nullopt : std::optional(timeFromNs(epochNs));
    const std::optional<Duration> offset = parseDuration(text);
    return offset ? std::optional(origin + *offset) : std::nullopt;
}

} // namespace

DayClock dayClockOf(const Trace& trace)
{
    if (trace.clock != TraceClock::TimeOfDay || !isTimeOfDay(trace.extent.begin))
        return DayClock::None;
    const bool isZoneless = trace.events == 0 && std::ranges::any_of(trace.jvms, [](const auto& jvm) {
                                return jvm->timeBase == JvmTimeBase::LocalTime;
                            });
    return isZoneless ? DayClock::Zoneless : DayClock::Known;
}

Duration zoneOffsetAt(Time time, TimeZone zone)
{
    return zone == TimeZone::Utc ? 0s : seconds(localCalendarAt(time).tm_gmtoff);
}

QString formatClock(Time time, TimeZone zone, const QString& pattern)
{
    const seconds shown = floor<seconds>(time.time_since_epoch() + zoneOffsetAt(time, zone));
    static const QDateTime epoch = QDateTime::fromSecsSinceEpoch(0).toUTC();
    return epoch.addSecs(shown.count()).toString(pattern);
}

QString formatDate(Time time, TimeZone zone, DayClock clock, const QString& pattern)
{
    if (clock == DayClock::Zoneless)
        return formatClock(time, TimeZone::Utc, pattern);
    return formatClock(time, zone, pattern) + ' ' + (zone == TimeZone::Utc ? "UTC" : localCalendarAt(time).tm_zone);
}

QString formatOffset(Duration offset, int decimals)
{
    const int unwanted = decimals == 0 ? 10 : 9 - decimals;
    const Duration length = std::chrono::abs(offset);
    if (length < 1min)
        return formatSeconds(offset).chopped(unwanted) + " s";
    QString text = offset < 0ns ? "-" : "";
    if (length >= 24h)
        text += QString::number(length / 24h) + " d ";
    if (length >= 1h)
        text += QString::number(length % 24h / 1h) + " h ";
    return text + QString::number(length % 1h / 1min).rightJustified(length >= 1h ? 2 : 1, '0') + " min " +
           formatSeconds(length % 1min).rightJustified(12, '0').chopped(unwanted) + " s";
}

TimeContext timeContextOf(const Trace& trace)
{
    return {trace.extent, dayClockOf(trace)};
}

bool isTimeText(const QString& text)
{
    return numberedTime(text, {}) || writtenClockTime(text);
}

Result<Time> parseTime(const QString& text, const TimeContext& context)
{
    if (const std::optional<Time> time = numberedTime(text, context.extent.begin))
        return *time;
    const std::optional<WrittenClockTime> written = writtenClockTime(text);
    const Result<Time> time = written ? placeClockTime(*written, context) : Error{"is not a time."};
    return time ? time : Error{'"' + printable(text) + "\" " + time.error().message};
}

} // namespace stallview
