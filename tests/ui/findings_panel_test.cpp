#include "core/analysis/findings.h"
#include "core/analysis/pause_causes.h"
#include "tests/support/kernel_script.h"
#include "tests/support/stalled_server.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/window_helpers.h"
#include "ui/cause_color.h"
#include "ui/panels/parts/sentence_list.h"
#include "ui/settings.h"
#include "ui/widgets.h"

#include <QTemporaryDir>

namespace stallview::ui {

class FindingsPanelTest : public QObject {
    Q_OBJECT

    static constexpr std::array stallBegins{1001ms, 2001ms};

    struct Server {
        QTemporaryDir folder;
        MainWindow window{{.paths = test::writeStalledServer(folder.path())}};
        ViewState& view = window.view();

        ThreadId thread(int tid) const { return test::threadWithTid(*view.trace(), tid); }
        TimeRange stall(std::size_t which) const
        {
            const Time begin = view.origin() + stallBegins.at(which);
            return {begin, begin + (which == 0 ? 95ms : 195ms)};
        }
        Panel& front() const
        {
            return **std::ranges::find_if(window.workspace().panels(),
                                          [](const Panel* each) { return each->isVisible(); });
        }
        [[nodiscard]] bool open() { return test::settle(window) && test::settle(front()); }
        [[nodiscard]] bool press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
        {
            test::press(window, key, modifiers);
            return test::settle(front());
        }
    };

private slots:
    void init() { userSettings().clear(); }

    void aTraceOpensOnItsFindingsAndEnterShowsTheProof()
    {
        Server server;
        QVERIFY(server.open());
        const ViewState& view = server.view;
        QCOMPARE(server.front().title(), "Findings");
        QVERIFY(view.raisedRows().threads.empty());
        QVERIFY(view.findingMarks().size() >= 2);
        QCOMPARE(view.findingMarks().front().cause, analysis::Cause::CpuContention);

        QVERIFY(server.press(Qt::Key_D, Qt::ControlModifier) && server.press(Qt::Key_Return));
        QCOMPARE(view.raisedRows().threads, (std::vector{server.thread(10), server.thread(20)}));
        QCOMPARE(view.raisedRows().finding,
                 test::findNamed<SentenceList>(server.window, "Findings")->currentIndex().data().toString());
        QVERIFY(view.visibleRange().contains(server.stall(1).begin) && view.visibleRange().length() < 400ms);
        QCOMPARE(view.overlay().size(), 3U);
        QCOMPARE(view.overlay()[1].thread, server.thread(20));
        QCOMPARE(view.overlay()[1].range, server.stall(1));

        for (const Qt::Key key : {Qt::Key_Period, Qt::Key_Comma}) {
            QVERIFY(server.press(Qt::Key_Return) && server.press(key));
            QVERIFY(view.markedRange()->overlaps(server.stall(0)));
        }
    }

    void thePathOfAFindingIsThatOfItsStallAndStaysInView()
    {
        Server server;
        QVERIFY(server.open());
        ViewState& view = server.view;
        QVERIFY(server.press(Qt::Key_D, Qt::ControlModifier) && server.press(Qt::Key_Return));
        const TimeRange stall = view.raisedRows().range;
        const auto drawn = [&] {
            const bool isPath = view.overlayKind() == OverlayKind::CriticalPath && !view.overlay().empty();
            return isPath ? TimeRange{view.overlay().front().range.begin, view.overlay().back().range.end}
                          : TimeRange();
        };
        QVERIFY(server.press(Qt::Key_3, Qt::ControlModifier));
        QCOMPARE(drawn(), stall);
        QVERIFY(server.press(Qt::Key_5, Qt::ControlModifier));
        QCOMPARE(drawn(), stall);

        QVERIFY(server.press(Qt::Key_3, Qt::ControlModifier));
        test::drag(server.window.workspace().timeline().viewport(), Qt::LeftButton, {500, 100}, {700, 100});
        QVERIFY(test::settle(server.front()));
        QCOMPARE(drawn(), view.selectedRange());
        QVERIFY(server.press(Qt::Key_Escape));
        QVERIFY(!view.selectedRange() && drawn().length() > 2s);
        QVERIFY(server.press(Qt::Key_Escape));
        QVERIFY(view.overlay().empty() && view.raisedRows().threads.empty());
    }

    void noLineEndsBetweenANumberAndItsUnit()
    {
        Server server;
        QVERIFY(server.open());
        QVERIFY(server.front().findChild<QLabel*>("explanation")->text().contains("195\u00a0ms"));
        QCOMPARE(withUnitsAttached("22 % of 3 stops, 5 min or 1.5 MiB"),
                 "22\u00a0% of 3 stops, 5\u00a0min or 1.5\u00a0MiB");
    }

    void aCalmRangeSaysSo()
    {
        Server server;
        QVERIFY(server.open());
        server.view.setSelectedRange(TimeRange{server.view.origin() + 100ms, server.view.origin() + 900ms});
        QVERIFY(test::settle(server.front()));
        QCOMPARE(test::emptyHeadline(server.front()), analysis::nothingStandsOut);
        QVERIFY(server.view.findingMarks().empty());
    }

    void whyExplainsAStateARangeAndASpan()
    {
        Server server;
        QVERIFY(server.open());
        ViewState& view = server.view;
        view.selectStateAt(RowId::of(server.thread(10)), server.stall(0).begin);
        QVERIFY(server.press(Qt::Key_Y));
        QCOMPARE(server.front().title(), "Why?");
        QCOMPARE(view.raisedRows().range, server.stall(0));
        QVERIFY(server.front().findChild<QLabel*>("explanation")->text().contains("t20"));

        const TimeRange range{server.stall(1).begin - 20ms, server.stall(1).end + 20ms};
        view.setSelectedRange(range);
        QVERIFY(server.press(Qt::Key_Y));
        QCOMPARE(view.raisedRows().range, range);
        test::clickRow(*test::findNamed<SentenceList>(server.front(), "Chain from victim to culprit"), 0);
        QCOMPARE(view.markedRange(), server.stall(1));

        QVERIFY(server.press(Qt::Key_Escape) && server.press(Qt::Key_L, Qt::ControlModifier));
        auto* slowest = test::findNamed<TableView>(server.front(), "Slowest spans");
        QVERIFY(slowest->model()->index(1, 1).data().toString().startsWith("CPU contention: t20"));
        slowest->setFocus();
        slowest->selectTableRow(1);
        QVERIFY(server.press(Qt::Key_Y));
        QCOMPARE(view.raisedRows().title, "app:request, 97.0 ms");
    }

    void theSlowestSpansAreSetAgainstTheMedian()
    {
        Server server;
        QVERIFY(server.open() && server.press(Qt::Key_L, Qt::ControlModifier));
        QCOMPARE(test::textOfLabel(server.front(), "contrast"),
                 "The slowest 1 % take 147 ms on average, against a median of 2.00 ms. The extra time: CPU contention "
                 "100 %.");
    }

    void whyExplainsAPauseOnItsLane()
    {
        MainWindow window({.paths = {test::recording("jvm-g1")}});
        QVERIFY(test::settle(window));
        ViewState& view = window.view();
        const analysis::StopCause longest = analysis::stopCauses(*view.trace(), view.analysedRange()).front();
        const LaneId stops = view.trace()->laneGroups.back().lanes.front();
        view.selectStateAt(RowId::ofSpans(stops), longest.stop->range.begin + 400ms);
        test::press(window, Qt::Key_Y);
        QTRY_COMPARE(view.raisedRows().title, "Pause Remark, 906 ms");
        QVERIFY(view.raisedRows().finding.contains("noisy-neighbor"));
    }

    void noTwoCausesShareAColour()
    {
        for (const Theme* colors : {&Theme::light(), &Theme::dark()}) {
            QSet<QRgb> seen;
            for (std::size_t cause = 0; cause < analysis::causeCount; ++cause)
                seen << causeColor(static_cast<analysis::Cause>(cause), *colors).rgb();
            QCOMPARE(static_cast<std::size_t>(seen.size()), analysis::causeCount);
        }
    }
};

} // namespace stallview::ui

using stallview::ui::FindingsPanelTest;
STALLVIEW_TEST(FindingsPanelTest)
#include "findings_panel_test.moc"
