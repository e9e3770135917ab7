#pragma once

#include "core/trackers/code_tracker.h"

namespace stallview::trackers {

struct SiteSample {
    Time time;
    std::int64_t weight = 1;
    ThreadId thread = ThreadId::Unknown;
    SiteStack stack = SiteStack::None;
};

/// Samples that wait in the trace's store, and not in memory, until their stacks can be named.
class SiteSamples {
public:
    explicit SiteSamples(kernel::LiveTrace& trace) : m_trace(trace) {}

    void add(const SiteSample& sample) { m_samples.append(sample, m_trace.store); }
    std::size_t size() const { return m_samples.size(); }

    /// Adds a set to the trace, of those for which `complete(SiteSample)` returns a Sample with a weight.
    template <class Complete>
    void publish(SampleSet::Kind kind, SampleSet::Unit unit, Complete complete)
    {
        m_trace.store.flush();
        const Column<SiteSample> waiting = m_samples.snapshot();
        kernel::LiveSamples set{kind, unit};
        for (std::size_t i = 0; i < waiting.size(); ++i) {
            if (const Sample sample = complete(waiting[i]); sample.weight > 0)
                set.samples.append(sample, m_trace.store);
        }
        if (set.samples.size() > 0)
            m_trace.sampleSets.push_back(std::move(set));
    }

private:
    kernel::LiveTrace& m_trace;
    ColumnBuilder<SiteSample> m_samples;
};

} // namespace stallview::trackers
