#include "core/source/read_ahead.h"
#include "core/source/tournament.h"
#include "tests/support/test_registry.h"

#include <QTest>

#include <random>

using namespace stallview;

class MergingTest : public QObject {
    Q_OBJECT

    using Numbers = source::ReadAhead<int>;

private slots:
    void theWinnerIsTheFirstOfTheEarliest()
    {
        std::mt19937 random(1);
        for (const std::size_t streams : {1, 2, 3, 8, 37}) {
            source::Tournament tournament(streams);
            std::vector times(streams, Time::max());
            for (int step = 0; step < 2000; ++step) {
                const std::size_t stream = random() % streams;
                // Few values, so that ties are common.
                times[stream] = random() % 8 == 0 ? Time::max() : timeFromNs(std::int64_t(random() % 5) - 2);
                const source::Tournament::Entry winner = tournament.set(stream, times[stream]);
                const auto earliest = std::ranges::min_element(times);
                QCOMPARE(toNs(winner.time), toNs(*earliest));
                QCOMPARE(tournament.winner().stream, winner.stream);
                if (*earliest != Time::max())
                    QCOMPARE(winner.stream, std::size_t(earliest - times.begin()));
            }
        }
    }

    void everyBlockComesOnceAndInOrder()
    {
        for (const int count : {0, 1, 4, 5, 1000}) {
            Numbers numbers([count](const Numbers::NextToFill& nextToFill) {
                for (int i = 0; i < count; ++i)
                    *nextToFill() = i;
            });
            int expected = 0;
            while (const int* const number = numbers.next())
                QCOMPARE(*number, expected++);
            QCOMPARE(expected, count);
            QVERIFY(!numbers.next());
        }
    }

    void closingEndsAReaderThatIsOnlyAFewBlocksAhead()
    {
        int filled = 0;
        Numbers numbers([&](const Numbers::NextToFill& nextToFill) {
            while (int* const number = nextToFill())
                *number = ++filled;
        });
        QCOMPARE(*numbers.next(), 1);
        numbers.close();
        QVERIFY(filled <= 4);
    }

    void aFailureComesAfterTheBlocksThatWereFilled()
    {
        Numbers numbers([](const Numbers::NextToFill& nextToFill) {
            *nextToFill() = 7;
            *nextToFill() = -1;
            throw std::bad_alloc();
        });
        QCOMPARE(*numbers.next(), 7);
        QVERIFY_THROWS_EXCEPTION(std::bad_alloc, numbers.next());
    }
};

STALLVIEW_TEST(MergingTest)
#include "merging_test.moc"
