#include "ui/time_format.h"

#include "core/model/text.h"

namespace stallview::ui {

TimeZone zoneOf(TimeMode mode)
{
    return mode == TimeMode::Local ? TimeZone::Local : TimeZone::Utc;
}

QString formatTime(Time time, Time origin, TimeMode mode, int decimals)
{
    if (mode == TimeMode::Relative)
        return formatOffset(time - origin, decimals);
    const QString fraction = formatSeconds(time - std::chrono::floor<std::chrono::seconds>(time)).mid(1);
    return formatClock(time, zoneOf(mode), "HH:mm:ss") + fraction.left(decimals == 0 ? 0 : decimals + 1);
}

} // namespace stallview::ui
