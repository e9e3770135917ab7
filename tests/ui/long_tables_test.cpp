#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/panel_helpers.h"
#include "ui/panels/jvm/gc_panel.h"

#include <QBuffer>
#include <QTabBar>

using namespace stallview;

class LongTablesTest : public QObject {
    Q_OBJECT

    static qsizetype savedRows(const TableView& table)
    {
        QBuffer csv;
        csv.open(QIODevice::WriteOnly);
        table.writeCsv(csv);
        return csv.data().count('\n') - 1;
    }

private slots:
    void theLongestStopOfADayIsOnTop()
    {
        constexpr int count = 50'010;
        Jvm jvm;
        for (int i = 0; i < count; ++i)
            jvm.stops.push_back({.range = {Time(i * 1s), Time(i * 1s) + (i == count - 2 ? 600ms : 1ms)}});
        jvm.span = {Time(), Time(count * 1s)};
        Trace trace;
        trace.span = jvm.span;
        trace.jvms = {std::make_shared<Jvm>(std::move(jvm))};
        ViewState view;
        view.setTrace(std::make_shared<Trace>(std::move(trace)));
        GcPanel panel(view);
        QVERIFY(test::settle(panel));
        auto* tabs = test::findNamed<QTabBar>(panel, "Tables");
        for (int tab = 0; tab < tabs->count() && tabs->tabText(tabs->currentIndex()) != "Safepoints"; ++tab)
            tabs->setCurrentIndex(tab);
        QVERIFY(test::settle(panel));
        auto* table = test::findNamed<TableView>(panel, "Collections");
        int length = 0;
        while (length < table->model()->columnCount() && table->model()->headerData(length, Qt::Horizontal) != "Length")
            ++length;
        table->sortByColumn(length, Qt::DescendingOrder);
        QCOMPARE(table->model()->index(0, length).data().toString(), "600 ms");
        QCOMPARE(savedRows(*table), count);
    }
};

STALLVIEW_TEST(LongTablesTest)
#include "long_tables_test.moc"
