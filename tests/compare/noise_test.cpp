#include "core/analysis/case_sample.h"
#include "core/analysis/significance.h"
#include "tests/compare/compare_helpers.h"
#include "tests/support/test_registry.h"

#include <QRandomGenerator>

#include <cmath>
#include <numbers>
#include <numeric>

using namespace stallview;
using analysis::Verdict;

class ComparisonNoiseTest : public QObject {
    Q_OBJECT

    QRandomGenerator m_random;

    double uniform() { return 1 - m_random.generateDouble(); }
    double normal() { return std::sqrt(-2 * std::log(uniform())) * std::cos(2 * std::numbers::pi * uniform()); }

    /// A new run's source of lengths, in milliseconds.
    std::function<double()> runOf(const QString& shape)
    {
        if (shape == "exponential")
            return [this] { return -10 * std::log(uniform()); };
        if (shape == "pareto")
            return [this] { return std::min(5 / uniform(), 1e6); };
        if (shape == "two modes")
            return [this] { return (uniform() < 0.5 ? 2 : 80) * std::exp(0.1 * normal()); };
        if (shape.startsWith("wandering")) {
            return [this, memory = shape == "wandering" ? 0.8 : 0.95, level = 0.3 * normal()]() mutable {
                level = memory * level + 0.3 * std::sqrt(1 - memory * memory) * normal();
                return 10 * std::exp(level + 0.2 * normal());
            };
        }
        if (shape == "hiccups") {
            return [this, left = 0]() mutable {
                left = uniform() < 0.005 ? 15 : left - 1;
                return (left > 0 ? 300 : 10) * std::exp(0.3 * normal());
            };
        }
        const double level = shape == "another day" ? 0.04 * normal() : 0;
        return [this, level] { return 10 * std::exp(level + 0.5 * normal()); };
    }

    static TracePtr traceOf(int count, const std::function<double()>& next)
    {
        return test::requestTrace(count, [&](int) { return test::ScriptedRequest{next()}; });
    }

private slots:
    void init() { m_random.seed(16); }

    void runsOfOneDistributionSeldomDiffer_data()
    {
        QTest::addColumn<QString>("shape");
        for (const char* shape : {"log-normal", "exponential", "pareto", "two modes", "wandering", "wandering slowly",
                                  "hiccups", "another day"})
            QTest::newRow(shape) << shape;
    }

    void runsOfOneDistributionSeldomDiffer()
    {
        QFETCH(QString, shape);
        constexpr int pairs = 60;
        int alarms = 0;
        for (int pair = 0; pair < pairs; ++pair) {
            // A run that is shorter than the machine's moods cannot tell them from a change.
            const int count = shape == "wandering slowly" ? 100 : std::array{8, 30, 60, 200}[pair % 4];
            const TracePtr before = traceOf(count, runOf(shape));
            const analysis::Comparison comparison = test::compared(before, traceOf(count * 3 / 2, runOf(shape)));
            QVERIFY(test::changeNamed(comparison, "request"));
            alarms += std::ranges::any_of(comparison.changes, &analysis::Change::isChange) ? 1 : 0;
        }
        QVERIFY2(alarms * 20 <= pairs, qPrintable(QString::number(alarms)));
    }

    void manyKindsRaiseNoMoreAlarms()
    {
        constexpr int pairs = 20;
        const auto run = [&] {
            return test::requestTrace(400, [&](int i) {
                return test::ScriptedRequest{10 * std::exp(2 * normal()), QString::number(i % 20)};
            });
        };
        int alarms = 0;
        for (int pair = 0; pair < pairs; ++pair) {
            const TracePtr before = run();
            const analysis::Comparison comparison = test::compared(before, run());
            QVERIFY(comparison.changes.size() >= 40);
            alarms += std::ranges::any_of(comparison.changes, &analysis::Change::isChange) ? 1 : 0;
        }
        QVERIFY(alarms * 20 <= pairs);
    }

    void plantedChangesAreFound_data()
    {
        QTest::addColumn<QString>("shape");
        QTest::addColumn<int>("count");
        QTest::addColumn<double>("factor");
        QTest::addColumn<double>("share");
        QTest::newRow("half as much again") << "log-normal" << 200 << 1.5 << 1.0;
        QTest::newRow("few cases") << "log-normal" << 12 << 4.0 << 1.0;
        QTest::newRow("heavy tail") << "pareto" << 100 << 2.5 << 1.0;
        QTest::newRow("on a drifting machine") << "wandering" << 200 << 3.0 << 1.0;
        QTest::newRow("only the tail") << "log-normal" << 600 << 30.0 << 0.05;
    }

    void plantedChangesAreFound()
    {
        QFETCH(QString, shape);
        QFETCH(int, count);
        QFETCH(double, factor);
        QFETCH(double, share);
        constexpr int trials = 10;
        int found = 0;
        for (int trial = 0; trial < trials; ++trial) {
            const TracePtr usual = traceOf(count, runOf(shape));
            const TracePtr slow =
                traceOf(count, [&, next = runOf(shape)] { return next() * (uniform() <= share ? factor : 1); });
            const analysis::Change rise = test::compared(usual, slow).changes.front();
            found += rise.verdict == Verdict::Worse && (rise.measure == "median" || share < 1 || shape == "pareto") &&
                     test::compared(slow, usual).changes.front().verdict == Verdict::Better;
        }
        QVERIFY2(found * 10 >= trials * 9, qPrintable(QString::number(found)));
    }

    void aSureButTinyChangeIsNone()
    {
        const TracePtr before = traceOf(500, [&] { return 100 + uniform(); });
        QCOMPARE(test::compared(before, traceOf(500, [&] { return 104 + uniform(); })).changes.front().verdict,
                 Verdict::Same);
        QCOMPARE(test::compared(before, traceOf(500, [&] { return 115 + uniform(); })).changes.front().sureness,
                 analysis::Sureness::AlmostCertain);
    }

    void ratesOfOneProcessSeldomDiffer()
    {
        constexpr int pairs = 900;
        int alarms = 0;
        for (int pair = 0; pair < pairs; ++pair) {
            analysis::BeforeAndAfter<std::vector<double>> slices;
            for (std::vector<double>* rates : {&slices.before, &slices.after}) {
                for (int i = 0; i < 10; ++i)
                    rates->push_back(
                        std::array{-std::log(uniform()), 1 / uniform(), std::floor(2 * uniform())}[pair % 3]);
            }
            alarms += analysis::shiftOfRates(slices, 0.25).chance < 0.01 ? 1 : 0;
        }
        QVERIFY(alarms * 100 <= pairs);
    }

    void studentsDistributionMatchesItsTables()
    {
        for (const auto& [t, degrees, chance] : {std::tuple(12.706, 1, 0.05), std::tuple(9.925, 2, 0.01),
                                                 std::tuple(4.781, 9, 0.001), std::tuple(2.101, 18, 0.05)})
            QVERIFY(std::abs(analysis::studentChance(t, degrees) / chance - 1) < 0.002);
    }

    void aSampleStandsForAllItsCases()
    {
        constexpr std::int64_t count = 60'000;
        analysis::CaseSample sample;
        for (std::int64_t i = 1; i <= count; ++i)
            sample.add({{Time(), timeFromNs(i)}});
        QCOMPARE(sample.total().count(), count * (count + 1) / 2);
        QCOMPARE(sample.longest().range.length().count(), count);
        const std::vector<std::int64_t> bins = sample.histogram();
        QCOMPARE(std::accumulate(bins.begin(), bins.end(), std::int64_t{0}), count);
        QCOMPARE(sample.kept().size(), analysis::CaseSample::mostKept);
        const auto early = std::ranges::count_if(
            sample.kept(), [](const analysis::LatencyCase& one) { return one.range.length().count() <= count / 2; });
        QVERIFY(std::abs(early - 10'000) < 300);
    }
};

STALLVIEW_TEST(ComparisonNoiseTest)
#include "noise_test.moc"
