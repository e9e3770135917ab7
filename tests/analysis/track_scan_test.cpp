#include "core/analysis/track_scan.h"
#include "core/model/memory_store.h"
#include "core/model/track_builder.h"
#include "tests/support/test_registry.h"

#include <QTest>

#include <random>

using namespace stallview;

class TrackScanTest : public QObject {
    Q_OBJECT

private slots:
    void itVisitsTheWantedOfWhatForEachDoes()
    {
        std::mt19937_64 random(1);
        for (const int count : {0, 1, 2, 31, 32, 33, 64, 65, 700}) {
            MemoryStore store;
            std::vector<Time> edges{timeFromNs(1'700'000'000'000'000'000)};
            TrackBuilder builder(edges.back());
            for (int i = 0; i < count; ++i) {
                builder.change(edges.back(), Label(static_cast<State>(random() % stateCount), 1 + i % 2), store);
                // Many are empty, and many too long for one entry.
                edges.push_back(edges.back() + Duration(random() % (std::uint64_t{1} << random() % 4 * 12)));
            }
            const Track track = builder.finish(edges.back(), store);
            const auto anyTime = [&] { return edges[random() % edges.size()] + Duration(random() % 3) - 1ns; };
            for (int round = 0; round < 300; ++round) {
                const TimeRange range{anyTime(), anyTime()};
                const auto isWanted = [states = random()](State state) { return (states >> indexOf(state) & 1U) != 0; };
                std::vector<Interval> expected;
                track.forEach(range, [&](const Interval& interval) {
                    if (isWanted(interval.state()))
                        expected.push_back(interval);
                    return true;
                });
                std::vector<Interval> found;
                analysis::scanTrack(track, range, {}, isWanted, [&](const Interval& one) { found.push_back(one); });
                QVERIFY(found == expected);
            }
        }
    }
};

STALLVIEW_TEST(TrackScanTest)
#include "track_scan_test.moc"
