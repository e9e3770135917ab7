#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/panel_helpers.h"
#include "ui/panels/latency_panel.h"
#include "ui/panels/parts/chart.h"
#include "ui/panels/path_panel.h"
#include "ui/panels/pauses_panel.h"

#include <QLineEdit>
#include <QTabBar>
#include <QToolButton>

using namespace stallview;

class WhyPanelsTest : public QObject {
    Q_OBJECT

    static QString sentenceOf(const ui::Panel& panel) { return test::textOfLabel(panel, "explanation"); }

    static QStringList raisedNames(const ui::ViewState& view)
    {
        QStringList names;
        for (const ThreadId thread : view.raisedRows().threads)
            names << view.trace()->thread(thread).name;
        return names;
    }

    TracePtr m_sample;
    TracePtr m_chain;

private slots:
    void initTestCase()
    {
        m_sample = test::load({test::recording("jvm-g1")});
        m_chain = test::load({test::recording("chain")});
    }

    void choosingAPauseZoomsAndRaisesItsThreads()
    {
        ui::ViewState view;
        view.setTrace(m_sample);
        ui::PausesPanel panel(view);
        panel.resize(1000, 220);
        QVERIFY(test::settle(panel));
        QVERIFY(sentenceOf(panel).contains("906 ms pause; noisy-neighbor"));
        QCOMPARE(view.visibleRange(), m_sample->extent);

        test::clickRow(*test::findNamed<ui::TableView>(panel, "Pauses"), 1);
        QVERIFY(test::settle(panel));
        QVERIFY(sentenceOf(panel).contains("412 ms"));
        QVERIFY(view.visibleRange().length() < 1s);
        for (const char* name : {"noisy-neighbor", "VM Thread", "GC Thread#3"})
            QVERIFY(raisedNames(view).contains(name));
        QVERIFY(test::findNamed<ui::TableView>(panel, "Threads of the pause")->model()->rowCount() >= 5);

        view.setTimeCursor(view.origin() + 15'200ms);
        QVERIFY(sentenceOf(panel).contains("276 ms"));
    }

    void pausesSayWhatIsMissing()
    {
        ui::ViewState view;
        view.setTrace(m_sample);
        ui::PausesPanel panel(view);
        QVERIFY(test::settle(panel));
        view.setSelectedRange(TimeRange{view.origin(), view.origin() + 1ms});
        QVERIFY(test::settle(panel));
        QCOMPARE(test::emptyHeadline(panel), "No pauses in the selected range");
        view.setTrace(m_chain);
        QVERIFY(test::settle(panel));
        QCOMPARE(test::emptyHeadline(panel), "No JVM recording");
    }

    void thePathStaysWhileItIsExplored()
    {
        ui::ViewState view;
        view.setTrace(m_chain);
        ui::PathPanel panel(view);
        panel.resize(1000, 220);
        QVERIFY(test::settle(panel));
        QVERIFY(view.overlay().empty());
        auto* search = test::findNamed<QLineEdit>(panel, "Thread of the path");
        QTest::keyClicks(search, "n-client");
        QTest::keyClick(search, Qt::Key_Return);
        QVERIFY(test::settle(panel));
        QCOMPARE(search->text(), "chain-client (230)");
        QCOMPARE(raisedNames(view).mid(0, 3), (QStringList{"chain-client", "chain-worker", "chain-server"}));
        QVERIFY(view.overlay().size() > 20);

        test::clickRow(*test::findNamed<ui::TableView>(panel, "Path totals"), 1);
        QVERIFY(test::settle(panel));
        QCOMPARE(m_chain->thread(view.selectedThread()).name, "chain-worker");
        QCOMPARE(search->text(), "chain-client (230)");
        test::findNamed<QToolButton>(panel, "Path of the selected thread")->click();
        QVERIFY(test::settle(panel));
        QCOMPARE(search->text(), "chain-worker (231)");

        panel.hide();
        QCOMPARE(view.raisedRows().title, "Critical path of chain-worker (231)");
        view.setOverlay({});
        view.setRaisedRows({"Something else", {ThreadId{0}}});
        QVERIFY(test::settle(panel));
        QVERIFY(!view.overlay().empty());
        view.clearSelection();
        QVERIFY(test::settle(panel));
        QVERIFY(view.overlay().empty() && sentenceOf(panel).isEmpty());
    }

    void aLatencyIsOneClickFromItsPlace()
    {
        ui::ViewState view;
        view.setTrace(m_chain);
        ui::LatencyPanel panel(view);
        panel.resize(1000, 220);
        QVERIFY(test::settle(panel));
        test::findNamed<QTabBar>(panel, "Kind of latency")->setCurrentIndex(valueOf(analysis::LatencyKind::Syscall));
        QVERIFY(test::settle(panel));
        const analysis::Latencies calls =
            analysis::latencies(*m_chain, analysis::LatencyKind::Syscall, view.analysedRange(), 2);
        auto* worst = test::findNamed<ui::TableView>(panel, "Worst cases");
        test::clickRow(*worst, 1);
        QCOMPARE(view.markedRange(), calls.worst.at(1).range);
        QCOMPARE(view.selectedThread(), calls.worst.at(1).thread);

        test::clickRow(*test::findNamed<ui::TableView>(panel, "Latency statistics"), 3);
        QVERIFY(test::settle(panel));
        const analysis::LatencyStatistics& third = calls.bySubject.at(2);
        const TimeRange longest = third.histogram.back().worst.range;
        QCOMPARE(view.markedRange(), longest);
        QCOMPARE(worst->table().rows.at(0).place.range, longest);
        QVERIFY(test::findNamed<ui::Chart>(panel, analysis::latencySubjectName(*m_chain, calls.kind, third.subject) +
                                                      ", by length"));

        view.setTrace(test::load({test::recording("sched-only")}));
        QVERIFY(test::settle(panel));
        QVERIFY(panel.findChild<QLabel*>("missing")->isVisible() && !worst->isVisible());
    }
};

STALLVIEW_TEST(WhyPanelsTest)
#include "why_panels_test.moc"
