#include "core/analysis/comparison.h"

#include "core/analysis/comparison_parts.h"
#include "core/analysis/in_parallel.h"
#include "core/analysis/length_bins.h"
#include "core/analysis/missing_data.h"
#include "core/analysis/quantile.h"

#include <cmath>

namespace stallview::analysis {
namespace {

/// How often noise alone may make a comparison report any change.
constexpr double falseAlarms = 0.04;
/// By ComparedSubject::Tier, the part of that.
constexpr std::array tierParts{0.6, 0.3, 0.1};

struct JudgedChange {
    Change change;
    ComparedSubject::Tier tier = ComparedSubject::Tier::Load;
    /// In nanoseconds a second, where it is about time.
    double impact = 0;
    /// Whether it may hide a regression.
    bool isDoubt = false;
    bool isCost = false;
};

std::vector<SharedBin> sharedBinsOf(const BeforeAndAfter<CaseSample>& cases)
{
    const std::span<const Duration> edges = lengthBinEdges();
    const BeforeAndAfter<std::vector<std::int64_t>> counts{cases.before.histogram(), cases.after.histogram()};
    std::vector<SharedBin> bins;
    const auto isEmpty = [](const SharedBin& bin) { return bin.count.before + bin.count.after == 0; };
    for (std::size_t i = 0; i + 1 < edges.size(); ++i)
        bins.push_back({edges[i], edges[i + 1], {counts.before[i], counts.after[i]}});
    bins.erase(std::find_if_not(bins.rbegin(), bins.rend(), isEmpty).base(), bins.end());
    bins.erase(bins.begin(), std::ranges::find_if_not(bins, isEmpty));
    return bins;
}

class SubjectJudge {
public:
    /// `rivals` is by how much a chance is multiplied, for all the other subjects that noise could have picked.
    SubjectJudge(const ComparedSides& sides, const ComparedSubject& subject, double rivals)
        : m_sides(sides), m_subject(subject), m_rivals(rivals), m_margin(subject.margin)
    {
        m_change = {.topic = subject.topic, .name = subject.name, .unit = subject.unit, .spanName = subject.spanName};
    }

    JudgedChange judge(const std::stop_token& stop)
    {
        const std::vector<Shift> shifts =
            m_subject.hasCases() ? shiftsOfCases() : std::vector{shiftOfRates(m_subject.rates, m_margin)};
        Shift shift = shifts.front();
        std::optional<ExtraTime> extra;
        bool isDoubt = false;
        const bool isProgram = m_subject.tier == ComparedSubject::Tier::Program;
        if (const Shift* proven = provenAmong(shifts)) {
            shift = *proven;
            extra = extraTimeOf(m_sides, m_subject, shift, stop);
            const Verdict ofCost = shift.rose() ? Verdict::Worse : Verdict::Better;
            m_change.verdict = isCost(extra->cause) ? ofCost : Verdict::Different;
            m_change.sureness = surenessOf(shift.chance * m_rivals);
        } else {
            const std::optional<Shift> suspect = suspectBeside(shift);
            extra = suspect ? std::optional(extraTimeOf(m_sides, m_subject, *suspect, stop)) : std::nullopt;
            // That a few idle waits were long is no news.
            if (extra && !isProgram && !isCost(extra->cause) && m_subject.hasCases() &&
                (!suspect->quantile || hasTooFewCases()))
                extra.reset();
            shift = extra ? *suspect : shift;
            m_change.verdict = extra || hasTooFewCases() ? Verdict::TooFew : Verdict::Same;
            isDoubt = extra && shift.rose() && isCost(extra->cause);
        }
        if (extra) {
            m_change.cause = extra->cause;
            m_change.example = extra->example;
        }
        isDoubt |= !m_change.isChange() && isProgram && hasTooFewCases() && isCost(m_change.cause);
        for (const SideOf side : bothSides)
            on(side, m_change.sides).value = on(side, shift.value);
        putIntoWords(m_change, m_subject, shift, extra);
        return {std::move(m_change), m_subject.tier, impactOf(shift), isDoubt, isCost(m_change.cause)};
    }

private:
    std::vector<Shift> shiftsOfCases()
    {
        BeforeAndAfter<std::vector<double>> lengths;
        Duration shorterMedian = Duration::max();
        for (const SideOf side : bothSides) {
            const CaseSample& sample = on(side, m_subject.cases);
            std::vector<LatencyCase> cases = sample.kept();
            std::ranges::stable_sort(cases, {}, [](const LatencyCase& one) { return one.range.begin; });
            for (const LatencyCase& one : cases)
                on(side, lengths).push_back(static_cast<double>(one.range.length().count()));
            const auto median = cases.begin() + static_cast<std::ptrdiff_t>(positionOfQuantile(0.5, cases.size()));
            std::ranges::nth_element(cases, median, {}, [](const LatencyCase& one) { return one.range.length(); });
            on(side, m_change.sides) = {std::nullopt, sample.count(), *median, sample.longest()};
            shorterMedian = std::min(shorterMedian, median->range.length());
        }
        m_change.distribution = sharedBinsOf(m_subject.cases);
        // What takes under a millisecond depends on the state of caches and of idle CPUs, which no two runs share.
        constexpr double mostForBrevity = 0.4;
        m_margin += std::min(mostForBrevity, toSeconds(100us) / toSeconds(std::max(shorterMedian, 1ns)));
        return shiftsOfLengths(lengths, m_margin);
    }

    double impactOf(const Shift& shift) const
    {
        const double difference = std::abs(shift.value.after - shift.value.before);
        if (!m_subject.hasCases())
            return m_subject.unit == Change::Unit::NanosecondsPerSecond ? difference : 0;
        const SideOf slower = shift.rose() ? SideOf::After : SideOf::Before;
        const double affected = std::min(1.0, 2 * (1 - shift.quantile.value_or(0)));
        return difference * affected * static_cast<double>(on(slower, m_subject.cases).count()) /
               toSeconds(on(slower, m_sides).range.length());
    }

    bool matters(const Shift& shift) const
    {
        return std::abs(shift.value.after - shift.value.before) > m_subject.leastDifference &&
               impactOf(shift) >= static_cast<double>(m_subject.leastImpact.count());
    }

    /// A rise comes before a fall, so that a better median does not hide a worse tail. Of those, the costliest.
    const Shift* provenAmong(const std::vector<Shift>& shifts) const
    {
        const auto rank = [&](const Shift& shift) {
            // A tail that only follows the median is not the news.
            constexpr double mediansLead = 3;
            return std::pair(shift.rose(), impactOf(shift) * (&shift == &shifts.front() ? mediansLead : 1));
        };
        const Shift* best = nullptr;
        for (const Shift& shift : shifts) {
            if (shift.chance * m_rivals <= falseAlarms && matters(shift) && (!best || rank(shift) > rank(*best)))
                best = &shift;
        }
        return best;
    }

    bool hasTooFewCases() const
    {
        const auto& [before, after] = m_subject.cases;
        return m_subject.hasCases() && lowestChance(before.kept().size(), after.kept().size()) * m_rivals > falseAlarms;
    }

    /// A figure that is not proved to have changed, and must not be called the same either. The mean shows a few long
    /// stalls, which move no percentile.
    std::optional<Shift> suspectBeside(const Shift& main) const
    {
        const auto isFarApart = [&](const Shift& shift, double factor) {
            const auto [low, high] = std::minmax(shift.value.before, shift.value.after);
            return high > low * factor * (1 + m_margin) && matters(shift);
        };
        if (isFarApart(main, m_subject.hasCases() ? 1.5 : 2))
            return main;
        Shift mean;
        for (const SideOf side : bothSides) {
            const CaseSample& sample = on(side, m_subject.cases);
            on(side, mean.value) = static_cast<double>(sample.total().count()) / std::max(1.0, double(sample.count()));
        }
        return isFarApart(mean, 2) ? std::optional(mean) : std::nullopt;
    }

    bool isCost(Cause cause) const
    {
        const bool mayBeIdle =
            cause == Cause::Peer || cause == Cause::Network || cause == Cause::Sleep || cause == Cause::Unknown;
        return m_subject.rise == ComparedSubject::Rise::IsWorse ||
               (m_subject.rise == ComparedSubject::Rise::IsWorseIfHeld && !mayBeIdle);
    }

    static Sureness surenessOf(double chance)
    {
        return chance < 1e-4 ? Sureness::AlmostCertain : chance < 5e-3 ? Sureness::VeryLikely : Sureness::Likely;
    }

    const ComparedSides& m_sides;
    const ComparedSubject& m_subject;
    double m_rivals;
    double m_margin;
    Change m_change;
};

std::vector<JudgedChange> judgeAll(const ComparedSides& sides, const std::vector<ComparedSubject>& subjects,
                                   const std::stop_token& stop)
{
    std::array<double, tierParts.size()> sizes{};
    for (const ComparedSubject& subject : subjects)
        ++sizes[indexOf(subject.tier)];
    std::vector<JudgedChange> judged(subjects.size());
    forEachInParallel(subjects.size(), [&](std::size_t i) {
        const std::size_t tier = indexOf(subjects[i].tier);
        if (!stop.stop_requested())
            judged[i] = SubjectJudge(sides, subjects[i], sizes[tier] / tierParts[tier]).judge(stop);
    });
    std::ranges::stable_sort(judged, {}, [](const JudgedChange& each) {
        const Verdict verdict = each.change.verdict;
        return std::tuple(verdict == Verdict::Better ? Verdict::Worse : verdict, each.tier, !each.isCost, -each.impact);
    });
    return judged;
}

} // namespace

Comparison compare(const ComparedSides& sides, const std::stop_token& stop)
{
    Comparison result;
    std::vector<ComparedSubject> subjects;
    for (const SideOf side : bothSides) {
        const ComparedSide& own = on(side, sides);
        if (own.range.empty())
            result.notCompared << "The range " + sideName(side) + " holds nothing of its recording.";
        for (const QString& warning : missingData(*own.trace, own.range))
            result.doubts << "The side " + sideName(side) + " is incomplete: " + warning;
    }
    const std::array gatherers{gatherSpans, gatherSyscalls, gatherJvms, gatherStatesAndIo};
    const std::size_t wanted = sides.after.onlySpans.isEmpty() ? gatherers.size() : 1;
    std::vector<GatheredSubjects> topics(result.notCompared.isEmpty() ? wanted : 0);
    forEachInParallel(topics.size(), [&](std::size_t i) { topics[i] = gatherers.at(i)(sides, stop); });
    for (GatheredSubjects& topic : topics) {
        std::ranges::move(topic.subjects, std::back_inserter(subjects));
        std::ranges::move(topic.settings, std::back_inserter(result.settings));
        result.notCompared << topic.notCompared;
        result.doubts << topic.doubts;
    }

    // The program's own spans show what a stall in the kernel cost, so beside them the rest raises no doubt.
    const bool hasOwnSpans = std::ranges::any_of(subjects, [](const ComparedSubject& subject) {
        return subject.topic == ChangeTopic::Span && subject.tier == ComparedSubject::Tier::Program;
    });
    const bool areLong = std::min(sides.before.range.length(), sides.after.range.length()) >= 1s;
    bool hasVerdict = false;
    for (JudgedChange& judged : judgeAll(sides, subjects, stop)) {
        const Change& change = judged.change;
        if (judged.isDoubt && (!hasOwnSpans || judged.tier == ComparedSubject::Tier::Program))
            result.doubts << change.sentence;
        hasVerdict |= change.verdict != Verdict::TooFew &&
                      (change.sides.after.count || (change.topic == ChangeTopic::State && areLong));
        result.changes.push_back(std::move(judged.change));
    }
    if (!hasVerdict)
        result.doubts << "Nothing has enough cases on both sides to be compared.";
    result.summary = summaryOf(result.changes);
    return result;
}

} // namespace stallview::analysis
