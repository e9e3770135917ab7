#include "core/report/timeline_search.h"

#include "core/report/span_label.h"

#include <unordered_map>

namespace stallview::report {
namespace {

/// By state and position.
class MatchingLabels {
public:
    MatchingLabels(const Trace& trace, const SearchQuery& query)
    {
        for (std::size_t i = 0; i < stateCount; ++i) {
            const auto state = static_cast<State>(i);
            // "lock" is no search for every blocked thread, so a state's name must be typed whole.
            const bool isNamed =
                QString(query.text).replace(' ', '-').compare(stateName(state), Qt::CaseInsensitive) == 0;
            for (std::size_t position = 0; position <= trace.activities[i].size(); ++position) {
                const bool matches = isNamed || query.matches(trace.detail(Label(state, position)));
                m_matches[i].push_back(matches);
                m_isAny |= matches;
            }
        }
    }

    bool isAny() const { return m_isAny; }
    bool holds(Label label) const
    {
        const std::vector<bool>& known = m_matches[indexOf(label.state())];
        return label.position() < known.size() && known[label.position()];
    }

private:
    std::array<std::vector<bool>, stateCount> m_matches;
    bool m_isAny = false;
};

template <class Wanted>
void searchTrack(const Track& track, Place place, SearchHits& hits, Wanted isWanted)
{
    track.forEach(track.extent(), [&](const Interval& interval) {
        if (interval.range.empty())
            return true;
        if (isWanted(interval)) {
            place.range = {place.range.value_or(interval.range).begin, interval.range.end};
            return true;
        }
        const bool goesOn = !place.range || hits.add(place);
        place.range.reset();
        return goesOn;
    });
    if (place.range)
        hits.add(place);
}

void searchStates(const Trace& trace, const SearchQuery& query, SearchHits& hits, const std::stop_token& stop)
{
    const MatchingLabels labels(trace, query);
    if (!labels.isAny())
        return;
    for (std::size_t i = 0; i < trace.threads.size() && !stop.stop_requested(); ++i) {
        if (const auto id = static_cast<ThreadId>(i); query.threads.passes(trace, id))
            searchTrack(trace.threads[i].states, {.thread = id}, hits,
                        [&](const Interval& interval) { return labels.holds(interval.label); });
    }
    // What a CPU does while it runs no thread is on no other row.
    for (std::size_t i = 0; i < trace.cpus.size() && query.threads.isEmpty() && !stop.stop_requested(); ++i) {
        const Cpu& cpu = trace.cpus[i];
        searchTrack(cpu.states, {.cpu = static_cast<CpuId>(i)}, hits, [&](const Interval& interval) {
            return labels.holds(interval.label) && !isThread(cpu.threadAt(interval.range.begin));
        });
    }
}

void searchLane(const Trace& trace, LaneId id, const SearchQuery& query, SearchHits& hits, const std::stop_token& stop)
{
    const Lane& lane = trace.lane(id);
    std::unordered_map<NameId, bool> byName;
    const auto matches = [&](const Span& span) {
        const auto [known, isNew] = byName.try_emplace(span.name);
        if (isNew)
            known->second =
                query.matches(trace.name(span.name)) || query.matches(spanLabel({.name = span.name}, lane, trace));
        return known->second || (span.fieldCount > 0 && query.matches(spanLabel(span, lane, trace)));
    };
    for (std::uint32_t level = 0; level < lane.spans()->levels.size(); ++level) {
        const Column<Span>& spans = lane.spans()->levels[level].spans;
        for (std::size_t i = 0; i < spans.size() && !stop.stop_requested(); ++i) {
            if (matches(spans[i]) && !hits.add({spans[i].range, lane.info.thread, CpuId::Unknown, id, level}))
                break;
        }
    }
}

} // namespace

SearchQuery::SearchQuery(const QString& typed, analysis::ThreadFilter filter)
    : text(typed.trimmed()), threads(std::move(filter))
{
    static const QStringList prefixes{"state:", "span:", "event:", "field:"};
    if (const qsizetype found = prefixes.indexOf(text.left(text.indexOf(':') + 1).toLower()); found >= 0) {
        scope = static_cast<Scope>(found + 1);
        text = text.mid(prefixes[found].size()).trimmed();
    }
}

bool SearchHits::add(const Place& place)
{
    if (m_cutAt && place.range->begin >= *m_cutAt)
        return false;
    m_places.push_back(place);
    if (m_places.size() > 2 * m_limit)
        sort();
    return true;
}

void SearchHits::sort()
{
    std::ranges::stable_sort(m_places, {}, [](const Place& place) { return place.range->begin; });
    if (m_places.size() > m_limit) {
        m_cutAt = m_places[m_limit].range->begin;
        m_places.resize(m_limit);
    }
}

analysis::Highlights SearchHits::highlights(const QString& label) const
{
    std::vector<analysis::Highlight> marks;
    marks.reserve(m_places.size());
    for (const Place& place : m_places)
        marks.push_back({*place.range, place.thread});
    return {label, std::move(marks)};
}

void searchStatesAndSpans(const Trace& trace, const SearchQuery& query, SearchHits& hits, const std::stop_token& stop)
{
    if (query.looksAt(SearchQuery::Scope::States))
        searchStates(trace, query, hits, stop);
    for (std::size_t i = 0; i < trace.lanes.size() && query.looksAt(SearchQuery::Scope::Spans); ++i) {
        const Lane& lane = trace.lanes[i];
        if (lane.spans() && (!isThread(lane.info.thread) || query.threads.passes(trace, lane.info.thread)))
            searchLane(trace, static_cast<LaneId>(i), query, hits, stop);
    }
    hits.sort();
}

std::optional<EventFilter> searchedEvents(const SearchQuery& query, const std::vector<EventCount>& counts)
{
    if (query.scope == SearchQuery::Scope::EventFields)
        return EventFilter{.text = query.text};
    EventFilter filter;
    for (const EventCount& each : counts) {
        if (query.looksAt(SearchQuery::Scope::EventNames) && query.matches(each.name))
            filter.names << each.name;
    }
    return filter.names.isEmpty() ? std::nullopt : std::optional(filter);
}

} // namespace stallview::report
