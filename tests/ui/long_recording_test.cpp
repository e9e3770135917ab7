#include "tests/support/local_zone.h"
#include "tests/support/test_registry.h"
#include "tests/ui/gc_log_file.h"
#include "tests/ui/window_helpers.h"
#include "ui/panels/parts/chart.h"
#include "ui/settings.h"
#include "ui/timeline/lane_pixels.h"

#include <QJsonArray>

#include <set>

namespace stallview::ui {

class LongRecordingTest : public QObject {
    Q_OBJECT

    test::LocalZone m_zone{test::centralEurope};
    QTemporaryDir m_folder;
    /// From 15:00 for 26 hours, with long pauses at 20:00 and, the longest, at 05:00.
    QString m_log =
        test::writeGcLog(m_folder.filePath("day.log"), "2026-03-10T15:00:00+01:00", 1min, 26 * 60, [](Duration uptime) {
            return uptime == 14h ? 6s : uptime == 5h ? 300ms : 10ms;
        });

private slots:
    void aDaysLogShowsTheClockAndItsWorstMinute()
    {
        userSettings().clear();
        MainWindow window({.paths = {m_log}});
        QVERIFY(test::settle(window));
        const ViewState& view = window.view();
        QTRY_VERIFY(test::findNamed<Chart>(window, "Stops over time"));
        const Chart* stops = test::findNamed<Chart>(window, "Stops over time");
        QTRY_VERIFY(stops->xAxis->tickVectorLabels().contains("Wed 11 Mar"));
        QCOMPARE(stops->yAxis->scaleType(), QCPAxis::stLogarithmic);

        QTRY_VERIFY(std::ranges::any_of(window.findChildren<QLabel*>(), [](const QLabel* label) {
            return label->isVisible() && label->text().contains("Press G");
        }));
        test::press(window, Qt::Key_G);
        QVERIFY(view.markedRange().value().contains(view.origin() + 14h - 3s));
        QCOMPARE(view.timeText(view.origin() + 14h), "2026-03-11 05:00:00.000");
        QVERIFY(view.raisedRows().finding.contains("of its worst minute"));
    }

    void everyOutlierStandsAboveTheUsualPauses()
    {
        const TracePtr trace = test::load({m_log});
        const Buckets buckets = TimeScale(trace->extent, trace->extent.begin, 0, 700, 1).buckets();
        const auto stops = std::ranges::find_if(trace->lanes, [](const Lane& lane) { return lane.spans(); });
        std::set<float> heights;
        for (const PixelRun& run :
             spanRuns(spanTotals(stops->spans()->outermostFrom(0), buckets), buckets, Theme::light()))
            heights.insert(std::round((run.layers[0].height + (run.layerCount > 1 ? run.layers[1].height : 0)) * 10));
        QCOMPARE(heights, (std::set<float>{2, 6, 10}));
    }

    void commandsTakeClockTimes()
    {
        const auto pauses = [&](const QString& from, const QString& to) {
            return test::runStallview({"pauses", "--format", "json", "--from", from, "--to", to, m_log},
                                      {QString("TZ=") + test::centralEurope});
        };
        const QJsonArray found = pauses("04:59:30", "14h30s").json().array();
        QCOMPARE(found.size(), 1);
        QCOMPARE(found[0]["duration_ns"].toInteger(), 6'000'000'000);
        const test::ProgramResult twice = pauses("16:00", "26h");
        QCOMPARE(twice.status, 2);
        QVERIFY(twice.err.contains("--from \"16:00\" occurs twice"));
    }
};

STALLVIEW_TEST(LongRecordingTest)

} // namespace stallview::ui

#include "long_recording_test.moc"
