#include "core/jvm/jfr/spans.h"

#include "core/jvm/jfr/event_secrets.h"
#include "core/model/java_events.h"

namespace stallview::jvm {
namespace {

/// The JDK's and async-profiler's other events are of the runtime.
bool isCustomJfrType(const JfrType& type)
{
    return !type.name.starts_with("jdk.") && !type.name.starts_with("profiler.") && !isSecretJfrEvent(type.name) &&
           JfrNumberField(type, "startTime").exists();
}

/// "db.example.org:5432". A Unix socket has no port, and its path for an address.
QString peerOf(const JfrObject& event, JfrChunk& chunk)
{
    const std::int64_t port = event.integer("port").value_or(0);
    QString host = port > 0 ? chunk.text(event, "host") : QString();
    if (host.isEmpty())
        host = chunk.text(event, "address");
    if (port <= 0 || host.isEmpty())
        return host;
    return (host.contains(':') ? '[' + host + ']' : host) + ':' + QString::number(port);
}

} // namespace

bool JfrSpans::makesSpans(const JfrType& type)
{
    return javaEventType(type.name) || isCustomJfrType(type);
}

JfrSpans::Layout JfrSpans::layoutOf(const JfrType& type)
{
    const JavaEventType* known = javaEventType(type.name);
    return Layout{m_names(QString::fromStdString(type.name)), known ? known->category : Category::General, !known,
                  type.name == "jdk.ThreadPark", m_fieldReader.sourcesOf(type, known ? known->label : "")};
}

void JfrSpans::add(const Layout& layout, const JfrThreadEvent& event, const JfrChunkView& view)
{
    Span span{.range = event.range, .name = layout.name, .category = layout.category, .stack = event.stack};
    if (layout.isCustom && event.range.empty())
        span.category = Category::Mark;
    else if (layout.isPark && isJavaLockClass(jfrClassName(view.chunk, event.object, "parkedClass")))
        span.category = Category::Lock;

    const Part part = !event.thread.isVirtual ? Part::Whole
                      : isWait(span.category) ? Part::VirtualWaits
                                              : Part::VirtualEvents;
    auto found = m_lanes.find({event.row, part});
    if (found == m_lanes.end())
        found = m_lanes.emplace(std::pair(event.row, part), GatheredLane{SpanLaneBuilder(m_store)}).first;
    GatheredLane& lane = found->second;

    span.firstField = static_cast<std::uint32_t>(m_fields.size());
    const auto keep = [&](const Field& field) {
        if (field.type != Field::Type::Absent) {
            m_fields.push_back(field);
            ++span.fieldCount;
        }
    };
    if (span.category == Category::Network)
        keep(m_fieldReader.text(m_peer, peerOf(event.object, view.chunk), lane.builder).asLabel());
    for (const JfrSpanFields::Source& source : layout.fields)
        keep(m_fieldReader.read(source, event, view, lane.builder));
    if (event.thread.isVirtual) {
        keep(Field::integer(m_names(virtualThreadField), event.thread.javaId));
        keep(m_fieldReader.text(m_names(virtualThreadNameField), event.thread.name, lane.builder));
    }
    lane.spans.push_back({span, event.thread.isVirtual ? event.thread.javaId : 0});
}

void JfrSpans::writeSpans(GatheredLane& lane, ThreadId thread, Waits& waits)
{
    // An event is written when it ends, so of two with the same range the later one is the outer.
    std::ranges::reverse(lane.spans);
    std::ranges::stable_sort(lane.spans, [](const Gathered& left, const Gathered& right) {
        return std::pair(left.span.range.begin, right.span.range.end) <
               std::pair(right.span.range.begin, left.span.range.end);
    });
    std::unordered_map<std::int64_t, Time> waitedUntil;
    std::vector<Field> fields;
    for (const auto& [span, virtualThread] : lane.spans) {
        const auto first = m_fields.begin() + span.firstField;
        fields.assign(first, first + span.fieldCount);
        lane.builder.add(span, fields);
        if (!isWait(span.category))
            continue;
        if (span.category == Category::Lock)
            waits.locks.push_back({span.range.begin, span.range.length().count(), thread, span.stack});
        // A wait inside another, such as a park in a socket read, is no more time off the CPU.
        Time& until = waitedUntil.try_emplace(virtualThread, Time::min()).first->second;
        if (const Time begin = std::max(span.range.begin, until); begin < span.range.end) {
            waits.offCpu.push_back({begin, (span.range.end - begin).count(), thread, span.stack});
            until = span.range.end;
        }
    }
    lane.spans = {};
}

bool JfrSpans::hasLanes(ThreadId thread) const
{
    const auto lane = m_lanes.lower_bound({thread, Part::Whole});
    return lane != m_lanes.end() && lane->first.first == thread;
}

JfrSpans::Waits JfrSpans::write(LaneSetBuilder& lanes, const Trace& trace, const JvmOnTimeline& jvm)
{
    Waits waits;
    for (auto& [owner, lane] : m_lanes) {
        const auto [id, part] = owner;
        writeSpans(lane, id, waits);
        LaneInfo info = threadLaneInfo(trace, jvm, id, part == Part::VirtualWaits ? "Waits" : "Java events");
        info.levelsShown = 4;
        info.content = LaneInfo::Content::Application;
        lanes.addSpans(info) = std::move(lane.builder);
    }
    return waits;
}

} // namespace stallview::jvm
