#include "core/source/range_choice.h"

namespace stallview::source {

RangeChoice rangeBetween(const QString& from, const QString& to)
{
    return [=](const TimeContext& context) -> Result<TimeRange> {
        const Result<Time> begin = from.isEmpty() ? Time::min() : parseTime(from, context);
        const Result<Time> end = to.isEmpty() ? Time::max() : parseTime(to, context);
        if (!begin || !end)
            return begin ? end.error() : begin.error();
        if (*end <= *begin)
            return Error{"the range must end after it begins"};
        return TimeRange{*begin, *end};
    };
}

} // namespace stallview::source
