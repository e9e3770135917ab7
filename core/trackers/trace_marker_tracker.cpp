#include "core/trackers/trace_marker_tracker.h"

#include <charconv>

namespace stallview::trackers {
namespace {

constexpr std::size_t mostMarkerRows = 4096;
constexpr std::size_t deepestMarkerSpan = 1024;

/// Up to the next bar.
std::string_view takeMarkerPart(std::string_view& text)
{
    const std::string_view part = text.substr(0, text.find('|'));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return part;
}

template <class Number>
std::optional<Number> numberInMarker(std::string_view text)
{
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

} // namespace

void TraceMarkerTracker::subscribe(kernel::Subscription& events)
{
    const kernel::FieldKey buffer = events.type().isTraceMarker() ? events.text("buf") : kernel::FieldKey::None;
    if (buffer == kernel::FieldKey::None)
        return;
    events.onEach([=, this, origin = &events.origin()](const kernel::TrackedEvent& event) {
        m_origin = origin;
        std::string_view text = event.text(buffer);
        text = text.substr(0, text.find_last_not_of("\n ") + 1);
        // atrace's own, to line up its clock.
        if (!text.starts_with("trace_event_clock_sync: ") && !follow(event, text))
            addMark(event, "trace_marker", text);
    });
}

bool TraceMarkerTracker::follow(const kernel::TrackedEvent& event, std::string_view text)
{
    const std::string_view kind = takeMarkerPart(text);
    const std::optional<int> pid = numberInMarker<int>(takeMarkerPart(text));
    // Where events are missing, an end could be taken for that of another span.
    const bool isInGap = event.time < m_gapUntil;
    if (kind == "E") {
        if (const auto lane = m_spans.find(event.thread); lane != m_spans.end())
            lane->second->end(event.time);
        return !isInGap;
    }
    if (!pid || (isInGap && kind != "I"))
        return false;
    if (kind == "B")
        return beginSpan(event, text);
    const std::string_view name = takeMarkerPart(text);
    if (kind == "I")
        addMark(event, name, text);
    else if (kind == "S" || kind == "F")
        return followAsync(event, {*pid, m_trace.words.name(name)}, takeMarkerPart(text), kind == "S");
    else if (kind == "C")
        return setCounter(event, {*pid, m_trace.words.name(name)}, takeMarkerPart(text));
    return kind == "I";
}

bool TraceMarkerTracker::beginSpan(const kernel::TrackedEvent& event, std::string_view text)
{
    if (!isThread(event.thread))
        return false;
    SpanLaneBuilder*& lane = m_spans[event.thread];
    if (!lane)
        lane = &m_trace.lanes.addSpans({.key = "trace-marker/" + QString::number(valueOf(event.thread)),
                                        .title = "Spans",
                                        .thread = event.thread,
                                        .content = LaneInfo::Content::Application});
    // So many are not nested, but never ended.
    for (bool isFull = lane->openSpans().size() == deepestMarkerSpan; isFull; isFull = !lane->openSpans().empty())
        lane->end(event.time, {}, Span::Ends::EndMissing);
    const Span span{{event.time, event.time}, m_trace.words.name(takeMarkerPart(text))};
    if (text.empty())
        lane->begin(span);
    else
        lane->begin(span, std::array{lane->keepText(m_trace.words.name("arguments"), text)});
    return true;
}

bool TraceMarkerTracker::followAsync(const kernel::TrackedEvent& event, RowKey key, std::string_view cookie,
                                     bool begins)
{
    auto lane = m_asyncLanes.find(key);
    if (lane == m_asyncLanes.end()) {
        const std::optional<LaneInfo> info = rowFor(event.host, key, "spans");
        if (!info)
            return false;
        lane = m_asyncLanes.emplace(key, AsyncLane{{m_trace.lanes.addSpans(*info), m_trace.store, m_nesting}}).first;
    }
    auto& [queue, open] = lane->second;
    const auto earlier = open.extract(std::string(cookie));
    if (begins) {
        if (earlier)
            queue.abandon(earlier.mapped(), event.time);
        const SpanQueue::Ticket ticket = open[std::string(cookie)] = queue.begin(event.time, key.second, true);
        queue.fieldsOf(ticket).push_back(queue.lane().keepText(m_trace.words.name("cookie"), cookie));
    } else if (earlier) {
        queue.end(earlier.mapped(), event.time);
    } else {
        queue.addEnd(key.second, {std::max(m_trace.begin, m_gapUntil), event.time}, {});
    }
    return true;
}

bool TraceMarkerTracker::setCounter(const kernel::TrackedEvent& event, RowKey key, std::string_view value)
{
    const std::optional<double> number = numberInMarker<double>(value);
    if (!number || !std::isfinite(*number))
        return false;
    auto lane = m_counters.find(key);
    if (lane == m_counters.end()) {
        const std::optional<LaneInfo> info = rowFor(event.host, key, "counter");
        if (!info)
            return false;
        lane = m_counters.emplace(key, &m_trace.lanes.addCounter(*info, {})).first;
    }
    lane->second->set(event.time, *number);
    return true;
}

void TraceMarkerTracker::addMark(const kernel::TrackedEvent& event, std::string_view name, std::string_view text)
{
    const Span mark{{event.time, event.time}, m_trace.words.name(name), Category::Mark};
    SpanLaneBuilder& lane =
        m_owners.laneFor(event, *m_origin, LaneOwners::Kind::Marks, m_trace.words.name("trace_marker"));
    if (text.empty())
        lane.add(mark);
    else
        lane.add(mark, std::array{lane.keepText(m_trace.words.name("text"), text).asLabel()});
}

std::optional<LaneInfo> TraceMarkerTracker::rowFor(HostId host, RowKey key, const QString& kind)
{
    if (m_asyncLanes.size() + m_counters.size() == mostMarkerRows) {
        if (!std::exchange(m_hasTooManyRows, true))
            m_trace.diagnostics.push_back({Diagnostic::Kind::Skipped,
                                           "Only the first 4,096 counters and asynchronous spans of trace_marker have "
                                           "rows. The others are marks."});
        return std::nullopt;
    }
    const QString pid = QString::number(key.first);
    const auto [group, isNew] = m_groups.try_emplace(key.first);
    if (isNew)
        group->second = m_trace.lanes.addGroup({.key = "trace-marker/process/" + pid,
                                                .title = "Process " + pid,
                                                .note = "from trace_marker",
                                                .host = host});
    const QString& title = m_trace.words.text(key.second);
    return LaneInfo{.key = "trace-marker/process/" + pid + '/' + kind + '/' + title,
                    .title = title,
                    .group = group->second,
                    .content = LaneInfo::Content::Application};
}

void TraceMarkerTracker::abandonSpans(Time time)
{
    for (const auto& [thread, lane] : m_spans) {
        const Time end = std::min(time, m_trace.thread(thread).diedAt.value_or(time));
        while (!lane->openSpans().empty())
            lane->end(std::max(end, lane->openSpans().back().range.begin), {}, Span::Ends::EndMissing);
    }
    for (auto& [key, lane] : m_asyncLanes) {
        for (const auto& [cookie, ticket] : std::exchange(lane.open, {}))
            lane.queue.abandon(ticket, time);
    }
}

void TraceMarkerTracker::noteGap(const kernel::EventGap& gap)
{
    m_gapUntil = std::max(m_gapUntil, gap.range.end);
    abandonSpans(gap.range.begin);
    for (const auto& [key, lane] : m_counters) {
        if (!std::isnan(lane->value()))
            lane->set(gap.range.begin, CounterPoint::unknown);
    }
}

void TraceMarkerTracker::finish(Time end)
{
    abandonSpans(end);
    for (const auto& [key, lane] : m_counters)
        lane->set(end, lane->value());
}

} // namespace stallview::trackers
