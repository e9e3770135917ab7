#include "core/analysis/disk_queue.h"
#include "core/analysis/latency.h"
#include "tests/io/io_helpers.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QRegularExpression>

#include <random>

using namespace stallview;

class DisksTest : public QObject {
    Q_OBJECT

    /// Spells out steps such as "issue 8+16 33", which are a sector, a count of them, and rwbs. They are of disk 8:0.
    static TracePtr blockTrace(QString script)
    {
        static const QRegularExpression step(R"((bio_queue|insert|issue|requeue|complete) (-?\d+)\+(\d+) (\w+))");
        script.replace(step, R"(block_rq_\1 dev=8388608 sector=\2 nr_sector=\3 rwbs=\4)");
        return test::scriptedTrace(2, {10, 11, 20}, script.replace("rq_bio", "bio"));
    }

    static QString toldTime(const Trace& trace, Time time)
    {
        return time == DiskRequest::unseen ? "?" : QString::number((time - trace.extent.begin) / 1ms);
    }

    /// "W4096 10 20 30 t11": kind and bytes, queued, issued, completed, asker.
    static QString toldRequests(const Trace& trace)
    {
        QStringList told;
        analysis::forEachRequestIn(trace.io.disks.at(0), trace.extent, [&](const DiskRequest& each) {
            told << QStringList{"RWFD"[indexOf(each.kind)] + QString::number(each.bytes), toldTime(trace, each.queued),
                                toldTime(trace, each.issued), toldTime(trace, each.time),
                                isThread(each.asker) ? trace.thread(each.asker).name : "?"}
                        .join(' ');
        });
        return told.join("; ");
    }

    static const CounterLane& depthOf(const Trace& trace)
    {
        return *trace.lane(trace.io.disks.at(0).depthLane).counter();
    }

    /// "0:0 10:1 30:?", without the last point.
    static QString toldDepth(const Trace& trace)
    {
        QStringList told;
        const Column<CounterPoint>& points = depthOf(trace).points;
        for (const CounterPoint& point : points.copyOf(0, points.size() - 1))
            told << toldTime(trace, point.time) + ':' + (point.isKnown() ? QString::number(point.value) : "?");
        return told.join(' ');
    }

    struct Simulated {
        QString script;
        /// Of each request, in milliseconds.
        std::vector<std::pair<int, int>> lives;
    };

    /// Events are lost in gaps during the first 20 s, and a few go missing unannounced from 55 s to 60 s.
    static Simulated simulate(unsigned seed)
    {
        std::mt19937 random(seed);
        const auto below = [&](int limit) { return int(random() % unsigned(limit)); };
        Simulated made{"1 0 insert 0+8 1; 3 0 issue 0+8 1; 901 0 complete 0+8 1; 130001 0 last;", {{1, 901}}};
        std::vector<std::pair<int, int>> gaps;
        for (int from = 2000; from < 18'000; from = gaps.back().second + 2 + 2 * below(1500)) {
            gaps.emplace_back(from, from + 2 + 2 * below(300));
            made.script += QStringLiteral("%1 0 loss %2;").arg(from).arg(gaps.back().second);
        }
        for (int i = 1; i <= 500; ++i) {
            const int queued = 1001 + 2 * below(i % 2 == 0 ? 10'000 : 60'000);
            const int issued = queued + (below(3) == 0 ? 0 : 2 + 2 * below(200));
            const int completed = issued + 2 + 2 * below(200);
            made.lives.emplace_back(queued, completed);
            const int missing = queued > 55'000 && queued < 60'000 ? below(6) : -1;
            const auto add = [&](int time, const char* what, bool isMissing) {
                const auto holds = [&](std::pair<int, int> gap) { return gap.first < time && time < gap.second; };
                if (!isMissing && std::ranges::none_of(gaps, holds))
                    made.script += QStringLiteral("%1 0 %2 %3+8 1;").arg(time).arg(what).arg(i * 8);
            };
            add(queued, "insert", queued == issued);
            add(issued, "issue", missing == 0);
            add(completed, "complete", missing == 1);
        }
        return made;
    }

private slots:
    void requests_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("requests");
        QTest::addColumn<QString>("depth");
        QTest::newRow("another thread issues it")
            << "5 0 run 11; 5 1 run 20; 10 0 insert 8+8 33; 20 1 issue 8+8 33; 30 1 complete 8+8 33"
            << "W4096 10 20 30 t11"
            << "0:0 10:1 30:0";
        QTest::newRow("an issue alone names no asker") << "5 0 run 11; 20 0 issue 8+8 4; 30 1 complete 8+8 4"
                                                       << "R4096 20 20 30 ?"
                                                       << "0:0 20:1 30:0";
        QTest::newRow("merged at the front and back")
            << "5 0 run 11; 10 0 bio_queue 16+8 1; 11 0 insert 16+8 1; 12 0 bio_queue 8+8 1; 13 0 insert 24+8 1;"
               "20 1 issue 8+24 1; 30 1 complete 8+24 1"
            << "W12288 10 20 30 t11"
            << "0:0 11:1 13:2 20:1 30:0";
        QTest::newRow("split") << "5 0 run 11; 10 0 bio_queue 8+16 1; 20 1 issue 8+8 1; 21 1 issue 16+8 1;"
                                  "30 1 complete 8+8 1; 31 1 complete 16+8 1"
                               << "W4096 10 20 30 t11; W4096 10 21 31 t11"
                               << "0:0 20:1 21:2 30:1 31:0";
        QTest::newRow("handed back") << "5 0 run 11; 10 0 insert 8+8 1; 20 1 issue 8+8 1; 21 1 requeue 8+8 1;"
                                        "22 1 insert 8+8 1; 25 1 issue 8+8 1; 30 1 complete 8+8 1"
                                     << "W4096 10 25 30 t11"
                                     << "0:0 10:1 30:0";
        QTest::newRow("completed in parts") << "20 0 issue 8+16 4; 30 0 complete 8+8 4; 40 0 complete 16+8 4"
                                            << "R8192 20 20 40 ?"
                                            << "0:0 20:1 40:0";
        QTest::newRow("a write to the first sector carries a flush")
            << "10 0 issue 0+8 33; 20 0 complete 0+8 33; 21 0 issue 0+0 1280; 30 0 complete -1+0 1280;"
               "31 0 complete 0+0 33"
            << "W4096 10 10 20 ?; F0 21 21 30 ?"
            << "0:0 10:1 20:0 21:1 30:0";
        QTest::newRow("an empty write")
            << "5 0 run 11; 10 0 bio_queue 0+0 1057; 21 1 issue 0+0 1280; 30 1 complete -1+0 1280; 31 1 complete 0+0 33"
            << "F0 21 21 30 ?; W0 10 ? 31 t11"
            << "0:0 21:1 30:0";
        QTest::newRow("a flush before Linux 4.8")
            << "5 0 run 11; 10 0 insert 0+0 289; 21 1 issue -1+0 289; 30 1 complete -1+0 289; 31 1 complete 0+0 33"
            << "F0 21 21 30 ?; W0 10 ? 31 t11"
            << "0:0 21:1 30:0";
        QTest::newRow("perf's letters")
            << "10 0 issue 8+8 RA; 11 0 issue 0+0 FF; 12 0 issue 8+8 WFS; 13 0 issue 64+8 DS;"
               "20 0 complete 8+8 RA; 21 0 complete -1+0 FF; 22 0 complete 8+8 WFS; 23 0 complete 64+8 DS"
            << "R4096 10 10 20 ?; F0 11 11 21 ?; W4096 12 12 22 ?; D4096 13 13 23 ?"
            << "0:0 10:1 11:2 12:3 13:4 20:3 21:2 22:1 23:0";
        QTest::newRow("in flight at both ends") << "30 0 complete 8+8 4; 900 0 issue 16+8 4"
                                                << "R4096 ? ? 30 ?"
                                                << "0:? 30:0 900:1";
    }

    void requests()
    {
        QFETCH(QString, script);
        const TracePtr trace = blockTrace(script);
        QTEST(toldRequests(*trace), "requests");
        QTEST(toldDepth(*trace), "depth");
    }

    void theDepthIsRightOrUnknown()
    {
        for (unsigned seed = 1; seed <= 12; ++seed) {
            const Simulated made = simulate(seed);
            const TracePtr trace = blockTrace(made.script);
            int knownBetweenGaps = 0;
            for (int now = 0; now < 130'000; now += 7) {
                const auto isAlive = [&](std::pair<int, int> life) { return life.first <= now && now < life.second; };
                const CounterPoint point = *depthOf(*trace).points.latestAt(trace->extent.begin + now * 1ms);
                QVERIFY2(point.isKnown() ? point.value == double(std::ranges::count_if(made.lives, isAlive))
                                         : now < 91'000,
                         qPrintable(QStringLiteral("seed %1, %2 at %3 ms").arg(seed).arg(point.value).arg(now)));
                knownBetweenGaps += point.isKnown() && now > 3000 && now < 17'000 ? 7 : 0;
            }
            QVERIFY(knownBetweenGaps > 3000);
        }
    }

    void aRateIsExactInAnyRangeAndUnknownInAGap()
    {
        QString script = "500 1 loss 600;";
        for (int i = 0; i < 100; ++i)
            script += QStringLiteral("%1 0 complete 8+%2 4;").arg(100 + i).arg(i + 1);
        const TracePtr trace = blockTrace(script);
        QCOMPARE(trace->laneGroups.at(0).title, "Resources");
        QCOMPARE(trace->lanes.size(), 1U);
        const auto totals = [&](int from, int to) {
            return trace->lanes[0].counter()->totals(
                {trace->extent.begin + from * 1ms, trace->extent.begin + to * 1ms});
        };
        for (int count = 1; count <= 100; ++count)
            QCOMPARE(totals(100, 100 + count).integral, 512.0 * count * (count + 1) / 2);
        QCOMPARE(totals(100, 102).mean(), 3 * 512 / 0.002);
        QCOMPARE(totals(700, 800).mean(), 0.0);
        QVERIFY(!totals(510, 590).hasValue());
    }

    void whatWasNotRecordedIsNull()
    {
        const TracePtr trace = blockTrace("30 0 complete 8+8 1");
        QCOMPARE(test::toldCells(report::ioByDisk, *trace,
                                 {"name", "write_bytes", "latency_max_ns", "queue_max", "filled_by"}),
                 "8:0 4096 null null null");
        QCOMPARE(test::toldCells(report::ioByDisk, *trace, {"write_bytes"}, {}, "t10"), "null");
        QCOMPARE(report::ioByDisk.notRecorded(*trace).size(), 1U);
    }

    void whoFilledTheQueueAndWhoWaited()
    {
        const TracePtr trace = blockTrace(
            "5 0 run 10; 10 0 insert 8+8 1; 11 0 run 11; 20 0 insert 16+8 1; 21 0 run 20; 100 0 insert 64+8 1; 101 0 "
            "io;"
            "110 1 issue 8+8 1; 111 1 issue 16+8 1; 112 1 issue 64+8 1; 180 1 complete 8+8 1; 190 1 complete 16+8 1;"
            "200 1 complete 64+8 1; 201 1 waking 20@0; 202 0 run 20; 203 0 sleep;"
            "300 1 lttng_statedump_block_device dev=8388608 diskname=sda");
        const TimeRange blocked{trace->extent.begin + 101ms, trace->extent.begin + 201ms};
        const ThreadId victim = test::threadWithTid(*trace, 20);
        const std::optional<DiskId> disk = analysis::diskOfWait(*trace, victim, blocked);
        QVERIFY(disk);
        QCOMPARE(analysis::diskName(*trace, *disk), "sda");
        QVERIFY(!analysis::diskOfWait(*trace, test::threadWithTid(*trace, 10), blocked));

        const std::vector<analysis::QueueShare> shares = analysis::queueShares(*trace, *disk, blocked);
        QCOMPARE(shares.size(), 2U);
        QCOMPARE(shares[0].thread, test::threadWithTid(*trace, 11));
        QCOMPARE(shares[0].occupied, 79ms + 89ms);
        QCOMPARE(shares[1].share, 99.0 / (79 + 89 + 99));

        QCOMPARE(analysis::latencies(*trace, analysis::LatencyKind::Disk, trace->extent, 1).all.max, 170ms);
        QCOMPARE(analysis::latencies(*trace, analysis::LatencyKind::Disk, trace->extent, 1,
                                     {{analysis::ThreadFilter("t20")}})
                     .all.total,
                 100ms);
    }
};

STALLVIEW_TEST(DisksTest)
#include "disks_test.moc"
