#pragma once

#include "core/kernel/tracker.h"

namespace stallview::trackers {

/// Turns the payloads of one type of event into the fields of spans.
class PayloadFields {
public:
    PayloadFields() = default;
    /// `nameOf` gives a field's name in the span, or an empty one to leave it out.
    PayloadFields(kernel::Subscription& events, kernel::Vocabulary& words,
                  const std::function<std::string(const kernel::EventField&)>& nameOf);
    PayloadFields(kernel::Subscription& events, kernel::Vocabulary& words);

    /// Has the timeline write the message beside the span's name or, without one, the first text.
    void chooseLabel();

    /// The lane keeps the texts.
    void append(const kernel::EventValues& values, SpanLaneBuilder& lane, std::vector<Field>& fields) const;

private:
    struct Wanted {
        kernel::EventField field;
        kernel::FieldKey key = kernel::FieldKey::None;
        NameId name = NameId::None;
        /// For each of the field's labels.
        std::vector<NameId> labels;
        bool isLabel = false;
    };

    static Field fieldOf(const Wanted& wanted, const kernel::EventValues& values, SpanLaneBuilder& lane);

    std::vector<Wanted> m_wanted;
};

} // namespace stallview::trackers
