#pragma once

#include "core/model/lane_set_builder.h"
#include "core/model/memory_store.h"
#include "core/model/name_table.h"

#include <map>

namespace stallview::test {

/// Adds samples and traced calls to a trace. Times count from its begin.
class StackTraceBuilder {
public:
    explicit StackTraceBuilder(Trace trace) : m_trace(std::move(trace)) { m_trace.storage.push_back(m_store); }

    Time at(Duration time) const { return m_trace.extent.begin + time; }
    NameId name(const QString& text) { return m_names(text); }
    /// From the root in.
    StackId stack(const QStringList& frames);
    /// In time order within each kind and unit.
    void sample(SampleSet::Kind kind, SampleSet::Unit unit, const Sample& sample);
    SpanLaneBuilder& lane(ThreadId thread, LaneInfo::Content content);
    TracePtr finish();

private:
    Trace m_trace;
    std::shared_ptr<MemoryStore> m_store = std::make_shared<MemoryStore>();
    NameTable m_names{m_trace.names};
    CallStacksBuilder m_stacks{*m_store};
    LaneSetBuilder m_lanes{*m_store};
    int m_laneCount = 0;
    std::map<std::pair<SampleSet::Kind, SampleSet::Unit>, ColumnBuilder<Sample>> m_samples;
};

} // namespace stallview::test
