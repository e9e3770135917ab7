#include "core/trackers/payload_fields.h"

#include <algorithm>

namespace stallview::trackers {
namespace {

/// LTTng puts one before each sequence.
bool isLengthField(const kernel::EventField& field)
{
    return field.name.starts_with('_') && field.name.ends_with("_length");
}

std::string arrayText(kernel::IntegerArray array, bool isSigned)
{
    constexpr std::size_t mostShown = 32;
    std::string text = "[";
    for (std::size_t i = 0; i < std::min(array.size(), mostShown); ++i) {
        text += i > 0 ? ", " : "";
        text += isSigned ? std::to_string(static_cast<std::int64_t>(array[i])) : std::to_string(array[i]);
    }
    return text + (array.size() > mostShown ? ", …]" : "]");
}

} // namespace

PayloadFields::PayloadFields(kernel::Subscription& events, kernel::Vocabulary& words,
                             const std::function<std::string(const kernel::EventField&)>& nameOf)
{
    for (const kernel::EventField& field : events.type().fields) {
        const std::string name = field.isContext || isLengthField(field) ? std::string() : nameOf(field);
        if (name.empty())
            continue;
        Wanted& wanted = m_wanted.emplace_back(Wanted{field, events.want(field), words.name(name)});
        for (const kernel::EventField::Label& label : field.labels)
            wanted.labels.push_back(words.name(label.text));
    }
}

PayloadFields::PayloadFields(kernel::Subscription& events, kernel::Vocabulary& words)
    : PayloadFields(events, words, [](const kernel::EventField& field) { return field.name; })
{
}

void PayloadFields::chooseLabel()
{
    auto label = std::ranges::find_if(m_wanted, [](const Wanted& each) { return each.field.name == "msg"; });
    if (label == m_wanted.end())
        label = std::ranges::find_if(m_wanted, [](const Wanted& each) {
            return each.field.kind == kernel::EventField::Kind::Text || !each.labels.empty();
        });
    if (label != m_wanted.end())
        label->isLabel = true;
}

void PayloadFields::append(const kernel::EventValues& values, SpanLaneBuilder& lane, std::vector<Field>& fields) const
{
    for (const Wanted& wanted : m_wanted) {
        if (!values.has(wanted.key))
            continue;
        const Field field = fieldOf(wanted, values, lane);
        fields.push_back(wanted.isLabel ? field.asLabel() : field);
    }
}

Field PayloadFields::fieldOf(const Wanted& wanted, const kernel::EventValues& values, SpanLaneBuilder& lane)
{
    using Kind = kernel::EventField::Kind;
    const kernel::EventField& field = wanted.field;
    if (field.kind == Kind::Real)
        return Field::real(wanted.name, values.real(wanted.key));
    if (field.kind == Kind::Text) {
        // As from `echo` into /proc/lttng-logger.
        std::string_view text = values.text(wanted.key);
        text.remove_suffix(text.ends_with('\n') ? 1 : 0);
        return lane.keepText(wanted.name, text);
    }
    if (!field.isInteger())
        return lane.keepText(wanted.name, arrayText(values.array(wanted.key), field.kind == Kind::SignedArray));

    const std::uint64_t bits = values.bits(wanted.key);
    for (std::size_t i = 0; i < field.labels.size(); ++i) {
        // Distances from the low end compare alike for signed and unsigned values.
        const auto low = static_cast<std::uint64_t>(field.labels[i].low);
        if (bits - low <= static_cast<std::uint64_t>(field.labels[i].high) - low)
            return Field::text(wanted.name, wanted.labels[i]);
    }
    if (field.isHexadecimal)
        return Field::address(wanted.name, bits);
    if (field.kind == Kind::Unsigned && values.integer(wanted.key) < 0)
        return lane.keepText(wanted.name, std::to_string(bits));
    return Field::integer(wanted.name, values.integer(wanted.key));
}

} // namespace stallview::trackers
