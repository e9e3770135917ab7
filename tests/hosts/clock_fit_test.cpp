#include "core/source/clock_fit.h"
#include "tests/hosts/packet_script.h"
#include "tests/support/test_registry.h"

#include <random>

using namespace stallview;

namespace {

/// Three hosts, of which the first has the true time.
class PlantedHosts {
public:
    static constexpr Duration length = 20s;

    PlantedHosts(unsigned seed, bool isRing) : m_random(seed)
    {
        for (int host = 1; host < 3; ++host) {
            const Duration reach = std::array<Duration, 3>{1ms, 10s, 24h * 3650}.at(m_random() % 3);
            m_ahead.at(host) = {between(-reach, reach), test::scriptOrigin,
                                std::uniform_real_distribution(-4e-4, 4e-4)(m_random)};
        }
        talk(0, 1);
        talk(1, 2);
        if (isRing)
            talk(2, 0);
    }

    Time own(int host, Duration sinceStart) const { return m_ahead.at(host).placed(test::scriptOrigin + sinceStart); }
    std::vector<TimeRange> recorded() const
    {
        return {{own(0, 0s), own(0, length)}, {own(1, 0s), own(1, length)}, {own(2, 0s), own(2, length)}};
    }

    std::vector<source::Crossing> crossings;

private:
    Duration between(Duration low, Duration high)
    {
        return Duration(std::uniform_int_distribution(low.count(), high.count())(m_random));
    }

    /// Each way has a least delay of its own, and a few packets are held up for long.
    void talk(int left, int right)
    {
        for (const auto& [from, to] : {std::pair(left, right), std::pair(right, left)}) {
            const Duration least = between(5us, 500us);
            for (auto packets = 100 + m_random() % 100; packets > 0; --packets) {
                const Duration sent = between(1s, length - 1s);
                const Duration delay = least + between(0ns, m_random() % 10 == 0 ? 200ms : 300us);
                crossings.push_back(
                    {static_cast<HostId>(from), static_cast<HostId>(to), own(from, sent), own(to, sent + delay)});
            }
        }
    }

    std::mt19937_64 m_random;
    std::array<ClockCorrection, 3> m_ahead;
};

} // namespace

class ClockFitTest : public QObject {
    Q_OBJECT

    static Time at(Duration sinceStart) { return test::scriptOrigin + sinceStart; }
    static std::vector<TimeRange> tenSecondsEach(std::size_t hosts) { return {hosts, TimeRange{at(0s), at(10s)}}; }
    static constexpr HostId first{0}, second{1}, third{2};

private slots:
    void plantedClocksAreFoundWithinTheStatedBound()
    {
        for (unsigned seed = 0; seed < 200; ++seed) {
            const QByteArray which = "seed " + QByteArray::number(seed);
            const PlantedHosts hosts(seed, seed % 2 == 0);
            const std::vector<HostClock> clocks = source::fitHostClocks(hosts.recorded(), hosts.crossings);
            QVERIFY2(clocks[0] == HostClock(), which);
            for (const source::Crossing& each : hosts.crossings)
                QVERIFY2(clocks[indexOf(each.from)].correction.placed(each.sent) <=
                             clocks[indexOf(each.to)].correction.placed(each.received),
                         which);
            for (int host = 1; host < 3; ++host) {
                const HostClock& clock = clocks[host];
                QVERIFY2(clock.method == HostClock::Method::Packets && clock.root == first, which);
                const Duration bound = clock.uncertaintyAtEnds.value_or(Duration::max());
                QVERIFY2(bound < 3ms, which);
                for (const Duration time : {0ns, PlantedHosts::length / 2, PlantedHosts::length})
                    QVERIFY2(std::chrono::abs(clock.correction.placed(hosts.own(host, time)) - at(time)) <= bound,
                             which);
            }
        }
    }

    void oneExchangeGivesItsMiddleAndNoDrift()
    {
        const HostClock clock = source::fitHostClocks(
            tenSecondsEach(2), {{first, second, at(1000ms), at(4001ms)}, {second, first, at(4002ms), at(1003ms)}})[1];
        QCOMPARE(clock.correction.offset, -3s);
        QVERIFY(std::abs(clock.correction.drift) < 1e-9);
        QCOMPARE(clock.uncertainty.value_or(0ns) / 10us, 100);
        // Six seconds on, at the steepest drift.
        QCOMPARE(clock.uncertaintyAtEnds.value_or(0ns) / 1ms, 6);
    }

    void packetsOneWayFitNothing()
    {
        const HostClock clock = source::fitHostClocks(tenSecondsEach(2), {{first, second, at(1s), at(4s)}})[1];
        QVERIFY(clock.method == HostClock::Method::None && clock.correction == ClockCorrection());
    }

    void aClockThatJumpsHasNoBound()
    {
        const HostClock clock = source::fitHostClocks(tenSecondsEach(2), {{first, second, at(1000ms), at(1001ms)},
                                                                          {second, first, at(1002ms), at(1003ms)},
                                                                          {first, second, at(2000ms), at(2501ms)},
                                                                          {second, first, at(2502ms), at(2003ms)}})[1];
        QVERIFY(clock.method == HostClock::Method::Packets && !clock.uncertainty);
    }

    void aHostIsFittedToOneThatWasSetByHand()
    {
        const std::vector<HostClock> clocks = source::fitHostClocks(
            tenSecondsEach(3), {{second, third, at(1000ms), at(4001ms)}, {third, second, at(4002ms), at(1003ms)}},
            {{second, 5s}});
        QCOMPARE(clocks[1].correction.offset, 5s);
        QCOMPARE(clocks[2].correction.offset, 2s);
        QVERIFY(clocks[2].root == second);
    }
};

STALLVIEW_TEST(ClockFitTest)
#include "clock_fit_test.moc"
