#include "core/report/row_order.h"
#include "tests/support/test_registry.h"

#include <QTest>

#include <numeric>
#include <random>

using namespace stallview;

class LazyTableTest : public QObject {
    Q_OBJECT

    /// Its columns are a length, a text, and cells of any kind. All have gaps and repeats.
    static report::Table randomTable(std::mt19937& random)
    {
        const std::vector<report::Cell> texts{report::Cell(), QString("a"), QString("A"), QString("b"), QString("C")};
        const std::vector<report::Cell> kinds{report::Cell(),        true,
                                              std::int64_t{-3},      0.5,
                                              report::Count{4},      report::Bytes{4},
                                              report::Share{0.5},    report::Cell(4ns),
                                              timeFromNs(4),         QString("x"),
                                              report::Nested{1, "x"}};
        report::Table table{{{"length", "Length"}, {"text", "Text"}, {"any", "Any"}}};
        for (std::size_t row = 0, count = random() % 200; row < count; ++row) {
            table.rows.push_back({{random() % 5 == 0 ? report::Cell() : report::Cell(Duration(random() % 30)),
                                   texts[random() % texts.size()], kinds[random() % kinds.size()]},
                                  {.thread = static_cast<ThreadId>(row)}});
        }
        return table;
    }

private slots:
    void packingLosesNothing()
    {
        std::mt19937 random(1);
        for (int round = 0; round < 20; ++round) {
            const report::Table table = randomTable(random);
            const report::LazyTable packed = report::showingOnly(
                report::packedTable(table.columns,
                                    [&](const report::RowSink& sink) { std::ranges::for_each(table.rows, sink); }),
                {"any", "length"});
            const report::Table expected = report::showingOnly(table, {"any", "length"});
            QCOMPARE(packed.rowCount, expected.rows.size());
            for (std::size_t row = 0; row < packed.rowCount; ++row) {
                QVERIFY(packed.cellsOf(row) == expected.rows[row].cells);
                QCOMPARE(packed.place(row).thread, expected.rows[row].place.thread);
            }
        }
    }

    void sortsAndCapsAsBruteForceDoes()
    {
        std::mt19937 random(2);
        for (int round = 0; round < 60; ++round) {
            const report::LazyTable table = report::lazyTable(randomTable(random));
            const std::size_t column = random() % 2;
            const Qt::SortOrder direction = random() % 2 == 0 ? Qt::AscendingOrder : Qt::DescendingOrder;
            const auto keyOf = [&](std::uint32_t row) {
                const report::Cell cell = table.cell(row, column);
                return std::holds_alternative<QString>(cell) ? report::Cell(std::get<QString>(cell).toLower()) : cell;
            };
            std::vector<std::uint32_t> expected(table.rowCount);
            std::iota(expected.begin(), expected.end(), 0);
            std::ranges::stable_sort(expected, [&](std::uint32_t left, std::uint32_t right) {
                return direction == Qt::AscendingOrder ? keyOf(left) < keyOf(right) : keyOf(right) < keyOf(left);
            });
            std::stable_partition(expected.begin(), expected.end(),
                                  [&](std::uint32_t row) { return keyOf(row).index() != 0; });
            QCOMPARE(report::sortedRows(table, column, direction), expected);

            report::FirstRows<std::uint32_t> first(7, direction,
                                                   [&](std::uint32_t row) { return table.cell(row, column); });
            for (std::uint32_t row = 0; row < table.rowCount; ++row)
                first.offer(row);
            expected.resize(std::min<std::size_t>(7, expected.size()));
            QCOMPARE(first.take(), expected);
        }
    }
};

STALLVIEW_TEST(LazyTableTest)
#include "lazy_table_test.moc"
