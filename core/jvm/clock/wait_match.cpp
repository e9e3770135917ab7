#include "core/jvm/clock/wait_match.h"

#include "core/jvm/recording.h"

#include <cmath>
#include <map>
#include <span>

namespace stallview::jvm {
namespace {

/// How far a tried offset may be from the true one.
constexpr Duration waitSlack = 1ms;

/// When a thread was on a CPU, widened by the slack.
using TimesOnCpu = std::vector<TimeRange>;

/// One of a thread's sleeps, and the stretches between two of its clock readings that would just hold it.
struct WaitPairing {
    TimeRange sleep;
    std::span<const TimeRange> waits;
};

struct WaitAgreement {
    Duration offset{};
    /// The negative natural logarithm of how likely chance is to agree as well.
    double evidence = 0;
};

class WaitMatcher {
public:
    WaitMatcher(std::vector<CpuClaim> claims, TimeRange traceSpan) : m_claims(std::move(claims)), m_span(traceSpan)
    {
        std::ranges::sort(m_claims, {}, &CpuClaim::time);
        std::map<const Track*, Time> latest;
        for (const CpuClaim& claim : m_claims) {
            const auto [last, isFirst] = latest.try_emplace(claim.states, claim.time);
            std::vector<TimeRange>& waits = m_threads[claim.states].waits;
            if (claim.time - last->second > 2 * waitSlack)
                waits.push_back({last->second, claim.time});
            last->second = claim.time;
        }
        for (auto& [states, thread] : m_threads) {
            std::ranges::sort(thread.waits, {}, &TimeRange::length);
            states->forEach(traceSpan, [&onCpu = thread.onCpu](const Interval& interval) {
                if (isOnCpu(interval.state()))
                    appendJoined(onCpu, widened(interval.range, waitSlack));
                return true;
            });
        }
    }

    /// Of each thread's longest sleeps, those that the fewest waits fit first.
    std::vector<WaitPairing> pairings() const
    {
        constexpr std::size_t sleepsPerThread = 32;
        std::vector<WaitPairing> all;
        for (const auto& [states, thread] : m_threads) {
            std::vector<TimeRange> sleeps;
            for (std::size_t i = 1; i < thread.onCpu.size(); ++i)
                sleeps.push_back(widened({thread.onCpu[i - 1].end, thread.onCpu[i].begin}, waitSlack));
            std::ranges::sort(sleeps, std::greater(), &TimeRange::length);
            sleeps.resize(std::min(sleeps.size(), sleepsPerThread));
            for (const TimeRange sleep : sleeps) {
                const auto firstOf = [&waits = thread.waits](Duration length) {
                    return std::ranges::lower_bound(waits, length, {}, &TimeRange::length);
                };
                all.push_back(
                    {sleep, {firstOf(sleep.length() - waitSlack / 2), firstOf(sleep.length() + 2 * waitSlack)}});
            }
        }
        std::ranges::sort(all, {},
                          [](const WaitPairing& each) { return std::pair(each.waits.size(), each.sleep.begin); });
        return all;
    }

    /// Judged by the claims nearest to the wait, where a drifting clock is still close.
    WaitAgreement compare(TimeRange sleep, TimeRange wait) const
    {
        constexpr std::ptrdiff_t mostEachWay = 150;
        const Duration offset = sleep.begin - wait.begin + (sleep.length() - wait.length()) / 2;
        const auto firstFrom = [&](Time time) { return std::ranges::lower_bound(m_claims, time, {}, &CpuClaim::time); };
        const auto middle = firstFrom(wait.end);
        const auto from =
            middle - std::clamp<std::ptrdiff_t>(middle - firstFrom(m_span.begin - offset), 0, mostEachWay);
        const auto to = middle + std::clamp<std::ptrdiff_t>(firstFrom(m_span.end - offset) - middle, 0, mostEachWay);

        std::size_t hits = 0;
        std::size_t misses = 0;
        std::map<const TimeRange*, double> surprises;
        for (const CpuClaim& claim : std::span(from, to)) {
            const Time time = claim.time + offset;
            const TimesOnCpu& onCpu = m_threads.at(claim.states).onCpu;
            const auto turn = std::ranges::upper_bound(onCpu, time, {}, &TimeRange::end);
            if (turn != onCpu.end() && turn->begin <= time) {
                ++hits;
                // The offset was chosen to make the wait's own ends agree, so they prove nothing.
                if (!turn->contains(sleep.begin) && !turn->contains(sleep.end))
                    surprises[&*turn] = surpriseOf(onCpu, std::size_t(turn - onCpu.begin()));
            } else if (const auto state = claim.states->at(time); state && state->state() != State::Unknown) {
                if (++misses > 5 + hits / 4)
                    return {offset};
            }
        }
        WaitAgreement agreement{offset};
        for (const auto& [turn, surprise] : surprises)
            agreement.evidence += misses * 9 <= hits ? surprise : 0;
        return agreement;
    }

private:
    struct WaitingThread {
        TimesOnCpu onCpu;
        /// Between its clock readings, the shortest first.
        std::vector<TimeRange> waits;
    };

    /// By chance a time falls anywhere in the turn or the shorter sleep beside it, however the turns cluster.
    double surpriseOf(const TimesOnCpu& onCpu, std::size_t turn) const
    {
        const Duration before = onCpu[turn].begin - (turn == 0 ? m_span.begin : onCpu[turn - 1].end);
        const Duration after = (turn + 1 == onCpu.size() ? m_span.end : onCpu[turn + 1].begin) - onCpu[turn].end;
        return std::log1p(toSeconds(std::max(0ns, std::min(before, after))) / toSeconds(onCpu[turn].length()));
    }

    std::vector<CpuClaim> m_claims;
    TimeRange m_span;
    std::map<const Track*, WaitingThread> m_threads;
};

} // namespace

std::optional<Duration> offsetByWaits(std::vector<CpuClaim> claims, TimeRange traceSpan)
{
    constexpr std::size_t mostOffsets = 50'000;
    const WaitMatcher matcher(std::move(claims), traceSpan);
    std::vector<WaitAgreement> tried;
    for (const WaitPairing& pairing : matcher.pairings()) {
        if (tried.size() + pairing.waits.size() > mostOffsets)
            break;
        for (const TimeRange wait : pairing.waits)
            tried.push_back(matcher.compare(pairing.sleep, wait));
    }
    const auto best = std::ranges::max_element(tried, {}, &WaitAgreement::evidence);
    if (best == tried.end() || best->evidence < std::log(static_cast<double>(tried.size())) + 10)
        return std::nullopt;
    // Threads that wake like clockwork fit at many offsets.
    const bool hasRival = std::ranges::any_of(tried, [&](const WaitAgreement& other) {
        return std::chrono::abs(other.offset - best->offset) > 50ms && other.evidence > 0.5 * best->evidence;
    });
    return hasRival ? std::nullopt : std::optional(best->offset);
}

} // namespace stallview::jvm
