#pragma once

#include "core/jvm/jfr/samples.h"
#include "core/jvm/jfr/span_fields.h"
#include "core/model/lane_set_builder.h"

#include <deque>

namespace stallview::jvm {

/// Gathers the waits and custom events of one JVM's threads, which come in no order, and then writes their lanes.
class JfrSpans {
public:
    struct Layout {
        NameId name = NameId::None;
        Category category = Category::General;
        bool isCustom = false;
        bool isPark = false;
        std::vector<JfrSpanFields::Source> fields;
    };

    JfrSpans(ChunkStore& store, NameTable& names) : m_store(store), m_names(names), m_fieldReader(names) {}

    static bool makesSpans(const JfrType& type);
    Layout layoutOf(const JfrType& type);
    void add(const Layout& layout, const JfrThreadEvent& event, const JfrChunkView& view);

    /// The time that threads waited, as samples.
    struct Waits {
        std::vector<Sample> offCpu;
        std::vector<Sample> locks;
    };

    /// Only once.
    Waits write(LaneSetBuilder& lanes, const Trace& trace, const JvmOnTimeline& jvm);
    bool hasLanes(ThreadId thread) const;

private:
    /// Virtual threads have one lane for their waits and one for the rest, each with as many levels as overlap.
    enum class Part : std::uint8_t { Whole, VirtualEvents, VirtualWaits };

    struct Gathered {
        /// Its fields are in m_fields.
        Span span;
        std::int64_t virtualThread = 0;
    };

    struct GatheredLane {
        SpanLaneBuilder builder;
        std::vector<Gathered> spans;
    };

    void writeSpans(GatheredLane& lane, ThreadId thread, Waits& waits);

    ChunkStore& m_store;
    NameTable& m_names;
    JfrSpanFields m_fieldReader;
    std::map<std::pair<ThreadId, Part>, GatheredLane> m_lanes;
    std::deque<Field> m_fields;
    NameId m_peer = m_names("peer");
};

} // namespace stallview::jvm
