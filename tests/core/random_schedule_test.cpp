#include "tests/support/random_schedule.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <QTemporaryDir>

#include <random>

using namespace stallview;

class RandomScheduleTest : public QObject {
    Q_OBJECT

private slots:
    void statesAreThoseOfTheSimulation_data()
    {
        QTest::addColumn<int>("seed");
        for (int seed = 1; seed <= 12; ++seed)
            QTest::addRow("%d", seed) << seed;
    }

    void statesAreThoseOfTheSimulation()
    {
        QFETCH(int, seed);
        const test::ScheduleShape shape{.cpus = 1 + seed % 5, .threads = 2 + seed * 3, .bias = seed % 3 * 0.45};
        const test::CtfWriter::Options options{.cpus = shape.cpus, .eventsPerPacket = seed % 2 == 0 ? 40 : 5000};
        test::CtfWriter writer(options);
        const test::Schedule truth = test::simulateSchedule(writer, shape, seed);
        const QTemporaryDir folder;
        writer.write(folder.path());
        const TracePtr trace = test::load({folder.path()});
        QCOMPARE(test::warningsOf(*trace), QString());
        QCOMPARE(test::firstInconsistency(*trace), QString());
        QCOMPARE(trace->threads.size(), truth.changes.size());

        std::mt19937_64 random(seed);
        for (const Thread& thread : trace->threads) {
            const auto& changes = truth.changes.at(valueOf(thread.tid));
            const auto timeOf = [&](std::size_t i) {
                return i < changes.size() ? options.origin + Duration(changes[i].first) : trace->extent.end;
            };
            const TimeRange part{timeOf(random() % changes.size()) - 7ns, timeOf(random() % changes.size()) + 7ns};
            for (const TimeRange range : {trace->extent, part}) {
                StateTotals expected;
                for (std::size_t i = 0; i < changes.size(); ++i) {
                    if (const std::optional<State> state = changes[i].second)
                        expected[*state] += TimeRange{timeOf(i), timeOf(i + 1)}.clippedTo(range).length();
                }
                QVERIFY(thread.states.totals(range) == expected);
            }
        }
        for (const int jobs : {1, 5})
            QCOMPARE(test::firstDifference(*trace, **load::loadTrace({{folder.path()}, jobs, false})), QString());
    }
};

STALLVIEW_TEST(RandomScheduleTest)
#include "random_schedule_test.moc"
