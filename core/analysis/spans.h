#pragma once

#include "core/analysis/latency_tally.h"
#include "core/analysis/thread_choice.h"

#include <QHash>

#include <functional>
#include <stop_token>

namespace stallview::analysis {

/// Which of the program's spans and function calls are wanted: those that reach into the range, and are taken whole.
struct SpanQuery {
    TimeRange range;
    /// Shell patterns, of which the name must match one. With none, all do.
    QStringList names;
    ThreadChoice threads;
};

/// A span with its place. It lasts as long as its trace.
struct FoundSpan {
    const Span* span = nullptr;
    LaneId lane = LaneId::None;
    std::uint32_t level = 0;
    ThreadId thread = ThreadId::Unknown;
    /// A mark. A function call is never one, even where the clock did not tick during it.
    bool isInstant = false;

    /// Whether it has a known length, and so counts in statistics.
    bool isTimed() const { return !isInstant && span->ends == Span::Ends::Whole; }
    LatencyCase asCase(std::uint32_t subject = 0) const
    {
        return {span->range, subject, thread, CpuId::Unknown, lane, level};
    }
};

/// A span in the form that Longest takes.
struct RankedSpan {
    TimeRange range;
    FoundSpan found;
};

/// Whether the lane holds the program's spans or function calls.
bool holdsProgramSpans(const Lane& lane);
bool hasProgramSpans(const Trace& trace);

/// In no particular order, which is quickest.
void forEachSpan(const Trace& trace, const SpanQuery& query, const std::function<void(const FoundSpan&)>& visit,
                 const std::stop_token& stop = {});

/// Calls `visit(FoundSpan)` level by level, for a lane of any kind. It does not set FoundSpan::isInstant.
template <class Visit>
void forEachSpanOfLane(const Trace& trace, LaneId id, TimeRange range, Visit visit)
{
    const Lane& lane = trace.lane(id);
    for (std::uint32_t level = 0; lane.spans() && level < lane.spans()->levels.size(); ++level)
        lane.spans()->levels[level].forEach(range, [&](const Span& span) {
            visit(FoundSpan{&span, id, level, lane.info.thread});
        });
}

/// By begin, an outer span before those inside it, until `visit` returns false. The depth is the number of the thread's
/// spans that hold this one. Function calls count among themselves, and so do all the other spans.
void forEachSpanInOrder(const Trace& trace, const SpanQuery& query,
                        const std::function<bool(const FoundSpan&, std::size_t depth)>& visit);

/// A field's value, comparable between lanes.
struct FieldValue {
    /// For Name and Text, the text stands in for the bits.
    Field::Type type = Field::Type::Absent;
    std::int64_t bits = 0;
    QString text;

    static FieldValue of(const Field& field, const SpanLane& lane, const Trace& trace);
    bool operator==(const FieldValue&) const = default;
};

/// As SpanLane::fieldsOf(), without the copy, which would be much of the cost of a summary.
template <class Visit>
void forEachField(const SpanLane& lane, const Span& span, Visit visit)
{
    const std::size_t end = std::min(std::size_t{span.firstField} + span.fieldCount, lane.fields.size());
    for (std::size_t i = span.firstField; i < end; ++i)
        visit(lane.fields[i]);
}

/// Absent if the span has no such field.
FieldValue fieldNamed(const Trace& trace, const FoundSpan& found, QStringView name);

/// Virtual threads share their lanes, and their row. This tells them apart. It is zero for any other thread.
std::int64_t virtualThreadOf(const Trace& trace, const FoundSpan& found);

/// Each reader brings its own names, so one text can have several ids.
class SameNames {
public:
    explicit SameNames(const Trace& trace) : m_trace(trace), m_first(trace.names.size() + 1) {}

    /// The first id that was asked for with this one's text.
    NameId first(NameId id);

private:
    const Trace& m_trace;
    std::vector<std::optional<NameId>> m_first;
    QHash<QString, NameId> m_byText;
};

} // namespace stallview::analysis
