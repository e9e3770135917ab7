#pragma once

#include "core/jvm/jfr/chunk_events.h"

#include <array>

namespace stallview::jvm {

/// The sample sets of all JVMs. Samples may come in any order.
class JfrSampleSets {
public:
    JfrSampleSets(ChunkStore& store, CallStacksBuilder& stacks, NameTable& names)
        : m_store(store), m_stacks(stacks), m_names(names)
    {
    }

    void add(SampleSet::Kind kind, SampleSet::Unit unit, std::span<const Sample> samples);
    /// Moves the samples before the time out of memory, for none that early are still to come.
    void settle(Time time);
    std::vector<SampleSet> take();

private:
    struct Set {
        std::vector<Sample> waiting;
        ColumnBuilder<Sample> settled;
        Time latest = Time::min();
    };

    ChunkStore& m_store;
    CallStacksBuilder& m_stacks;
    NameTable& m_names;
    std::map<std::pair<SampleSet::Kind, SampleSet::Unit>, Set> m_sets;
};

/// The CPU, wall-clock and allocation samples of one chunk. Where two types of event measure the same thing, only the
/// better one counts.
class JfrChunkSamples {
public:
    /// In order of preference within each kind.
    enum class Source : std::uint8_t { CpuTime, Execution, WallClock, Sleeping, NewTlab, OutsideTlab, Allocation };

    struct Layout {
        Source source;
        JfrNumberField weight;
        JfrNumberField size;
        /// Whether the field "state" tells a CPU sample from a wall-clock one.
        bool hasState = false;
    };

    /// Absent for a type of event that is no sample.
    static std::optional<Layout> layoutOf(const JfrType& type, bool isAsyncProfiler);
    static SampleSet::Kind kindOf(Source source);

    /// `laterBytes` are those of the other allocations that it stands for.
    void add(const Layout& layout, const JfrThreadEvent& event, JfrChunk& chunk, std::int64_t laterBytes);
    bool hasSleeping() const { return !of(Source::Sleeping).empty(); }
    /// It is empty afterwards, and keeps its memory for the next chunk.
    void moveTo(JfrSampleSets& sets);

private:
    const std::vector<Sample>& of(Source source) const { return m_samples[indexOf(source)]; }

    std::array<std::vector<Sample>, indexOf(Source::Allocation) + 1> m_samples;
};

} // namespace stallview::jvm
