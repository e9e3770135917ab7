#include "core/analysis/comparison_parts.h"
#include "core/analysis/held_time.h"
#include "core/analysis/pause_causes.h"
#include "core/analysis/quantile.h"
#include "core/analysis/why.h"

namespace stallview::analysis {
namespace {

/// The cases around the quantile, spread evenly by rank and the shortest first.
std::vector<LatencyCase> casesAround(const CaseSample& sample, double quantile)
{
    constexpr std::size_t mostCases = 21;
    if (quantile == 1)
        return {sample.longest()};
    std::vector<LatencyCase> all = sample.kept();
    std::ranges::stable_sort(all, {}, [](const LatencyCase& one) { return one.range.length(); });
    const double reach = (1 - quantile) / 4;
    const std::size_t first = positionOfQuantile(quantile - (quantile > 0.5 ? 0 : reach), all.size());
    const std::size_t count = positionOfQuantile(quantile + reach, all.size()) + 1 - first;
    std::vector<LatencyCase> chosen;
    for (std::size_t i = 0, wanted = std::min(count, mostCases); i < wanted; ++i)
        chosen.push_back(all[first + i * count / wanted]);
    return chosen;
}

std::optional<Explanation> explainPause(const Trace& trace, const LatencyCase& pause)
{
    const std::vector<StopCause> stops = stopCauses(trace, pause.range);
    return stops.empty() ? std::nullopt : std::optional(explain(trace, stops.front()));
}

/// In nanoseconds a case, by cause and system call.
using TimeByReason = std::map<std::pair<Cause, QString>, double>;

void addTimes(TimeByReason& times, const Trace& trace, const LatencyCase& one, bool isPause, double weight)
{
    const auto add = [&](Cause cause, const QString& call, Duration time) {
        times[{cause, call}] += weight * static_cast<double>(time.count());
    };
    if (const std::optional<Explanation> why = isPause ? explainPause(trace, one) : std::nullopt) {
        for (std::size_t cause = 0; cause < causeCount; ++cause)
            add(static_cast<Cause>(cause), {}, why->timeByCause[cause]);
    } else if (isThread(one.thread) && !one.range.empty()) {
        const HeldTime held = heldTimeOf(trace, one.thread, std::array{one.range});
        for (const HoldUp& holdUp : held.holdUps) {
            // An interrupt's name is no call, and "futex" says less than the cause.
            const QString call = holdUp.cause == Cause::Interrupts ? QString() : trace.name(holdUp.call);
            add(holdUp.cause, call.startsWith(u"futex") ? QString() : call, held.scaled(holdUp.range.length()));
        }
    } else {
        add(Cause::Unknown, {}, one.range.length());
    }
}

QString whereTimeWent(Cause cause)
{
    static constexpr std::array<const char*, causeCount> phrases{"in its own computing",
                                                                 "in waiting for a CPU",
                                                                 "in what looks like throttling by a CPU quota",
                                                                 "under interrupts",
                                                                 "in waiting for a lock",
                                                                 "in waiting for a lock whose holder got no CPU",
                                                                 "in waiting for another thread",
                                                                 "in waiting for a disk",
                                                                 "in waiting for memory",
                                                                 "in waiting for the network",
                                                                 "in sleep",
                                                                 "in the JVM's stops and stalls",
                                                                 ""};
    return phrases.at(indexOf(cause));
}

template <class Key>
std::pair<Key, double> largestEntry(const std::map<Key, double>& times)
{
    return *std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; });
}

} // namespace

ExtraTime extraTimeOf(const ComparedSides& sides, const ComparedSubject& subject, const Shift& shift,
                      const std::stop_token& stop)
{
    const bool isPause = subject.topic == ChangeTopic::Gc;
    if (!subject.hasCases() || subject.isInterval || subject.topic == ChangeTopic::Io)
        return {subject.cause, {}, {}};
    const SideOf slower = shift.rose() ? SideOf::After : SideOf::Before;
    TimeByReason extra{{{Cause::Unknown, {}}, 0}};
    BeforeAndAfter<std::vector<LatencyCase>> cases;
    for (const SideOf side : bothSides) {
        // What moves a mean and no percentile is the longest cases.
        on(side, cases) = casesAround(on(side, subject.cases), shift.quantile.value_or(1));
        const double weight = (side == slower ? 1.0 : -1.0) / static_cast<double>(on(side, cases).size());
        for (const LatencyCase& one : on(side, cases)) {
            if (!stop.stop_requested())
                addTimes(extra, *on(side, sides).trace, one, isPause, weight);
        }
    }
    std::map<Cause, double> byCause;
    std::map<QString, double> byCall{{{}, 0}};
    for (const auto& [reason, time] : extra) {
        byCause[reason.first] += time;
        byCall[reason.second] += reason.second.isEmpty() ? 0 : time;
    }
    double gained = 0;
    for (const auto& [cause, time] : byCause)
        gained += std::max(0.0, time);
    const auto [cause, ofCause] = largestEntry(byCause);
    const auto [call, ofCall] = largestEntry(byCall);
    // Where one side does not show what the time went on, what the other shows is no difference.
    const bool isSeenAlike = -byCause[Cause::Unknown] < gained / 2;
    if (gained <= 0 || !isSeenAlike || (isPause && (cause == Cause::OwnWork || cause == Cause::Unknown)))
        return {subject.cause, {}, {}};

    const bool namesCall = subject.topic == ChangeTopic::Span && ofCall > gained / 2 && cause != Cause::Lock;
    const QString where = namesCall ? "in " + call : whereTimeWent(cause);
    const double share = (namesCall ? ofCall : ofCause) / gained;
    const QString amount = share >= 0.9 ? "nearly all" : share > 0.5 ? "most" : "the largest part";
    ExtraTime result{cause, {}, {}};
    if (!where.isEmpty())
        result.phrase =
            shift.quantile ? amount + " of it " + where : "with " + amount + " of its longest case " + where;

    const Trace& trace = *on(slower, sides).trace;
    const std::vector<LatencyCase>& longer = on(slower, cases);
    const LatencyCase& middle = longer[longer.size() / 2];
    const std::optional<Explanation> why =
        isPause                   ? explainPause(trace, middle)
        : isThread(middle.thread) ? std::optional(explain(trace, middle.thread, middle.range, subject.words, stop))
                                  : std::nullopt;
    if (why && why->cause() == cause && cause != Cause::Unknown)
        result.example = "One case " + sideName(slower) + ": " + why->sentence;
    return result;
}

} // namespace stallview::analysis
