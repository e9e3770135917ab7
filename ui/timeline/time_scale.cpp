#include "ui/timeline/time_scale.h"

#include <cmath>

namespace stallview::ui {

TimeScale::TimeScale(TimeRange range, Time origin, double left, double right, double pixelRatio)
    : m_range(range), m_origin(origin), m_pixelRatio(pixelRatio), m_firstPixel(qRound(left * pixelRatio)),
      m_columns(std::max(1, static_cast<int>(right * pixelRatio) - m_firstPixel)),
      m_nsPerColumn(static_cast<long double>(std::max(range.length(), 1ns).count()) / m_columns),
      m_firstOnGrid(std::llround((range.begin - origin).count() / m_nsPerColumn))
{
}

double TimeScale::xOf(Time time) const
{
    return xOfColumn(static_cast<double>((time - m_origin).count() / m_nsPerColumn - m_firstOnGrid));
}

double TimeScale::clampedX(Time time) const
{
    return std::round(std::clamp(xOf(time), left(), right()) * m_pixelRatio) / m_pixelRatio;
}

Time TimeScale::timeAt(double x) const
{
    const long double column = static_cast<long double>(m_firstOnGrid) + (x * m_pixelRatio - m_firstPixel);
    return m_origin + Duration(static_cast<std::int64_t>(std::floor(column * m_nsPerColumn)));
}

Duration TimeScale::durationOf(double width) const
{
    return std::max(1ns, Duration(std::llround(width * m_pixelRatio * m_nsPerColumn)));
}

Buckets TimeScale::buckets(int columnsEach) const
{
    const auto firstTimeOf = [this](int column) {
        const long double offset = (m_firstOnGrid + column) * m_nsPerColumn;
        const auto whole = static_cast<std::int64_t>(offset);
        return m_origin + Duration(whole + (whole < offset ? 1 : 0));
    };
    Buckets result{{firstTimeOf(0)}, {0}};

    for (int column = columnsEach - static_cast<int>(m_firstOnGrid % columnsEach); result.columns.back() < m_columns;
         column += columnsEach) {
        result.columns.push_back(std::min(column, m_columns));
        result.times.push_back(firstTimeOf(result.columns.back()));
    }
    result.times[0] = std::min(result.times[0], result.times[1] - 1ns);
    return result;
}

TimeRange zoomed(TimeRange range, Time anchor, double factor)
{
    const auto scaled = [factor](Duration duration) {
        constexpr double longest = 1e18;
        return Duration(std::llround(std::clamp(static_cast<double>(duration.count()) * factor, -longest, longest)));
    };
    const Time begin = anchor - scaled(anchor - range.begin);
    return {begin, begin + scaled(range.length())};
}

} // namespace stallview::ui
