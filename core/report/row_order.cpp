#include "core/report/row_order.h"

#include <QHash>

#include <algorithm>
#include <map>

namespace stallview::report {
namespace {

/// Holds any 64-bit integer exactly.
using SortKey = long double;

struct CellAsSortKey {
    SortKey operator()(Duration duration) const { return duration.count(); }
    SortKey operator()(Time time) const { return toNs(time); }
    template <class T>
    SortKey operator()(const T& cell) const
    {
        if constexpr (std::is_arithmetic_v<T>)
            return cell;
        else if constexpr (requires { cell.value; })
            return cell.value;
        else
            return 0;
    }
};

} // namespace

std::vector<std::uint32_t> sortedRows(const LazyTable& table, std::size_t column, Qt::SortOrder direction)
{
    // Numbers are sorted apart from their rows, which lie all over the memory. Texts repeat, so each is folded once.
    std::vector<std::pair<SortKey, std::uint32_t>> numbers;
    std::map<QString, std::vector<std::uint32_t>> byFoldedText;
    QHash<QString, std::vector<std::uint32_t>*> byText;
    std::vector<std::uint32_t> absent;
    const bool ascends = direction == Qt::AscendingOrder;
    for (std::uint32_t row = 0; row < table.rowCount; ++row) {
        const Cell cell = table.cell(row, column);
        if (std::holds_alternative<std::monostate>(cell)) {
            absent.push_back(row);
        } else if (isNumeric(cell)) {
            numbers.emplace_back(std::visit(CellAsSortKey(), cell) * (ascends ? 1 : -1), row);
        } else {
            const auto* plain = std::get_if<QString>(&cell);
            const QString text = plain ? *plain : cellText(cell, {});
            std::vector<std::uint32_t>*& rows = byText[text];
            rows = rows ? rows : &byFoldedText[text.toCaseFolded()];
            rows->push_back(row);
        }
    }
    if (!std::ranges::is_sorted(numbers))
        std::ranges::sort(numbers);

    std::vector<std::uint32_t> order;
    order.reserve(table.rowCount);
    for (const auto& number : numbers)
        order.push_back(number.second);
    const auto append = [&](const auto& text) { order.insert(order.end(), text.second.begin(), text.second.end()); };
    if (ascends)
        std::for_each(byFoldedText.begin(), byFoldedText.end(), append);
    else
        std::for_each(byFoldedText.rbegin(), byFoldedText.rend(), append);
    order.insert(order.end(), absent.begin(), absent.end());
    return order;
}

} // namespace stallview::report
