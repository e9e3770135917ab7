#include "core/jvm/jfr/samples.h"

#include "core/jvm/limits.h"

namespace stallview::jvm {

void JfrSampleSets::add(SampleSet::Kind kind, SampleSet::Unit unit, std::span<const Sample> samples)
{
    if (samples.empty())
        return;
    std::vector<Sample>& waiting = m_sets[{kind, unit}].waiting;
    for (Sample& sample : std::span(&*waiting.insert(waiting.end(), samples.begin(), samples.end()), samples.size())) {
        if (sample.stack == StackId::None)
            sample.stack = m_stacks.call(StackId::None, m_names("[no stack]"));
    }
}

void JfrSampleSets::settle(Time time)
{
    for (auto& entry : m_sets) {
        Set& set = entry.second;
        std::vector<Sample>& waiting = set.waiting;
        const auto later = std::stable_partition(waiting.begin(), waiting.end(),
                                                 [time](const Sample& sample) { return sample.time < time; });
        std::stable_sort(waiting.begin(), later,
                         [](const Sample& left, const Sample& right) { return left.time < right.time; });
        for (Sample& sample : std::span(waiting.begin(), later)) {
            // The searches rely on the order, whatever the timestamps claim.
            set.latest = sample.time = std::max(sample.time, set.latest);
            set.settled.append(sample, m_store);
        }
        waiting.erase(waiting.begin(), later);
    }
}

std::vector<SampleSet> JfrSampleSets::take()
{
    settle(Time::max());
    std::vector<SampleSet> sets;
    sets.reserve(m_sets.size());
    for (auto& [measure, set] : m_sets)
        sets.push_back({measure.first, measure.second, set.settled.finish(m_store)});
    return sets;
}

std::optional<JfrChunkSamples::Layout> JfrChunkSamples::layoutOf(const JfrType& type, bool isAsyncProfiler)
{
    if (type.name == "jdk.CPUTimeSample")
        return Layout{Source::CpuTime};
    if (type.name == "jdk.ExecutionSample")
        return Layout{.source = Source::Execution, .hasState = isAsyncProfiler};
    if (type.name == "profiler.WallClockSample")
        return Layout{.source = Source::WallClock, .weight = {type, "samples"}, .hasState = true};
    // The object that did not fit the old buffer stands for all that will fill the new one.
    if (type.name == "jdk.ObjectAllocationInNewTLAB")
        return Layout{Source::NewTlab, {type, "tlabSize"}, {type, "allocationSize"}};
    if (type.name == "jdk.ObjectAllocationOutsideTLAB")
        return Layout{Source::OutsideTlab, {type, "allocationSize"}};
    if (type.name == "jdk.ObjectAllocationSample")
        return Layout{Source::Allocation, {type, "weight"}};
    return std::nullopt;
}

SampleSet::Kind JfrChunkSamples::kindOf(Source source)
{
    using enum SampleSet::Kind;
    return source < Source::Sleeping ? Cpu : source == Source::Sleeping ? OffCpu : Allocation;
}

void JfrChunkSamples::add(const Layout& layout, const JfrThreadEvent& event, JfrChunk& chunk, std::int64_t laterBytes)
{
    Source source = layout.source;
    if (layout.hasState) {
        // async-profiler's CPU timer leaves the state at its default, and its wall-clock timer sets it.
        const QString state = chunk.text(event.object, "state");
        source = state == u"STATE_SLEEPING"   ? Source::Sleeping
                 : state == u"STATE_RUNNABLE" ? Source::WallClock
                                              : source;
    }
    const std::int64_t weight =
        layout.weight.exists() ? std::max(layout.weight.in(event.object), layout.size.in(event.object)) : 1;
    if (weight > 0 && weight <= jvm_limits::heaviestSample)
        m_samples[indexOf(source)].push_back({event.range.begin, weight + laterBytes, event.row, event.stack});
}

void JfrChunkSamples::moveTo(JfrSampleSets& sets)
{
    using enum Source;
    const auto keep = [&](Source source) {
        const SampleSet::Kind kind = kindOf(source);
        sets.add(kind, kind == SampleSet::Kind::Allocation ? SampleSet::Unit::Bytes : SampleSet::Unit::Samples,
                 of(source));
    };
    keep(!of(CpuTime).empty() ? CpuTime : !of(Execution).empty() ? Execution : WallClock);
    keep(Sleeping);
    if (of(NewTlab).empty() && !of(Allocation).empty()) {
        keep(Allocation);
    } else {
        keep(NewTlab);
        keep(OutsideTlab);
    }
    for (std::vector<Sample>& samples : m_samples)
        samples.clear();
}

} // namespace stallview::jvm
