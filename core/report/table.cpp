#include "core/report/table.h"

#include "core/model/clock_time.h"
#include "core/model/text.h"

#include <QJsonObject>

#include <numeric>

namespace stallview::report {
namespace {

struct CellAsText {
    Time origin;

    QString operator()(std::monostate) const { return "–"; }
    QString operator()(bool value) const { return value ? "yes" : "no"; }
    QString operator()(std::int64_t value) const { return QString::number(value); }
    QString operator()(double value) const { return QString::number(value, 'f', 2); }
    QString operator()(Count count) const { return formatCount(count.value); }
    QString operator()(Bytes bytes) const { return formatBytes(bytes.value); }
    QString operator()(Share share) const { return formatShare(share.value); }
    QString operator()(Duration duration) const { return duration == 0ns ? "0" : formatDuration(duration); }
    QString operator()(Time time) const { return formatOffset(time - origin); }
    QString operator()(const QString& text) const { return printable(text); }
    QString operator()(const Nested& nested) const { return printable(nested.text); }
    QString operator()(const NamedShares&) const { return {}; }
};

struct CellAsJson {
    QJsonValue operator()(std::monostate) const { return {}; }
    QJsonValue operator()(bool value) const { return value; }
    QJsonValue operator()(std::int64_t value) const { return qint64{value}; }
    QJsonValue operator()(double value) const { return value; }
    QJsonValue operator()(Count count) const { return qint64{count.value}; }
    QJsonValue operator()(Bytes bytes) const { return qint64{bytes.value}; }
    QJsonValue operator()(Share share) const { return share.value; }
    QJsonValue operator()(Duration duration) const { return qint64{duration.count()}; }
    QJsonValue operator()(Time time) const { return qint64{toNs(time)}; }
    QJsonValue operator()(const QString& text) const { return text; }
    QJsonValue operator()(const Nested& nested) const { return nested.json; }
    QJsonValue operator()(const NamedShares& shares) const
    {
        QJsonObject object;
        for (qsizetype i = 0; i < shares.names->size(); ++i)
            object.insert(shares.names->at(i), shares.values[i]);
        return object;
    }
};

} // namespace

Table showingOnly(Table table, const QStringList& keys)
{
    std::vector<std::size_t> order(table.columns.size());
    std::iota(order.begin(), order.end(), 0);
    const auto rank = [&](std::size_t column) { return std::size_t(keys.indexOf(table.columns[column].key)); };
    std::ranges::stable_sort(order, {}, rank);
    const auto reorder = [&](auto& items) {
        std::remove_reference_t<decltype(items)> arranged;
        arranged.reserve(order.size());
        for (const std::size_t position : order)
            arranged.push_back(std::move(items[position]));
        items = std::move(arranged);
    };
    reorder(table.columns);
    for (TableRow& row : table.rows)
        reorder(row.cells);
    for (TableColumn& column : table.columns)
        column.title = keys.contains(column.key) ? column.title : QString();
    return table;
}

QString cellText(const Cell& cell, Time origin)
{
    return std::visit(CellAsText{origin}, cell);
}

QJsonValue cellJson(const Cell& cell)
{
    return std::visit(CellAsJson{}, cell);
}

bool isNumeric(const Cell& cell)
{
    return !std::holds_alternative<std::monostate>(cell) && !std::holds_alternative<bool>(cell) &&
           !std::holds_alternative<QString>(cell) && !std::holds_alternative<Nested>(cell) &&
           !std::holds_alternative<NamedShares>(cell);
}

} // namespace stallview::report
