#pragma once

#include "core/model/lane_set_builder.h"
#include "core/model/memory_store.h"

namespace stallview::test {

/// Makes a trace of nothing but threads and their spans.
class SpanTraceBuilder {
public:
    static constexpr Time origin = timeFromNs(1'700'000'000'000'000'000);

    /// A new id each time, as when two readers bring the same text.
    NameId name(const QString& text)
    {
        m_trace.names << text;
        return static_cast<NameId>(m_trace.names.size() - 1);
    }

    ThreadId thread(int tid, const QString& name)
    {
        m_trace.threads.push_back({.tid = Tid{tid}, .pid = Tid{1}, .name = name});
        return static_cast<ThreadId>(m_trace.threads.size() - 1);
    }

    SpanLaneBuilder& lane(ThreadId thread, LaneInfo::Content content = LaneInfo::Content::Application)
    {
        return m_lanes.addSpans({.key = QString::number(++m_laneCount), .thread = thread, .content = content});
    }

    TracePtr finish(Duration length)
    {
        m_lanes.appendTo(m_trace, Taking::Final);
        m_trace.extent = {origin, origin + length};
        m_trace.storage.push_back(m_store);
        return std::make_shared<Trace>(std::move(m_trace));
    }

private:
    std::shared_ptr<MemoryStore> m_store = std::make_shared<MemoryStore>();
    LaneSetBuilder m_lanes{*m_store};
    Trace m_trace{.names = {QString()}};
    int m_laneCount = 0;
};

} // namespace stallview::test
