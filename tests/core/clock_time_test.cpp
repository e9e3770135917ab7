#include "core/model/clock_time.h"

#include "core/model/text.h"
#include "tests/support/local_zone.h"
#include "tests/support/test_registry.h"

#include <random>

namespace stallview {

class ClockTimeTest : public QObject {
    Q_OBJECT

    // The epoch seconds are those of `date -d TIME +%s`.
    /// 2026-03-10 15:26:40 CET.
    static constexpr Time march{1'773'152'800s};
    /// 2026-10-25 00:00 CEST, three hours before the clocks go back.
    static constexpr Time autumn{1'792'879'200s};

    test::LocalZone m_zone{test::centralEurope};

    static QString read(const QString& text, const TimeContext& context)
    {
        const Result<Time> time = parseTime(text, context);
        return time ? formatOffset(*time - context.extent.begin, 1) : time.error().message;
    }

private slots:
    void longDurationsHaveTwoUnits()
    {
        QCOMPARE(formatDuration(99'940ms), "99.9 s");
        QCOMPARE(formatDuration(99'950ms), "1 min 40 s");
        QCOMPARE(formatDuration(-477s), "-7 min 57 s");
        QCOMPARE(formatDuration(3'599'600ms), "1 h");
        QCOMPARE(formatDuration(73'023s), "20 h 17 min");
        QCOMPARE(formatDuration(146h + 31min), "6 d 3 h");
    }

    void writtenOffsetsReadBack()
    {
        std::mt19937_64 random(3);
        for (int round = 0; round < 500; ++round) {
            const Duration offset(static_cast<std::int64_t>(random()) >> (8 + random() % 50));
            QCOMPARE(parseDuration(formatOffset(offset)), offset);
        }
        QCOMPARE(parseDuration("1h30m"), 90min);
        for (const char* wrong : {"", "-", "h", "5", "1s1h", "1h1h", "1h-5m", "1h5", "99999999d"})
            QVERIFY2(!parseDuration(wrong), wrong);
    }

    void readsEveryForm()
    {
        const TimeContext day{{march, march + 23h}};
        QCOMPARE(read("22h", day), "22 h 00 min 00.0 s");
        QCOMPARE(read("1773152801500000000", day), "1.5 s");
        for (const char* text : {"03:00", "3:00:00", "02:00Z", "07:45+05:45", "2026-03-11T03:00:00.000+0100",
                                 "2026-03-11 03:00", "2026-03-10T21:00:00,0-05", "2026-03-11 02:00:00 UTC"})
            QCOMPARE(read(text, day), "11 h 33 min 20.0 s");
        QCOMPARE(read("2026-03-11", day), "8 h 33 min 20.0 s");
        QCOMPARE(read("15:26", day), "-40.0 s");
        QCOMPARE(read("14:30", day), "23 h 03 min 20.0 s");
        QCOMPARE(read("02:00", {day.extent, DayClock::Zoneless}), "11 h 33 min 20.0 s");
        for (const char* wrong : {"", "24:00", "3:5", "2026-02-30", "2026-03-11T", "9999-01-01", "Z", "-5", "1.5"})
            QVERIFY2(!isTimeText(wrong) && !parseTime(wrong, day), wrong);
    }

    void saysWhyATimeIsAmbiguous()
    {
        QCOMPARE(read("16:00", {{march, march + 25h}}), "\"16:00\" occurs twice in the recording. Say which: "
                                                        "2026-03-10T16:00:00+01:00 or 2026-03-11T16:00:00+01:00.");
        QVERIFY(read("16:00", {{march, march + 900h}}).contains("on several days"));
        const TimeContext night{{autumn, autumn + 6h}};
        QVERIFY(read("2026-10-25 02:30", night).endsWith("2026-10-25T02:30:00+02:00 or 2026-10-25T02:30:00+01:00."));
        QCOMPARE(read("02:30+01:00", night), "3 h 30 min 00.0 s");
        QCOMPARE(read("04:00", night), "5 h 00 min 00.0 s");
        QVERIFY(read("2026-03-29 02:30", night).contains("put forward"));
        QVERIFY(read("03:00", {{Time(), Time(30h)}, DayClock::None}).contains("the recording has none"));
        QVERIFY(read("03:00+01", {night.extent, DayClock::Zoneless}).contains("the log names none"));
    }
};

STALLVIEW_TEST(ClockTimeTest)

} // namespace stallview

#include "clock_time_test.moc"
