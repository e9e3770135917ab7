#include "ui/timeline/time_scale.h"

#include "tests/support/local_zone.h"
#include "tests/support/test_registry.h"

#include <random>

namespace stallview::ui {

class TimeScaleTest : public QObject {
    Q_OBJECT

    static constexpr Time origin = timeFromNs(1'700'000'000'123'456'789);

private slots:
    void bucketsTileTheColumns()
    {
        std::mt19937_64 random(7);
        for (int round = 0; round < 300; ++round) {
            const Time begin = origin + Duration(random() % 1'000'000'000'000);
            const Duration length(100 + random() % (std::int64_t{1} << (random() % 44)));
            const TimeScale scale({begin, begin + length}, origin, 200, 900, 1 + static_cast<double>(round % 5) / 4);
            const Buckets buckets = scale.buckets(1 + round % 3);
            QCOMPARE(buckets.columns.front(), 0);
            QCOMPARE(buckets.columns.back(), scale.columns());
            QVERIFY(std::ranges::is_sorted(buckets.times));
            QVERIFY(!buckets.range(0).empty());
            QVERIFY(std::chrono::abs(buckets.times.front() - begin) <= scale.durationOf(1) + 1ns);
            QVERIFY(std::chrono::abs(buckets.times.back() - begin - length) <= scale.durationOf(1) + 1ns);
            const Time inside = begin + length / 3;
            QVERIFY(std::chrono::abs(scale.timeAt(scale.xOf(inside)) - inside) <= 1ns);
        }
    }

    void panningKeepsTheGrid()
    {
        const Duration length = 123'456'789ns;
        const Buckets before = TimeScale({origin + 1s, origin + 1s + length}, origin, 0, 1000, 1).buckets(3);
        const Time moved = origin + 1s + 7'654'321ns;
        const Buckets after = TimeScale({moved, moved + length}, origin, 0, 1000, 1).buckets(3);
        QVERIFY(std::includes(before.times.begin(), before.times.end(), after.times.begin() + 1,
                              after.times.begin() + 300));
    }

    void zoomKeepsTheAnchor()
    {
        QCOMPARE(zoomed({origin, origin + 1000ns}, origin + 200ns, 0.5), (TimeRange{origin + 100ns, origin + 600ns}));
    }

    void ticksAreRound_data()
    {
        QTest::addColumn<qint64>("spacingNs");
        QTest::addColumn<bool>("utc");
        QTest::addColumn<QString>("first");
        QTest::newRow("seconds") << qint64{900'000'000} << false << "2 s";
        QTest::newRow("fifths") << qint64{150'000'000} << false << "1.4 s";
        QTest::newRow("five ms") << qint64{2'000'001} << false << "1.235 s";
        QTest::newRow("time of day") << qint64{400'000'000} << true << "22:13:21.5";
    }

    void ticksAreRound()
    {
        QFETCH(qint64, spacingNs);
        QFETCH(bool, utc);
        QFETCH(QString, first);
        const TimeMode mode = utc ? TimeMode::Utc : TimeMode::Relative;
        const Ticks ticks = ticksIn({origin + 1234ms, origin + 5s}, Duration(spacingNs), origin, mode);
        QCOMPARE(ticks.label(ticks.times.at(0)), first);
    }

    void ticksOfLongRangesFollowTheClock()
    {
        const auto labels = [](Time begin, Duration length, Duration spacing, TimeMode mode) {
            const Ticks ticks = ticksIn({begin, begin + length}, spacing, begin, mode);
            QStringList texts;
            for (const Time time : ticks.times)
                texts << ticks.label(time);
            return texts.join(", ");
        };
        QCOMPARE(labels(origin, 90min, 20min, TimeMode::Relative), "0 s, 30 min, 1 h, 1 h 30 min");
        QCOMPARE(labels(origin, 36h, 7h, TimeMode::Relative), "0 s, 12 h, 1 d, 1 d 12 h");
        QCOMPARE(labels(origin, 4h, 50min, TimeMode::Utc), "23:00, Wed 15 Nov, 01:00, 02:00");
        {
            const test::LocalZone zone(test::nepal);
            QCOMPARE(labels(origin, 24h, 5h, TimeMode::Local), "06:00, 12:00, 18:00, Thu 16 Nov");
        }
        const test::LocalZone zone(test::centralEurope);
        // The midnights before the clocks go back and forward in 2026.
        const Time autumn{1'792'879'200s};
        const Time spring{1'774'738'800s};
        QCOMPARE(labels(autumn, 4h, 1h, TimeMode::Local), "Sun 25 Oct, 01:00, 02:00, 02:00, 03:00");
        QCOMPARE(labels(autumn, 50h, 20h, TimeMode::Local), "Sun 25 Oct, Mon 26 Oct, Tue 27 Oct");
        QCOMPARE(labels(spring, 3h, 1h, TimeMode::Local), "Sun 29 Mar, 01:00, 03:00, 04:00");
        QCOMPARE(labels(spring, 24h, 6h, TimeMode::Local), "Sun 29 Mar, 06:00, 12:00, 18:00, Mon 30 Mar");
    }
};

STALLVIEW_TEST(TimeScaleTest)

} // namespace stallview::ui

#include "time_scale_test.moc"
