#include "core/analysis/slow_spans.h"

#include "core/analysis/spans.h"

#include <cmath>
#include <map>

namespace stallview::analysis {
namespace {

/// These bound the memory. Names beyond the first are not looked at.
constexpr std::size_t mostNames = 1000;
constexpr std::size_t mostValues = 16;
/// A value that fewer spans have may be the mark of a stall, as `status=timeout` is, rather than a kind of work.
constexpr std::int64_t fewestOfKind = 5;

/// Sums of the logarithms of lengths.
struct Spread {
    std::int64_t count = 0;
    double sum = 0;
    double squares = 0;

    void add(double value)
    {
        ++count;
        sum += value;
        squares += value * value;
    }
    double squaredDeviations() const { return squares - sum * sum / static_cast<double>(count); }
};

struct ValuesOfField {
    std::vector<std::pair<FieldValue, Spread>> values;
    bool areTooMany = false;

    void add(const FieldValue& value, double logLength)
    {
        auto known = std::ranges::find(values, value, &std::pair<FieldValue, Spread>::first);
        if (known == values.end()) {
            areTooMany = values.size() == mostValues;
            known = values.emplace(known, value, Spread());
        }
        known->second.add(logLength);
    }
};

/// The spans of one name.
class SpanKinds {
public:
    void learn(const Trace& trace, const FoundSpan& found, SameNames& names)
    {
        const double logLength = std::log(static_cast<double>(found.span->range.length().count()));
        const SpanLane& lane = *trace.lane(found.lane).spans();
        m_all.add(logLength);
        forEachField(lane, *found.span, [&](const Field& field) {
            if (ValuesOfField& known = m_fields[names.first(field.name)]; !known.areTooMany)
                known.add(FieldValue::of(field, lane, trace), logLength);
        });
    }

    /// Chooses the field that accounts for most of the spread in length, if one accounts for a fifth.
    void split(const Trace& trace)
    {
        double most = m_all.squaredDeviations() / 5;
        for (const auto& [name, field] : m_fields) {
            std::vector<FieldValue> kinds;
            double accounted = 0;
            for (const auto& [value, spread] : field.values) {
                const auto count = static_cast<double>(spread.count);
                if (spread.count >= fewestOfKind) {
                    kinds.push_back(value);
                    accounted += count * std::pow(spread.sum / count - m_all.sum / static_cast<double>(m_all.count), 2);
                }
            }
            if (!field.areTooMany && accounted > most) {
                most = accounted;
                m_field = trace.name(name);
                m_kinds = std::move(kinds);
            }
        }
        m_habits.assign(m_kinds.size() + 1, Habit(m_kinds.empty() ? fewestRepeats : fewestRepeats / 2));
    }

    void add(const Trace& trace, const FoundSpan& found, NameId name)
    {
        const auto kind =
            m_kinds.empty() ? m_kinds.end() : std::ranges::find(m_kinds, fieldNamed(trace, found, m_field));
        m_habits[static_cast<std::size_t>(kind - m_kinds.begin())].add(
            {found.span->range, found.thread, SlowCase::Kind::Span, name});
    }

    std::vector<Habit>& habits() { return m_habits; }

private:
    Spread m_all;
    std::map<NameId, ValuesOfField> m_fields;
    QString m_field;
    std::vector<FieldValue> m_kinds;
    /// One for each kind, and one for the rest.
    std::vector<Habit> m_habits;
};

template <class Visit>
void forEachPieceOfWork(const Trace& trace, TimeRange range, const std::stop_token& stop, Visit visit)
{
    for (std::size_t i = 0; i < trace.lanes.size() && !stop.stop_requested(); ++i) {
        const Lane& lane = trace.lanes[i];
        if (!lane.spans() || lane.info.content != LaneInfo::Content::Application || !isThread(lane.info.thread))
            continue;
        forEachSpanOfLane(trace, static_cast<LaneId>(i), range, [&](const FoundSpan& found) {
            if (found.span->category == Category::General && found.isTimed() && !found.span->range.empty())
                visit(found);
        });
    }
}

} // namespace

std::vector<SlowCase> slowSpans(const Trace& trace, TimeRange range, const std::stop_token& stop)
{
    SameNames names(trace);
    std::map<NameId, SpanKinds> byName;
    forEachPieceOfWork(trace, range, stop, [&](const FoundSpan& found) {
        if (const NameId name = names.first(found.span->name); byName.size() < mostNames || byName.contains(name))
            byName[name].learn(trace, found, names);
    });
    for (auto& [name, kinds] : byName)
        kinds.split(trace);
    forEachPieceOfWork(trace, range, stop, [&](const FoundSpan& found) {
        if (const auto known = byName.find(names.first(found.span->name)); known != byName.end())
            known->second.add(trace, found, known->first);
    });
    std::vector<SlowCase> slow;
    for (auto& [name, kinds] : byName) {
        for (Habit& habit : kinds.habits())
            std::ranges::copy(habit.takeSlow(), std::back_inserter(slow));
    }
    return slow;
}

} // namespace stallview::analysis
