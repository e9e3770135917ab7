#include "tests/jvm/planted_secrets.h"
#include "tests/support/numbered_trace.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/panel_helpers.h"
#include "ui/panels/events/event_table.h"
#include "ui/panels/events/events_panel.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QLineEdit>
#include <QScrollBar>
#include <QTemporaryDir>

using namespace stallview;

namespace {

constexpr int numberedEvents = 300'000;

struct ShownEvents {
    explicit ShownEvents(const TracePtr& trace)
    {
        view.setTrace(trace);
        panel.resize(1000, 220);
        panel.show();
    }

    [[nodiscard]] bool settle()
    {
        // A scroll of the table takes one more turn of the event loop to be noticed.
        QCoreApplication::processEvents();
        return QTest::qWaitFor([this] { return panel.isIdle(); }, 30'000);
    }

    ui::EventTable& table() const { return *test::findNamed<ui::EventTable>(panel, "Events"); }
    ui::TableView& counts() const { return *test::findNamed<ui::TableView>(panel, "Event counts"); }
    QString status() const { return test::findNamed<QLabel>(panel, "Event status")->text(); }
    void type(const QString& box, const QString& text) const { test::findNamed<QLineEdit>(panel, box)->setText(text); }
    QString fieldsOf(int row) const
    {
        return table().model()->index(row, ui::EventModel::FieldsColumn).data().toString();
    }
    QString top() const { return fieldsOf(table().rowAt(1)); }
    QString current() const { return fieldsOf(table().currentIndex().row()); }
    Time timeOf(int n) const { return view.origin() + n * 1us; }

    ui::ViewState view;
    ui::EventsPanel panel{view};
};

} // namespace

class EventsPanelTest : public QObject {
    Q_OBJECT

private:
    QTemporaryDir m_folder;
    TracePtr m_trace;

private slots:
    void initTestCase()
    {
        test::writeNumberedTrace(m_folder.filePath("trace"), numberedEvents);
        m_trace = test::load({m_folder.filePath("trace")});
    }

    void followsTheTimeline()
    {
        ShownEvents shown(m_trace);
        QVERIFY(shown.settle());
        QCOMPARE(shown.top(), "n=0");
        QCOMPARE(shown.status(), "300,000 events");

        shown.view.setTimeCursor(shown.timeOf(100'000));
        // The panel has begun to seek when the cursor moves on.
        QVERIFY(test::settle(shown.panel));
        shown.view.setTimeCursor(shown.timeOf(250'000) - 10ns);
        QVERIFY(shown.settle());
        QCOMPARE(shown.current(), "n=250000");
        QVERIFY(
            shown.table().viewport()->rect().contains(shown.table().visualRect(shown.table().currentIndex()).center()));

        shown.view.zoomTo({shown.timeOf(70'000), shown.timeOf(70'100)});
        QVERIFY(shown.settle());
        QCOMPARE(shown.top(), "n=70000");
    }

    void movesTheTimeline()
    {
        ShownEvents shown(m_trace);
        shown.view.zoomTo({shown.timeOf(10), shown.timeOf(20)});
        QVERIFY(shown.settle());
        shown.table().scrollBar()->setValue(200'000);
        QVERIFY(shown.settle());
        QCOMPARE(shown.top(), "n=200000");
        test::clickRow(shown.table(), shown.table().rowAt(1) + 1);
        QTest::keyClick(&shown.table(), Qt::Key_Down);
        QVERIFY(shown.settle());
        QVERIFY(shown.view.timeCursor() == shown.timeOf(200'002));
        QVERIFY(shown.view.visibleRange().contains(shown.timeOf(200'002)));
        QCOMPARE(shown.top(), "n=200000");

        QTest::keyClick(&shown.table(), Qt::Key_End);
        QVERIFY(shown.settle());
        QCOMPARE(shown.current(), "n=299999");
        QVERIFY(shown.view.timeCursor() == shown.timeOf(299'999));
    }

    void keysCrossTheEdgeOfTheWindow()
    {
        ShownEvents shown(m_trace);
        constexpr int first = ui::EventModel::windowRows * 19 / 20 - 20;
        shown.view.setTimeCursor(shown.timeOf(first));
        QVERIFY(shown.settle());
        const int rowBefore = shown.table().currentIndex().row();
        for (int n = first + 1; n < first + 50; ++n) {
            QTest::keyClick(&shown.table(), Qt::Key_Down);
            QCoreApplication::processEvents();
            QCOMPARE(shown.current(), "n=" + QString::number(n));
        }
        QVERIFY(shown.table().currentIndex().row() < rowBefore);
    }

    void filtersAndCounts()
    {
        ShownEvents shown(m_trace);
        shown.view.setTimeCursor(shown.timeOf(280'001));
        QVERIFY(shown.settle());
        test::clickRow(shown.counts(), 1);
        QVERIFY(shown.settle());
        QCOMPARE(shown.status(), "100,000 matches");
        QCOMPARE(shown.current(), "n=280002");

        shown.type("CPU filter", "1");
        shown.view.setSelectedRange(TimeRange{shown.timeOf(600), shown.timeOf(1200)});
        QVERIFY(shown.settle());
        QCOMPARE(shown.status(), "50,000 matches");
        QCOMPARE(shown.counts().table().rows.size(), 1U);
        QVERIFY(shown.counts().table().rows[0].cells[1] == report::Cell(report::Count{100}));

        shown.panel.saveCsv(m_folder.filePath("events.csv"));
        QVERIFY(shown.settle());
        const QByteArrayList lines = test::readFile(m_folder.filePath("events.csv")).trimmed().split('\n');
        QCOMPARE(lines.size(), 101);
        QVERIFY(lines.back().contains(":1197}"));

        shown.type("Field filter", "absent");
        QVERIFY(shown.settle());
        QCOMPARE(shown.status(), "No event matches");
        QCOMPARE(shown.table().model()->rowCount(), 0);
    }

    void copiesRowsThatAreNotInMemory()
    {
        ShownEvents shown(m_trace);
        QVERIFY(shown.settle());
        const QAbstractItemModel& model = *shown.table().model();
        shown.table().selectionModel()->select({model.index(2, 0), model.index(20'001, 0)},
                                               QItemSelectionModel::Select | QItemSelectionModel::Rows);
        shown.panel.copySelection();
        QVERIFY(shown.settle());
        const QStringList lines = QGuiApplication::clipboard()->text().trimmed().split('\n');
        QCOMPARE(lines.size(), 20'001);
        QCOMPARE(lines.front(), "Time\tSince previous\tCPU\tThread\tEvent\tFields");
        QCOMPARE(lines.back(), "0.020001000 s\t1.00 µs\t1\t–\tthird\tn=20001");
    }

    void listsAFlightRecordingWithoutItsSecrets()
    {
        test::writeFile(m_folder.filePath("app.jfr"), test::flightWithSecrets());
        ShownEvents shown(test::load({m_folder.filePath("app.jfr")}));
        QVERIFY(shown.settle());
        const QAbstractItemModel& model = *shown.table().model();
        QCOMPARE(model.rowCount(), test::eventsWithoutSecrets);
        QCOMPARE(model.index(model.rowCount() - 1, ui::EventModel::SincePreviousColumn).data(), "4.00 ms");

        shown.table().selectAll();
        shown.panel.copySelection();
        shown.panel.saveCsv(m_folder.filePath("flight.csv"));
        QVERIFY(shown.settle());
        QString cells;
        for (int row = 0; row < model.rowCount(); ++row)
            cells += shown.fieldsOf(row);
        for (const QString& text :
             {cells, QGuiApplication::clipboard()->text(), QString(test::readFile(m_folder.filePath("flight.csv")))})
            QVERIFY2(text.contains("harmless") && !text.contains(test::plantedSecret), qPrintable(text));

        shown.type("Field filter", test::plantedSecret);
        QVERIFY(shown.settle());
        QCOMPARE(shown.status(), "No event matches");
    }

    void restsWhileHidden()
    {
        ShownEvents shown(m_trace);
        QVERIFY(shown.settle());
        shown.table().scrollBar()->setValue(150'000);
        shown.panel.hide();
        // A twin that stays visible asks later for the same rows, and gets them.
        ShownEvents twin(m_trace);
        QVERIFY(twin.settle());
        twin.table().scrollBar()->setValue(150'000);
        QVERIFY(twin.settle());
        QCOMPARE(twin.top(), "n=150000");
        QCOMPARE(shown.top(), "");
        shown.panel.show();
        QVERIFY(shown.settle());
        QCOMPARE(shown.top(), "n=150000");
    }

    void saysWhenTheFilesAreGone()
    {
        test::writeNumberedTrace(m_folder.filePath("gone"), 100);
        ShownEvents shown(test::load({m_folder.filePath("gone")}));
        QVERIFY(QFile::remove(m_folder.filePath("gone/metadata")));
        QVERIFY(shown.settle());
        QCOMPARE(test::emptyHeadline(shown.panel), "The events cannot be read");
    }
};

STALLVIEW_TEST(EventsPanelTest)
#include "events_panel_test.moc"
