#pragma once

#include "core/jvm/jfr/chunk_events.h"
#include "core/model/span_lane_builder.h"

namespace stallview::jvm {

/// Turns the fields of events into those of spans, under their own names and in their own units.
class JfrSpanFields {
public:
    struct Source {
        /// Among the type's fields.
        std::size_t index = 0;
        NameId name = NameId::None;
        bool isLabel = false;
    };

    explicit JfrSpanFields(NameTable& names) : m_names(names) {}

    /// The fields that a span does not hold in another way. Without a name for it, the first text is the label.
    std::vector<Source> sourcesOf(const JfrType& type, std::string_view label);
    Field read(const Source& source, const JfrThreadEvent& event, const JfrChunkView& view, SpanLaneBuilder& lane);
    /// A field's first texts become names. Any more are likely ids that never recur, and stay in the lane.
    Field text(NameId name, const QString& value, SpanLaneBuilder& lane);

private:
    Field number(NameId name, const JfrField& declared, FileBytes bytes, const JfrClock& clock);
    Field thread(NameId name, const JfrField& declared, const JfrThreadEvent& event, const JfrChunkView& view,
                 SpanLaneBuilder& lane);

    NameTable& m_names;
    std::unordered_map<NameId, QHash<QString, NameId>> m_namedTexts;
};

} // namespace stallview::jvm
