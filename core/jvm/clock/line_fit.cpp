#include "core/jvm/clock/line_fit.h"

#include <cmath>
#include <queue>

namespace stallview::jvm {
namespace {

// Times here are nanoseconds from the pivot and offsets are nanoseconds from the guess, so a double holds them.

struct OffsetRange {
    double low = 0;
    double high = 0;

    double middle() const { return (low + high) / 2; }
    double half() const { return (high - low) / 2; }
};

/// The offsets at which one claim holds.
struct AllowedOffsets {
    double time = 0;
    std::vector<OffsetRange> ranges;
};

/// Lines whose rate lies in a range, and whose offset at the pivot does.
struct LineBox {
    OffsetRange rates;
    OffsetRange offsets;
    /// No line in the box bears out more claims.
    std::size_t bound = 0;

    /// Of equally good boxes the narrower goes first, so that the search reaches a line before it fans out.
    bool operator<(const LineBox& other) const
    {
        return bound != other.bound ? bound < other.bound : rates.half() > other.rates.half();
    }
};

class LineFinder {
public:
    /// Looks up the claims, or an even sample of them, for every line in the box.
    LineFinder(std::span<const CpuClaim> claims, std::size_t most, Time pivot, const LineSearch& search,
               const LineBox& box)
    {
        constexpr std::size_t mostIntervals = 512;
        // Odd, because claims come as begins and ends in turn.
        const std::size_t stride = claims.size() <= most ? 1 : (claims.size() / most + 1) | 1U;
        for (std::size_t i = 0; i < claims.size(); i += stride) {
            const auto time = static_cast<double>((claims[i].time - pivot).count());
            const Time guessed = claims[i].time + search.guess;
            const double centre = box.offsets.middle() + box.rates.middle() * time;
            const double reach =
                box.offsets.half() + box.rates.half() * std::abs(time) + static_cast<double>(search.slack.count());
            const TimeRange window{guessed + Duration(std::llround(centre - reach) - 1),
                                   guessed + Duration(std::llround(centre + reach) + 1)};
            if (claims[i].states->intervalsAtMost(window) > mostIntervals)
                continue;
            AllowedOffsets allowed{time, {}};
            bool isKnown = true;
            claims[i].states->forEach(window, [&](const Interval& interval) {
                isKnown = interval.state() != State::Unknown;
                if (isOnCpu(interval.state()))
                    allow(allowed, interval.range.begin - search.slack - guessed,
                          interval.range.end + search.slack - guessed);
                return isKnown;
            });
            if (isKnown) {
                m_longestTime = std::max(m_longestTime, std::abs(time));
                m_claims.push_back(std::move(allowed));
            }
        }
    }

    std::size_t size() const { return m_claims.size(); }
    double longestTime() const { return m_longestTime; }

    /// The best single rate in the box, with all its best offsets, if it bears out `needed` claims or more.
    std::optional<LineBox> best(const LineBox& whole, std::size_t needed) const
    {
        constexpr int mostSteps = 600;
        std::optional<LineBox> found;
        std::priority_queue<LineBox> open;
        open.push(narrowed(whole, needed));
        for (int step = 0; step < mostSteps && !open.empty() && open.top().bound >= needed; ++step) {
            const LineBox box = open.top();
            open.pop();
            const double middle = box.rates.middle();
            if (box.rates.half() * m_longestTime < 500) {
                const LineBox line = narrowed({{middle, middle}, box.offsets}, std::nullopt);
                if (line.bound >= needed) {
                    found = line;
                    needed = line.bound + 1;
                }
                continue;
            }
            open.push(narrowed({{box.rates.low, middle}, box.offsets}, needed));
            open.push(narrowed({{middle, box.rates.high}, box.offsets}, needed));
        }
        return found;
    }

    /// The same box with its bound, and only the offsets at which `needed` claims, or else the most, may hold.
    LineBox narrowed(LineBox box, std::optional<std::size_t> needed) const
    {
        std::vector<double> opens;
        std::vector<double> closes;
        std::size_t holding = 0;
        for (const AllowedOffsets& claim : m_claims) {
            const double drift = box.rates.middle() * claim.time;
            const double play = box.rates.half() * std::abs(claim.time);
            std::optional<double> reached;
            for (const OffsetRange& range : claim.ranges) {
                const double low = range.low - drift - play;
                const double high = range.high - drift + play;
                if (high < box.offsets.low || low > box.offsets.high)
                    continue;
                if (reached && low <= *reached)
                    closes.pop_back();
                else if (low <= box.offsets.low)
                    ++holding;
                else
                    opens.push_back(low);
                reached = high;
                if (high >= box.offsets.high)
                    break;
                closes.push_back(high);
            }
        }
        std::sort(opens.begin(), opens.end());
        std::sort(closes.begin(), closes.end());
        closes.push_back(box.offsets.high);

        LineBox result{box.rates, {box.offsets.high, box.offsets.low}};
        const auto note = [&](double from, double to) {
            if (!needed && holding > result.bound)
                result.offsets.low = from;
            result.bound = std::max(result.bound, holding);
            if (holding >= needed.value_or(result.bound))
                result.offsets = {std::min(result.offsets.low, from), to};
        };
        double from = box.offsets.low;
        auto open = opens.begin();
        for (const double close : closes) {
            for (; open != opens.end() && *open <= close; ++holding) {
                note(from, *open);
                from = *open++;
            }
            note(from, close);
            from = close;
            --holding;
        }
        return result;
    }

private:
    static void allow(AllowedOffsets& allowed, Duration from, Duration to)
    {
        const OffsetRange range{static_cast<double>(from.count()), static_cast<double>(to.count())};
        if (!allowed.ranges.empty() && range.low <= allowed.ranges.back().high)
            allowed.ranges.back().high = range.high;
        else
            allowed.ranges.push_back(range);
    }

    std::vector<AllowedOffsets> m_claims;
    double m_longestTime = 1;
};

/// How far the rate can go from a good line's, towards a limit, with as many claims still holding.
double furthestRate(const LineFinder& finder, const LineBox& line, OffsetRange offsets, double limit)
{
    double good = line.rates.low;
    for (int step = 0; step < 16; ++step) {
        const double rate = (good + limit) / 2;
        (finder.narrowed({{rate, rate}, offsets}, std::nullopt).bound >= line.bound ? good : limit) = rate;
    }
    return good;
}

} // namespace

std::optional<LineFit> fitLine(std::vector<CpuClaim> claims, TimeRange traceSpan, const LineSearch& search)
{
    constexpr std::size_t fewestClaims = 6;
    constexpr std::size_t fewestForRate = 40;
    constexpr std::size_t coarseClaims = 800;
    constexpr std::size_t fineClaims = 20'000;
    constexpr double fineReach = 1e6;

    const TimeRange inside{traceSpan.begin + search.reach - search.guess, traceSpan.end - search.reach - search.guess};
    std::erase_if(claims, [&](const CpuClaim& claim) { return !inside.contains(claim.time); });
    if (claims.size() < (search.steepestRate > 0 ? fewestForRate : fewestClaims))
        return std::nullopt;
    const auto extremes =
        std::minmax_element(claims.begin(), claims.end(),
                            [](const CpuClaim& left, const CpuClaim& right) { return left.time < right.time; });
    const Time pivot = extremes.first->time + (extremes.second->time - extremes.first->time) / 2;
    const auto reach = static_cast<double>(search.reach.count());
    const auto mostOf = [&](const LineFinder& finder) {
        return std::max(fewestClaims, finder.size() - finder.size() / 10);
    };

    const LineBox whole{{-search.steepestRate, search.steepestRate}, {-reach, reach}};
    const LineFinder coarse(claims, coarseClaims, pivot, search, whole);
    const std::optional<LineBox> rough = coarse.best(whole, mostOf(coarse));
    if (!rough || rough->offsets.low <= -reach || rough->offsets.high >= reach)
        return std::nullopt;

    const double turn = search.steepestRate > 0 ? fineReach / coarse.longestTime() : 0;
    const LineBox near{{rough->rates.low - turn, rough->rates.low + turn},
                       {rough->offsets.low - fineReach, rough->offsets.high + fineReach}};
    const LineFinder fine(claims, fineClaims, pivot, search, near);
    LineBox line = fine.narrowed({rough->rates, near.offsets}, std::nullopt);
    double rateUncertainty = 0;
    if (turn > 0) {
        line = fine.best(near, line.bound + 1).value_or(line);
        const OffsetRange rates{furthestRate(fine, line, near.offsets, near.rates.low),
                                furthestRate(fine, line, near.offsets, near.rates.high)};
        const LineBox centred = fine.narrowed({{rates.middle(), rates.middle()}, near.offsets}, std::nullopt);
        line = centred.bound >= line.bound ? centred : line;
        rateUncertainty = std::max(rates.high - line.rates.low, line.rates.low - rates.low);
    }
    if (line.bound < mostOf(fine))
        return std::nullopt;
    return LineFit{{.method = ClockFit::Method::Threads,
                    .offset = search.guess + Duration(std::llround(line.offsets.middle())),
                    .rate = line.rates.low,
                    .pivot = pivot,
                    .uncertainty = search.slack +
                                   Duration(std::llround(line.offsets.half() + rateUncertainty * fine.longestTime()))},
                   fine.size(),
                   line.bound};
}

} // namespace stallview::jvm
