#include "core/analysis/spans.h"

#include "core/model/event_record.h"
#include "core/model/java_events.h"

#include <bit>
#include <queue>
#include <span>
#include <unordered_map>
#include <utility>

namespace stallview::analysis {
namespace {

/// Matches each name against the patterns only once.
class WantedSpanNames {
public:
    WantedSpanNames(const Trace& trace, const QStringList& patterns)
        : m_trace(trace), m_filter{.names = patterns}, m_answers(trace.names.size())
    {
    }

    bool has(NameId id)
    {
        if (m_filter.names.isEmpty() || indexOf(id) >= m_answers.size())
            return m_filter.names.isEmpty();
        std::optional<bool>& answer = m_answers[indexOf(id)];
        if (!answer)
            answer = m_filter.wantsName(m_trace.name(id).toStdString());
        return *answer;
    }

private:
    const Trace& m_trace;
    EventFilter m_filter;
    std::vector<std::optional<bool>> m_answers;
};

/// Steps through the spans of one level that reach into a range.
struct LevelCursor {
    const Lane* lane;
    LaneId id;
    std::uint32_t level;
    const Column<Span>* spans;
    std::size_t next;
    std::size_t end;

    FoundSpan current() const
    {
        const Span& span = (*spans)[next];
        const bool isInstant =
            span.range.empty() && span.ends == Span::Ends::Whole && lane->info.content != LaneInfo::Content::Calls;
        return {&span, id, level, lane->info.thread, isInstant};
    }
};

/// None of them is at its end.
std::vector<LevelCursor> cursorsFor(const Trace& trace, const SpanQuery& query)
{
    std::vector<LevelCursor> cursors;
    for (std::size_t i = 0; i < trace.lanes.size() && !query.range.empty(); ++i) {
        const Lane& lane = trace.lanes[i];
        if (!holdsProgramSpans(lane) || !query.threads.passes(trace, lane.info.thread))
            continue;
        for (std::uint32_t level = 0; level < lane.spans()->levels.size(); ++level) {
            const SpanLevel& row = lane.spans()->levels[level];
            const std::size_t first = row.firstNotOver(query.range.begin);
            const std::size_t end = row.spans.partitionPoint(
                first, row.spans.size(), [&](const Span& span) { return span.range.begin < query.range.end; });
            if (first < end)
                cursors.push_back({&lane, static_cast<LaneId>(i), level, &row.spans, first, end});
        }
    }
    return cursors;
}

/// The ends of a thread's spans so far. Any number may be open at once, and end in any order.
class SpanEnds {
public:
    /// Returns how many of the earlier spans hold this one. Spans must come by begin.
    std::size_t add(TimeRange span)
    {
        if (m_latest <= span.begin) {
            m_ends.clear();
        } else if (m_ends.size() >= m_forgetAt) {
            std::erase_if(m_ends, [&](Time end) { return end <= span.begin; });
            std::ranges::sort(m_ends);
            m_forgetAt = 2 * m_ends.size() + 4;
        }
        std::size_t holders = 0;
        for (std::size_t size = m_ends.size(); size > 0;) {
            const std::span<Time> run = lastRunOf(size);
            holders += run.end() - std::ranges::lower_bound(run, std::max(span.end, span.begin + 1ns));
            size -= run.size();
        }
        m_ends.push_back(span.end);
        std::ranges::sort(lastRunOf(m_ends.size()));
        m_latest = std::max(m_latest, span.end);
        return holders;
    }

    Time latest() const { return m_latest; }

private:
    std::span<Time> lastRunOf(std::size_t size)
    {
        return std::span(m_ends).first(size).last(std::size_t{1} << std::countr_zero(size));
    }

    /// A sorted run for each bit of their number, the longest first. One sorted list would move half of them each time.
    std::vector<Time> m_ends;
    Time m_latest = Time::min();
    std::size_t m_forgetAt = 4;
};

/// Follows which spans are open in each thread.
class SpanDepths {
public:
    explicit SpanDepths(const Trace& trace) : m_trace(trace) {}

    /// Returns how many open spans hold this one. Spans must come by begin, the longer first.
    std::size_t enter(const FoundSpan& found)
    {
        const Lane& lane = m_trace.lane(found.lane);
        // Times alone cannot tell whether a call of no length lies just inside its caller or just behind it.
        if (lane.info.content == LaneInfo::Content::Calls && lane.spans()->isNested)
            return found.level;
        const TimeRange span = found.span->range;
        forgetIdleThreads(span.begin);
        const Owner owner{found.thread, isThread(found.thread) ? LaneId::None : found.lane, lane.info.content,
                          virtualThreadOf(m_trace, found)};
        return m_ends[owner].add(span);
    }

private:
    /// A lane of no thread stands for one.
    struct Owner {
        ThreadId thread;
        LaneId lane;
        LaneInfo::Content content;
        std::int64_t virtualThread;

        bool operator==(const Owner&) const = default;
    };

    struct OwnerHash {
        std::size_t operator()(const Owner& owner) const noexcept
        {
            return indexOf(owner.thread) + indexOf(owner.lane) + static_cast<std::size_t>(owner.virtualThread);
        }
    };

    /// There can be a virtual thread for every span.
    void forgetIdleThreads(Time now)
    {
        if (m_ends.size() < m_forgetAt)
            return;
        std::erase_if(m_ends, [now](const auto& thread) { return thread.second.latest() <= now; });
        m_forgetAt = std::max(m_forgetAt, 2 * m_ends.size());
    }

    const Trace& m_trace;
    std::unordered_map<Owner, SpanEnds, OwnerHash> m_ends;
    std::size_t m_forgetAt = 1024;
};

} // namespace

bool holdsProgramSpans(const Lane& lane)
{
    return lane.spans() && lane.info.content != LaneInfo::Content::System;
}

bool hasProgramSpans(const Trace& trace)
{
    const auto hasLength = [](const SpanLevel& level) {
        return !level.spans.empty() &&
               level.totals({level.spans[0].range.begin, level.spans.back().range.end}).covered > 0ns;
    };
    return std::ranges::any_of(trace.lanes, [&](const Lane& lane) {
        return holdsProgramSpans(lane) && std::ranges::any_of(lane.spans()->levels, hasLength);
    });
}

void forEachSpan(const Trace& trace, const SpanQuery& query, const std::function<void(const FoundSpan&)>& visit,
                 const std::stop_token& stop)
{
    WantedSpanNames wanted(trace, query.names);
    for (LevelCursor& cursor : cursorsFor(trace, query)) {
        for (; cursor.next < cursor.end && !stop.stop_requested(); ++cursor.next) {
            if (const FoundSpan found = cursor.current(); wanted.has(found.span->name))
                visit(found);
        }
    }
}

void forEachSpanInOrder(const Trace& trace, const SpanQuery& query,
                        const std::function<bool(const FoundSpan&, std::size_t)>& visit)
{
    struct Head {
        TimeRange range;
        std::size_t cursor;

        /// The queue puts the greatest first.
        bool operator<(const Head& other) const
        {
            return std::tie(other.range.begin, range.end, other.cursor) <
                   std::tie(range.begin, other.range.end, cursor);
        }
    };
    std::vector<LevelCursor> cursors = cursorsFor(trace, query);
    std::priority_queue<Head> heads;
    for (std::size_t position = 0; position < cursors.size(); ++position)
        heads.push({cursors[position].current().span->range, position});
    SpanDepths depths(trace);
    WantedSpanNames wanted(trace, query.names);
    while (!heads.empty()) {
        const std::size_t position = heads.top().cursor;
        heads.pop();
        LevelCursor& cursor = cursors[position];
        const FoundSpan found = cursor.current();
        const std::size_t depth = depths.enter(found);
        if (wanted.has(found.span->name) && !visit(found, depth))
            return;
        if (++cursor.next < cursor.end)
            heads.push({cursor.current().span->range, position});
    }
}

FieldValue FieldValue::of(const Field& field, const SpanLane& lane, const Trace& trace)
{
    if (field.type == Field::Type::Name)
        return {Field::Type::Text, 0, trace.name(static_cast<NameId>(field.bits))};
    return field.type == Field::Type::Text ? FieldValue{field.type, 0, lane.textOf(field)}
                                           : FieldValue{field.type, field.bits};
}

FieldValue fieldNamed(const Trace& trace, const FoundSpan& found, QStringView name)
{
    const SpanLane& lane = *trace.lane(found.lane).spans();
    Field named;
    forEachField(lane, *found.span, [&](const Field& field) {
        if (std::cmp_less(indexOf(field.name), trace.names.size()) && trace.names.at(valueOf(field.name)) == name)
            named = field;
    });
    return FieldValue::of(named, lane, trace);
}

std::int64_t virtualThreadOf(const Trace& trace, const FoundSpan& found)
{
    const bool hasTid = isThread(found.thread) && trace.thread(found.thread).tid != Tid::Unknown;
    return hasTid ? 0 : fieldNamed(trace, found, virtualThreadField).bits;
}

NameId SameNames::first(NameId id)
{
    std::optional<NameId>& known = m_first[std::min(indexOf(id), m_first.size() - 1)];
    if (!known) {
        known = m_byText.value(m_trace.name(id), id);
        m_byText.insert(m_trace.name(id), *known);
    }
    return *known;
}

} // namespace stallview::analysis
