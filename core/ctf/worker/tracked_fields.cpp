#include "core/ctf/worker/tracked_fields.h"

namespace stallview::ctf {
namespace {

constexpr std::size_t mostFieldsInScope = 256;

std::optional<kernel::EventField::Kind> valueKindOf(const FieldType& type)
{
    using enum kernel::EventField::Kind;
    if (type.isText())
        return Text;
    if (type.kind == FieldType::Kind::Integer)
        return type.isSigned ? Signed : Unsigned;
    if (type.kind == FieldType::Kind::Float)
        return Real;
    if (type.element && type.element->kind == FieldType::Kind::Integer)
        return type.element->isSigned ? SignedArray : UnsignedArray;
    return std::nullopt;
}

void addPlaces(const FieldType& parent, const FieldPlace& above, std::size_t limit, std::vector<FieldPlace>& places)
{
    for (std::uint32_t i = 0; i < parent.members.size() && places.size() < limit; ++i) {
        const FieldType& type = *parent.members[i].type;
        FieldPlace place = above;
        place.field.name.append(above.path.empty() ? "" : ".").append(parent.members[i].plainName());
        place.path.push_back({i, parent.kind == FieldType::Kind::Variant});
        const std::optional<kernel::EventField::Kind> kind = valueKindOf(type);
        if (!kind) {
            addPlaces(type, place, limit, places);
            continue;
        }
        place.field.kind = *kind;
        place.field.isHexadecimal = (type.element ? type.element->base : type.base) == 16;
        for (const EnumRange& range : type.labels)
            place.field.labels.push_back({range.label, range.low, range.high});
        places.push_back(std::move(place));
    }
}

} // namespace

std::vector<FieldPlace> fieldPlaces(const Metadata& metadata, const EventClass& event)
{
    std::vector<FieldPlace> places;
    const auto add = [&](const TypePtr& type, FieldPlace::Scope scope) {
        if (type)
            addPlaces(*type, {{.isContext = scope != FieldPlace::Scope::Payload}, scope},
                      places.size() + mostFieldsInScope, places);
    };
    add(event.payload, FieldPlace::Scope::Payload);
    add(metadata.streams.at(event.streamClass).eventContext, FieldPlace::Scope::StreamContext);
    add(event.context, FieldPlace::Scope::EventContext);
    return places;
}

} // namespace stallview::ctf
