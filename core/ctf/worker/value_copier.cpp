#include "core/ctf/worker/value_copier.h"

#include "core/kernel/event_values.h"

namespace stallview::ctf {
namespace {

const bt_field* scopeOf(const bt_event* event, FieldPlace::Scope scope)
{
    return scope == FieldPlace::Scope::Payload         ? bt_event_borrow_payload_field_const(event)
           : scope == FieldPlace::Scope::StreamContext ? bt_event_borrow_common_context_field_const(event)
                                                       : bt_event_borrow_specific_context_field_const(event);
}

/// Null inside an option that the event did not take.
const bt_field* descend(const bt_field* scope, const TrackedRef& ref)
{
    const bt_field* field = memberAt(scope, ref.outermost.member);
    for (std::size_t i = 1; i < ref.place.path.size(); ++i) {
        const FieldPlace::Step step = ref.place.path[i];
        if (step.isOption && bt_field_variant_get_selected_option_index(field) != step.index)
            return nullptr;
        field =
            step.isOption ? bt_field_variant_borrow_selected_option_field_const(field) : memberAt(field, step.index);
    }
    return field;
}

std::uint64_t bitsIn(const bt_field* field, bool isSigned)
{
    return isSigned ? static_cast<std::uint64_t>(bt_field_integer_signed_get_value(field))
                    : bt_field_integer_unsigned_get_value(field);
}

double realIn(const bt_field* field)
{
    return bt_field_get_class_type(field) == BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL
               ? bt_field_real_single_precision_get_value(field)
               : bt_field_real_double_precision_get_value(field);
}

void appendIntegers(const bt_field* array, bool isSigned, std::string& out)
{
    const auto length = std::min<std::uint64_t>(bt_field_array_get_length(array), kernel::EventValues::longestArray);
    for (std::uint64_t i = 0; i < length; ++i) {
        const std::uint64_t bits = bitsIn(bt_field_array_borrow_element_field_by_index_const(array, i), isSigned);
        out.append(reinterpret_cast<const char*>(&bits), sizeof bits);
    }
}

} // namespace

void copyValues(const bt_event* event, const std::vector<TrackedRef>& fields, std::string& buffer)
{
    using Kind = kernel::EventField::Kind;
    kernel::EventValuesWriter values(buffer, fields.size());
    for (const TrackedRef& ref : fields) {
        const bt_field* const scope = scopeOf(event, ref.place.scope);
        const bt_field* const field = descend(scope, ref);
        const Kind kind = ref.place.field.kind;
        if (ref.outermost.form == FieldRef::Form::TwoWords)
            values.addBytes([&](std::string& out) { appendCharacters(scope, ref.outermost, 0, out); });
        else if (!field || (kind == Kind::Text && bt_field_get_class_type(field) != BT_FIELD_CLASS_TYPE_STRING))
            values.skip();
        else if (ref.place.field.isInteger())
            values.addBits(bitsIn(field, kind == Kind::Signed));
        else if (kind == Kind::Real)
            values.addBits(std::bit_cast<std::uint64_t>(realIn(field)));
        else if (kind == Kind::Text)
            values.addBytes(
                [&](std::string& out) { out += stringIn(field).substr(0, kernel::EventValues::longestText); });
        else
            values.addBytes([&](std::string& out) { appendIntegers(field, kind == Kind::SignedArray, out); });
    }
    values.finish();
}

} // namespace stallview::ctf
