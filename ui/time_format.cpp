#include "ui/time_format.h"

#include "core/model/text.h"

#include <QDateTime>

namespace stallview::ui {
namespace {

QDateTime wallClock(Time time, TimeMode mode)
{
    const QDateTime local =
        QDateTime::fromSecsSinceEpoch(std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count());
    return mode == TimeMode::Local ? local : local.toUTC();
}

} // namespace

QString formatTime(Time time, Time origin, TimeMode mode, int decimals)
{
    const int unwanted = decimals == 0 ? 10 : 9 - decimals;
    if (mode == TimeMode::Relative)
        return formatSeconds(time - origin).chopped(unwanted) + " s";
    const QString fraction = formatSeconds(time - std::chrono::floor<std::chrono::seconds>(time)).mid(1);
    return wallClock(time, mode).toString("HH:mm:ss") + fraction.chopped(unwanted);
}

QString formatDate(Time time, TimeMode mode)
{
    return wallClock(time, mode).toString("yyyy-MM-dd HH:mm:ss t");
}

} // namespace stallview::ui
