#include "core/source/clock_fit.h"

#include <algorithm>
#include <utility>

namespace stallview::source {
namespace {

/// Enough to narrow any drift down to less than a nanosecond a day.
constexpr int searchSteps = 70;
constexpr int mostRelaxations = 200;

/// Where a concave function is highest.
template <class Function>
double peakOf(double low, double high, const Function& function)
{
    for (int step = 0; step < searchSteps; ++step) {
        const double third = (high - low) / 3;
        if (function(low + third) < function(high - third))
            low += third;
        else
            high -= third;
    }
    return (low + high) / 2;
}

/// The point furthest from `good` towards `end` at which the test still holds.
template <class Test>
double lastThatHolds(double good, double end, const Test& holds)
{
    for (int step = 0; step < searchSteps; ++step) {
        const double middle = (good + end) / 2;
        (holds(middle) ? good : end) = middle;
    }
    return good;
}

Duration roundedUp(double ns)
{
    return Duration(std::llround(std::ceil(ns)));
}

/// The packets from one host to another.
struct Route {
    /// The lower convex hull of their apparent delays over time. Only these can limit a straight line.
    std::vector<Crossing> fastest;
    std::uint64_t packets = 0;

    /// In the order of sending.
    void add(const Crossing& next)
    {
        __extension__ using Wide = __int128;
        const auto isAbove = [&](const Crossing& first, const Crossing& middle) {
            return Wide((middle.received - first.received).count()) * (next.sent - first.sent).count() >=
                   Wide((next.received - first.received).count()) * (middle.sent - first.sent).count();
        };
        while (fastest.size() >= 2 && isAbove(fastest[fastest.size() - 2], fastest.back()))
            fastest.pop_back();
        fastest.push_back(next);
        ++packets;
    }
};

/// At that time of its own, a host's offset is at least, or at most, so much.
struct Limit {
    Time own;
    Duration offset;
};

struct Fit {
    ClockCorrection correction;
    /// From the first limit to the last, on the host's own clock.
    TimeRange exchange;
    /// The shortest that a packet takes. It is negative if no line keeps to all the limits.
    double leastDelay = 0;
    /// How far the other lines that keep to them are from this one, during the exchange and in slope.
    double offsetBound = 0;
    double driftBound = 0;

    double boundOver(TimeRange own) const
    {
        return offsetBound +
               driftBound * double(std::max({0ns, exchange.begin - own.begin, own.end - exchange.end}).count());
    }
};

/// The room between the limits that arriving packets set from below, and leaving ones from above.
class Corridor {
public:
    std::vector<Limit> lower;
    std::vector<Limit> upper;

    bool isClosed() const { return !lower.empty() && !upper.empty(); }

    /// The line through the middle. Where few packets leave the drift open, that makes it nearly zero.
    Fit fit()
    {
        TimeRange exchange{Time::max(), Time::min()};
        for (const std::vector<Limit>* limits : {&lower, &upper}) {
            for (const Limit& limit : *limits)
                exchange = {std::min(exchange.begin, limit.own), std::max(exchange.end, limit.own)};
        }
        // Small numbers, which a double holds exactly.
        m_zero = {exchange.begin + exchange.length() / 2, lower.front().offset};
        const auto width = [this](double drift) { return highest(drift) - lowest(drift); };
        const auto isOpen = [&](double drift) { return width(drift) >= 0; };
        const double widest = peakOf(-steepestHostDrift, steepestHostDrift, width);
        const double least = isOpen(widest) ? lastThatHolds(widest, -steepestHostDrift, isOpen) : widest;
        const double most = isOpen(widest) ? lastThatHolds(widest, steepestHostDrift, isOpen) : widest;
        const double drift = (least + most) / 2;
        const double offset = (lowest(drift) + highest(drift)) / 2;

        Fit fit{{m_zero.offset + Duration(std::llround(offset)), m_zero.own, drift}, exchange, width(drift) / 2};
        fit.driftBound = (most - least) / 2;
        for (const Time end : {exchange.begin, exchange.end}) {
            const auto since = double((end - m_zero.own).count());
            const auto above = [&](double other) { return highest(other) - offset + (other - drift) * since; };
            const auto below = [&](double other) { return offset - lowest(other) + (drift - other) * since; };
            fit.offsetBound =
                std::max({fit.offsetBound, above(peakOf(least, most, above)), below(peakOf(least, most, below))});
        }
        return fit;
    }

private:
    double offsetThrough(const Limit& limit, double drift) const
    {
        return double((limit.offset - m_zero.offset).count()) - drift * double((limit.own - m_zero.own).count());
    }
    double lowest(double drift) const
    {
        const auto through = [&](const Limit& limit) { return offsetThrough(limit, drift); };
        return through(std::ranges::max(lower, {}, through));
    }
    double highest(double drift) const
    {
        const auto through = [&](const Limit& limit) { return offsetThrough(limit, drift); };
        return through(std::ranges::min(upper, {}, through));
    }

    Limit m_zero;
};

class HostFitter {
public:
    HostFitter(std::span<const TimeRange> recorded, std::vector<Crossing> crossings)
        : m_recorded(recorded), m_clocks(recorded.size()), m_fits(recorded.size()), m_isPlaced(recorded.size())
    {
        std::ranges::sort(crossings, {}, [](const Crossing& each) { return std::pair(each.sent, each.received); });
        for (const Crossing& crossing : crossings)
            m_routes[{crossing.from, crossing.to}].add(crossing);
    }

    std::vector<HostClock> fit(const std::map<HostId, Duration>& manual)
    {
        for (const auto& [host, offset] : manual)
            place(host, {HostClock::Method::Manual, {offset}});
        for (std::size_t i = 0; i < m_clocks.size(); ++i) {
            if (!m_isPlaced[i])
                place(static_cast<HostId>(i), {i == 0 ? HostClock::Method::Reference : HostClock::Method::None});
            while (placeTightest()) {
            }
        }
        const std::vector<HostClock> chained = m_clocks;
        for (int round = 0; round < mostRelaxations && relax(); ++round) {
        }
        for (std::size_t i = 0; i < m_clocks.size(); ++i)
            stateBounds(static_cast<HostId>(i), chained);
        return m_clocks;
    }

private:
    void place(HostId host, const HostClock& clock)
    {
        m_clocks[indexOf(host)] = clock;
        m_isPlaced[indexOf(host)] = true;
        if (clock.method != HostClock::Method::Packets)
            m_clocks[indexOf(host)].root = host;
    }

    /// Returns how many packets they stand for.
    std::uint64_t addLimits(Corridor& corridor, HostId host, HostId peer) const
    {
        const ClockCorrection& ofPeer = m_clocks[indexOf(peer)].correction;
        std::uint64_t packets = 0;
        if (const auto in = m_routes.find({peer, host}); in != m_routes.end()) {
            packets += in->second.packets;
            for (const Crossing& each : in->second.fastest)
                corridor.lower.push_back({each.received, ofPeer.placed(each.sent) - each.received});
        }
        if (const auto out = m_routes.find({host, peer}); out != m_routes.end()) {
            packets += out->second.packets;
            for (const Crossing& each : out->second.fastest)
                corridor.upper.push_back({each.sent, ofPeer.placed(each.received) - each.sent});
        }
        return packets;
    }

    /// Of the hosts that exchanged packets with a placed one, places the one whose packets leave the least doubt.
    bool placeTightest()
    {
        for (const auto& [ends, route] : m_routes) {
            const auto [peer, host] = ends;
            if (!m_isPlaced[indexOf(peer)] || m_isPlaced[indexOf(host)] || m_offers.contains(ends))
                continue;
            Corridor corridor;
            const std::uint64_t packets = addLimits(corridor, host, peer);
            if (corridor.isClosed())
                m_offers[ends] = {corridor.fit(), packets};
        }
        std::erase_if(m_offers, [this](const auto& offer) { return m_isPlaced[indexOf(offer.first.second)]; });
        const auto best = std::ranges::min_element(m_offers, {}, [this](const auto& offer) {
            const Fit& fit = offer.second.first;
            return std::pair(fit.leastDelay < 0, fit.boundOver(m_recorded[indexOf(offer.first.second)]));
        });
        if (best == m_offers.end())
            return false;
        const auto [peer, host] = best->first;
        const auto& [fit, packets] = best->second;
        m_fits[indexOf(host)] = fit;
        place(host, {HostClock::Method::Packets, fit.correction, peer, m_clocks[indexOf(peer)].root, packets});
        return true;
    }

    /// Where hosts talk in a ring, fitting each to one other can leave a packet early on the link that closes it.
    /// Moves each host with such a packet to the middle of what all its peers allow. False if there is none.
    bool relax()
    {
        bool hasMoved = false;
        for (std::size_t i = 0; i < m_clocks.size(); ++i) {
            HostClock& clock = m_clocks[i];
            if (clock.method != HostClock::Method::Packets)
                continue;
            Corridor corridor;
            for (std::size_t peer = 0; peer < m_clocks.size(); ++peer) {
                if (m_clocks[peer].root == clock.root)
                    addLimits(corridor, static_cast<HostId>(i), static_cast<HostId>(peer));
            }
            const auto excess = [&](const Limit& limit) { return clock.correction.offsetAt(limit.own) - limit.offset; };
            if (excess(std::ranges::min(corridor.lower, {}, excess)) >= 0ns &&
                excess(std::ranges::max(corridor.upper, {}, excess)) <= 0ns)
                continue;
            const ClockCorrection moved = corridor.fit().correction;
            hasMoved |= std::exchange(clock.correction, moved) != moved;
        }
        return hasMoved;
    }

    /// The doubts add up along the chain of hosts, as they were before relax().
    std::optional<Duration> boundOver(HostId host, TimeRange own, const std::vector<HostClock>& chained) const
    {
        const ClockCorrection& before = chained[indexOf(host)].correction;
        const auto movedAt = [&](Time time) {
            return std::chrono::abs(m_clocks[indexOf(host)].correction.offsetAt(time) - before.offsetAt(time));
        };
        const TimeRange placed = before.placed(own);
        Duration bound = std::max(movedAt(own.begin), movedAt(own.end));
        for (; chained[indexOf(host)].method == HostClock::Method::Packets; host = chained[indexOf(host)].peer) {
            const Fit& fit = m_fits[indexOf(host)];
            if (fit.leastDelay < 0)
                return std::nullopt;
            const Duration offset = fit.correction.offset;
            bound += roundedUp(fit.boundOver({placed.begin - offset, placed.end - offset}));
        }
        return bound;
    }

    void stateBounds(HostId host, const std::vector<HostClock>& chained)
    {
        HostClock& clock = m_clocks[indexOf(host)];
        if (clock.method != HostClock::Method::Packets)
            return;
        clock.uncertainty = boundOver(host, m_fits[indexOf(host)].exchange, chained);
        clock.uncertaintyAtEnds = boundOver(host, m_recorded[indexOf(host)], chained);
    }

    using Ends = std::pair<HostId, HostId>;

    std::span<const TimeRange> m_recorded;
    std::map<Ends, Route> m_routes;
    /// From a placed host to one that is not: the fit, and how many packets it rests on.
    std::map<Ends, std::pair<Fit, std::uint64_t>> m_offers;
    std::vector<HostClock> m_clocks;
    std::vector<Fit> m_fits;
    std::vector<bool> m_isPlaced;
};

} // namespace

std::vector<HostClock> fitHostClocks(std::span<const TimeRange> recorded, std::vector<Crossing> crossings,
                                     const std::map<HostId, Duration>& manual)
{
    return HostFitter(recorded, std::move(crossings)).fit(manual);
}

} // namespace stallview::source
