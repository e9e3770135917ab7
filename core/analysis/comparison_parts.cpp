#include "core/analysis/comparison_parts.h"

#include <numeric>

namespace stallview::analysis {

TimeSlices::TimeSlices(TimeRange range) : m_perSecond(count / toSeconds(std::max(range.length(), 1ns)))
{
    for (std::size_t i = 0; i < count; ++i)
        m_edges[i] = range.begin + range.length() / std::int64_t{count} * static_cast<std::int64_t>(i);
    m_edges.back() = range.end;
}

void TimeSlices::add(Rates& rates, Time time, double amount) const
{
    if (rates.empty())
        rates.resize(count);
    if (time >= m_edges.front() && time < m_edges.back()) {
        const auto isLater = [time](Time edge) { return edge > time; };
        rates[std::ranges::find_if(m_edges, isLater) - m_edges.begin() - 1] += perSecond(amount);
    }
}

void TimeSlices::addTime(Rates& rates, TimeRange range) const
{
    rates.resize(count);
    for (std::size_t i = 0; i < count; ++i)
        rates[i] += perSecond(static_cast<double>(range.clippedTo(slice(i)).length().count()));
}

ComparedSubject ComparedSubject::withCases(BeforeAndAfter<CaseSample> measured) &&
{
    cases = std::move(measured);
    return std::move(*this);
}

ComparedSubject ComparedSubject::withRates(BeforeAndAfter<TimeSlices::Rates> measured) &&
{
    rates = std::move(measured);
    for (const SideOf side : bothSides) {
        if (on(side, rates).empty())
            on(side, rates).resize(TimeSlices::count);
    }
    return std::move(*this);
}

void GatheredSubjects::offer(const ComparedSides& sides, ComparedSubject subject)
{
    const auto isLarge = [&](SideOf side) {
        if (subject.hasCases())
            return on(side, subject.cases).total() >= subject.leastImpact * toSeconds(on(side, sides).range.length());
        const TimeSlices::Rates& rates = on(side, subject.rates);
        return std::accumulate(rates.begin(), rates.end(), 0.0) >
               subject.leastDifference * static_cast<double>(rates.size());
    };
    const bool lacksCases = subject.cases.before.count() == 0 || subject.cases.after.count() == 0;
    if (!(subject.hasCases() && lacksCases) && std::ranges::any_of(bothSides, isLarge))
        subjects.push_back(std::move(subject));
}

void GatheredSubjects::doubt(const QString& sentence)
{
    notCompared << sentence;
    doubts << sentence;
}

bool GatheredSubjects::bothHave(BeforeAndAfter<bool> has, const QString& what)
{
    if (has.before != has.after)
        doubt("Only the side " + sideName(has.before ? SideOf::Before : SideOf::After) + " has " + what + '.');
    return has.before && has.after;
}

} // namespace stallview::analysis
