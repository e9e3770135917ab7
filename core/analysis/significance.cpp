#include "core/analysis/significance.h"

#include "core/analysis/quantile.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace stallview::analysis {
namespace {

using Numbers = std::vector<double>;

constexpr std::size_t batchesOfRun = 10;
/// The median may use up this part of a subject's chance of a false alarm, and the high percentiles the rest.
constexpr double mediansPart = 0.5;

double sizeOf(const Numbers& values)
{
    return static_cast<double>(values.size());
}

double sumOf(const Numbers& values)
{
    return std::accumulate(values.begin(), values.end(), 0.0);
}

double meanOf(const Numbers& values)
{
    return sumOf(values) / sizeOf(values);
}

double varianceOf(const Numbers& values)
{
    const double mean = meanOf(values);
    double squares = 0;
    for (const double value : values)
        squares += (value - mean) * (value - mean);
    return squares / std::max(1.0, sizeOf(values) - 1);
}

double quantileOfSorted(const Numbers& sorted, double quantile)
{
    return sorted[positionOfQuantile(quantile, sorted.size())];
}

/// A figure for each of some runs of neighbours.
template <class Figure>
Numbers perBatch(const Numbers& values, std::size_t batches, Figure figureOf)
{
    batches = std::min(batches, values.size());
    const auto edge = [&](std::size_t i) {
        return values.begin() + static_cast<std::ptrdiff_t>(i * values.size() / batches);
    };
    Numbers figures;
    for (std::size_t i = 0; i < batches; ++i)
        figures.push_back(figureOf(Numbers(edge(i), edge(i + 1))));
    return figures;
}

/// Welch's test of a difference that should be positive, with the spread of the two means' parts.
double welchChance(double difference, const Numbers& one, const Numbers& other)
{
    const double first = varianceOf(one) / sizeOf(one);
    const double second = varianceOf(other) / sizeOf(other);
    if (difference <= 0 || first + second <= 0)
        return difference <= 0 ? 1 : 0;
    const double share = first / (first + second);
    const double degrees = 1 / (share * share / (sizeOf(one) - 1) + (1 - share) * (1 - share) / (sizeOf(other) - 1));
    return studentChance(difference / std::sqrt(first + second), std::max(1, static_cast<int>(degrees)));
}

/// The Mann-Whitney test, from the share of all pairs in which the one side's case is the longer.
double rankChance(double share, double count, double otherCount)
{
    const double deviation = std::sqrt((count + otherCount + 1) / (12 * count * otherCount));
    return std::min(1.0, std::erfc((share - 0.5) / deviation / std::numbers::sqrt2));
}

struct MeasuredRun {
    const Numbers& inTime;
    Numbers sorted = inTime;

    explicit MeasuredRun(const Numbers& lengths) : inTime(lengths) { std::ranges::sort(sorted); }

    /// For each case times the factor, the share of the other run's that are shorter. A tie counts half.
    Numbers placedAmong(const MeasuredRun& other, double factor) const
    {
        Numbers places;
        for (const double length : inTime) {
            const auto [from, to] = std::equal_range(other.sorted.begin(), other.sorted.end(), length * factor);
            places.push_back(static_cast<double>(from - other.sorted.begin() + (to - other.sorted.begin())) / 2 /
                             sizeOf(other.sorted));
        }
        return places;
    }

    /// How far the usual length wanders during the run, as a logarithm. Another run may well be off by as much.
    double drift() const
    {
        // Without the extremes, so that a warm-up or a single bad moment is no drift.
        const double least = quantileOfSorted(sorted, 0.1);
        const double most = quantileOfSorted(sorted, 0.9);
        Numbers logs;
        for (const double length : inTime)
            logs.push_back(std::log1p(std::clamp(length, least, most)));
        const Numbers means = perBatch(logs, std::min(batchesOfRun, logs.size() / 3), meanOf);
        // By chance alone, the batches seldom vary twice as much as is to be expected.
        const double byChance = 2 * varianceOf(logs) * sizeOf(means) / sizeOf(logs);
        return std::sqrt(std::max(0.0, varianceOf(means) - byChance));
    }
};

/// The ranks must say so, and so must the batches, which allow for neighbours being alike.
double chanceOfMedian(const MeasuredRun& slower, const MeasuredRun& faster, double factor)
{
    const Numbers places = slower.placedAmong(faster, 1 / factor);
    const double share = meanOf(places);
    return std::max(rankChance(share, sizeOf(slower.sorted), sizeOf(faster.sorted)),
                    welchChance(share - 0.5, perBatch(places, batchesOfRun, meanOf),
                                perBatch(faster.placedAmong(slower, factor), batchesOfRun, meanOf)));
}

/// How many cases reach a length.
struct SlowCases {
    double count = 0;
    /// How many of them come at once, as when one stall holds up several requests.
    double cluster = 1;

    SlowCases(const MeasuredRun& run, double length)
    {
        Numbers areSlow;
        for (const double each : run.inTime)
            areSlow.push_back(each >= length ? 1 : 0);
        const Numbers counts = perBatch(areSlow, 2 * batchesOfRun, sumOf);
        count = sumOf(counts);
        cluster = count > 0 ? std::max(1.0, varianceOf(counts) / meanOf(counts)) : 1;
    }
};

/// The chance of at most `most` hits in `tries`.
double binomialChance(int most, int tries, double hit)
{
    double logTerm = tries * std::log1p(-hit);
    double chance = 0;
    for (int hits = 0; hits <= most; ++hits) {
        chance += std::exp(logTerm);
        logTerm += std::log((tries - hits) * hit / ((hits + 1) * (1 - hit)));
    }
    return chance;
}

/// With no change, the slow cases would fall on the two sides in proportion to their sizes.
double chanceOfTail(const MeasuredRun& slower, const MeasuredRun& faster, double length, double factor)
{
    const SlowCases many(slower, length);
    const SlowCases few(faster, length / factor);
    const double cluster = std::max(many.cluster, few.cluster);
    const auto ofFew = static_cast<int>(std::ceil(few.count / cluster));
    const auto ofMany = static_cast<int>(std::lround(many.count / cluster));
    const double fastersShare = sizeOf(faster.sorted) / (sizeOf(faster.sorted) + sizeOf(slower.sorted));
    return 2 * binomialChance(ofFew, ofFew + ofMany, fastersShare);
}

} // namespace

std::vector<Shift> shiftsOfLengths(const BeforeAndAfter<Numbers>& lengths, double margin)
{
    const MeasuredRun before(lengths.before);
    const MeasuredRun after(lengths.after);
    const double fewest = std::min(sizeOf(before.sorted), sizeOf(after.sorted));
    std::vector<Shift> shifts;
    for (const double quantile : {0.5, 0.9, 0.95, 0.98, 0.99, 0.999}) {
        if (shifts.empty() || std::round((1 - quantile) * fewest) >= fewestComparedCases) {
            shifts.push_back(
                {quantile, {quantileOfSorted(before.sorted, quantile), quantileOfSorted(after.sorted, quantile)}});
        }
    }
    if (fewest < fewestComparedCases)
        return shifts;

    // A run of a few cases cannot show how it drifts.
    const double drift = std::exp(std::hypot(before.drift(), after.drift())) * (1 + 2 / fewest);
    const auto tails = static_cast<double>(shifts.size() - 1);
    for (Shift& shift : shifts) {
        const bool isMedian = &shift == &shifts.front();
        // A tail is made of the machine's hiccups, which differ more from run to run.
        const double factor = (1 + (isMedian ? margin : 2 * margin)) * drift;
        const auto [low, high] = std::minmax(shift.value.before, shift.value.after);
        if (high <= low * factor)
            continue;
        const MeasuredRun& slower = shift.rose() ? after : before;
        const MeasuredRun& faster = shift.rose() ? before : after;
        shift.chance = std::min(1.0, isMedian ? chanceOfMedian(slower, faster, factor) / mediansPart
                                              : chanceOfTail(slower, faster, high, factor) * tails / (1 - mediansPart));
    }
    return shifts;
}

double lowestChance(std::size_t before, std::size_t after)
{
    if (std::min(before, after) < fewestComparedCases)
        return 1;
    return rankChance(1, static_cast<double>(before), static_cast<double>(after)) / mediansPart;
}

Shift shiftOfRates(const BeforeAndAfter<Numbers>& slices, double margin)
{
    Shift shift{std::nullopt, {meanOf(slices.before), meanOf(slices.after)}};
    const auto [low, high] = std::minmax(shift.value.before, shift.value.after);
    if (high <= low * (1 + margin))
        return shift;
    // A rate varies more the higher it is, and one busy slice would drown the rest. Its root does neither.
    const auto rootsOf = [](Numbers rates, double factor) {
        for (double& rate : rates)
            rate = std::sqrt(std::max(0.0, rate * factor));
        return rates;
    };
    const Numbers higher = rootsOf(shift.rose() ? slices.after : slices.before, 1);
    const Numbers lower = rootsOf(shift.rose() ? slices.before : slices.after, 1 + margin);
    shift.chance = welchChance(meanOf(higher) - meanOf(lower), higher, lower);
    return shift;
}

double studentChance(double t, int degrees)
{
    // For whole degrees the distribution is a finite series in this angle.
    const double angle = std::atan(std::abs(t) / std::sqrt(degrees));
    const double cosine = std::cos(angle);
    const bool isOdd = degrees % 2 == 1;
    double sum = 0;
    double term = isOdd ? cosine : 1;
    for (int power = isOdd ? 1 : 0; power <= degrees - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    const double inside = isOdd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
    return std::max(0.0, 1 - inside);
}

} // namespace stallview::analysis
