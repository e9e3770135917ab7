#pragma once

#include "core/model/category.h"
#include "core/model/field.h"
#include "core/model/summary_tree.h"

#include <cmath>
#include <limits>

namespace stallview {

struct CounterPoint {
    /// The value of a point from which on, until the next, the counter is not known.
    static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

    Time time;
    double value = 0;

    bool isKnown() const { return !std::isnan(value); }
    bool operator==(const CounterPoint& other) const
    {
        return time == other.time && (value == other.value || (!isKnown() && !other.isKnown()));
    }
};

/// What a counter did over some time.
struct CounterTotals {
    double least = std::numeric_limits<double>::infinity();
    double most = -std::numeric_limits<double>::infinity();
    /// In the counter's unit times seconds. For Shape::Rate, the sum of the amounts.
    double integral = 0;
    /// For how long its value was known.
    Duration known{};

    bool hasValue() const { return least <= most; }
    /// Over the time for which it was known. For Shape::Rate, the amount a second.
    double mean() const { return known > 0ns ? integral / toSeconds(known) : CounterPoint::unknown; }
    CounterTotals& operator+=(const CounterTotals& other)
    {
        least = std::min(least, other.least);
        most = std::max(most, other.most);
        integral += other.integral;
        known += other.known;
        return *this;
    }
    bool operator==(const CounterTotals&) const = default;
};

struct CounterStyle {
    enum class Unit : std::uint8_t { Number, Bytes, Nanoseconds };
    /// What holds between two points.
    enum class Shape : std::uint8_t {
        Steps, ///< the earlier value, as for a queue's depth
        Lines, ///< a straight line, as for something that is only measured now and then
        Dots,  ///< nothing, as for the latencies of requests
        Rate,  ///< nothing: a point is an amount, such as a packet's bytes, and what shows is the amount a second
    };

    Unit unit = Unit::Number;
    Shape shape = Shape::Steps;
    Category category = Category::General;
    /// Every point has this many fields.
    std::uint8_t fieldsPerPoint = 0;

    bool operator==(const CounterStyle&) const = default;
};

/// A value over time, known from its first point to its last. Each query takes logarithmic time.
struct CounterLane {
    CounterStyle style;
    Column<CounterPoint> points;
    /// A record is a point with the stretch that leads up to it.
    SummaryTree<CounterTotals> summaries;
    Column<Field> fields;

    /// Exact: it holds every point in the range, however close together they lie.
    CounterTotals totals(TimeRange range) const;
    CounterTotals allTotals() const { return totals({Time::min(), Time::max()}); }
    /// Fills `totals[i]` for [edges[i], edges[i + 1]). The edges ascend. Quicker than a call for each.
    void bucketTotals(std::span<const Time> edges, std::span<CounterTotals> totals) const;

    std::vector<Field> fieldsOf(std::size_t point) const
    {
        return fields.copyOf(point * style.fieldsPerPoint, style.fieldsPerPoint);
    }
};

/// Writes a counter from left to right. A time before the last point's counts as that.
class CounterLaneBuilder {
public:
    CounterLaneBuilder(CounterStyle style, ChunkStore& store) : m_style(style), m_store(&store) {}

    void set(Time time, double value, std::span<const Field> fields = {});
    /// Counts from zero at first. An unknown value stays unknown until the next set().
    void add(Time time, double change) { set(time, value() + change); }
    double value() const { return m_last.value; }

    CounterLane take(Taking taking);

private:
    CounterStyle m_style;
    ChunkStore* m_store;
    CounterPoint m_last{Time::min()};
    ColumnBuilder<CounterPoint> m_points;
    SummaryTreeBuilder<CounterTotals> m_summaries;
    ColumnBuilder<Field> m_fields;
};

} // namespace stallview
