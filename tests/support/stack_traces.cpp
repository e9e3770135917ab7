#include "tests/support/stack_traces.h"

namespace stallview::test {

StackId StackTraceBuilder::stack(const QStringList& frames)
{
    StackId id = StackId::None;
    for (const QString& frame : frames)
        id = m_stacks.call(id, name(frame));
    return id;
}

void StackTraceBuilder::sample(SampleSet::Kind kind, SampleSet::Unit unit, const Sample& sample)
{
    m_samples[{kind, unit}].append(sample, *m_store);
}

SpanLaneBuilder& StackTraceBuilder::lane(ThreadId thread, LaneInfo::Content content)
{
    const QString key = "lane " + QString::number(++m_laneCount);
    return m_lanes.addSpans({.key = key, .title = key, .thread = thread, .content = content});
}

TracePtr StackTraceBuilder::finish()
{
    m_lanes.appendTo(m_trace, Taking::Final);
    m_trace.stacks = m_stacks.take(Taking::Final);
    for (auto& [measure, samples] : m_samples)
        m_trace.sampleSets.push_back({measure.first, measure.second, samples.finish(*m_store)});
    return std::make_shared<const Trace>(std::move(m_trace));
}

} // namespace stallview::test
