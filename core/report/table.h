#pragma once

#include "core/model/ids.h"
#include "core/model/time.h"

#include <QByteArrayList>
#include <QJsonValue>
#include <QString>
#include <QStringList>

#include <compare>
#include <optional>
#include <variant>
#include <vector>

namespace stallview::report {

/// A number to be read with thousands separators. A plain integer in a cell is an id.
struct Count {
    std::int64_t value = 0;
    auto operator<=>(const Count&) const = default; // NOLINT(modernize-use-nullptr)
};

struct Bytes {
    std::int64_t value = 0;
    auto operator<=>(const Bytes&) const = default; // NOLINT(modernize-use-nullptr)
};

/// A fraction of one, shown as a percentage.
struct Share {
    double value = 0;
    auto operator<=>(const Share&) const = default; // NOLINT(modernize-use-nullptr)
};

/// Nested data, such as an event's fields, with the way people read it.
struct Nested {
    QJsonValue json;
    QString text;
    bool operator==(const Nested& other) const { return text == other.text; }
    bool operator<(const Nested& other) const { return text < other.text; }
};

/// A JSON object of shares, which people do not see. It is far quicker to make and write than a Nested.
struct NamedShares {
    /// In ascending order, as JSON has them. They need no escapes, and outlive the cell.
    const QByteArrayList* names = nullptr;
    std::vector<double> values;
    auto operator<=>(const NamedShares&) const = default; // NOLINT(modernize-use-nullptr)
};

/// The first alternative means absent: null in JSON, never 0.
using Cell = std::variant<std::monostate, bool, std::int64_t, double, Count, Bytes, Share, Duration, Time, QString,
                          Nested, NamedShares>;

template <class T>
Cell cellOf(const std::optional<T>& value)
{
    return value ? Cell(*value) : Cell();
}

inline Cell cellOf(Tid tid)
{
    return tid == Tid::Unknown ? Cell() : Cell(std::int64_t{valueOf(tid)});
}

/// Absent when empty.
inline Cell textCell(const QString& text)
{
    return text.isEmpty() ? Cell() : Cell(text);
}

template <class Unit>
Cell cellAs(std::optional<std::int64_t> value)
{
    return value ? Cell(Unit{*value}) : Cell();
}

inline Cell onlyIf(bool isKnown, const Cell& cell)
{
    return isKnown ? cell : Cell();
}

/// Where something is on the timeline.
struct Place {
    std::optional<TimeRange> range;
    ThreadId thread = ThreadId::Unknown;
    CpuId cpu = CpuId::Unknown;
    /// For a span.
    LaneId lane = LaneId::None;
    std::uint32_t level = 0;
};

struct TableColumn {
    /// For JSON and CSV: "wait_cpu_ns".
    QString key;
    /// For people: "Wait CPU". A column without a title is for JSON and CSV only.
    QString title;
};

struct TableRow {
    std::vector<Cell> cells;
    Place place;
};

/// What a command prints and a panel shows.
struct Table {
    std::vector<TableColumn> columns;
    std::vector<TableRow> rows;
};

/// The table with these columns shown, in this order. The others remain for CSV.
Table showingOnly(Table table, const QStringList& keys);

/// The cell for people, safe on a terminal or label. Times count from the origin.
QString cellText(const Cell& cell, Time origin);
QJsonValue cellJson(const Cell& cell);
bool isNumeric(const Cell& cell);

} // namespace stallview::report
