#include "core/ctf/worker/field_writer.h"

#include "core/model/quoted.h"

#include <array>
#include <charconv>
#include <cmath>

namespace stallview::ctf {
namespace {

template <class Number, class... Base>
void appendNumber(std::string& out, Number number, Base... base)
{
    std::array<char, 72> digits;
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, base...).ptr);
}

} // namespace

void FieldWriter::write(const bt_event* event, const EventClass& declared, const StreamClass& stream,
                        const std::vector<FieldRef>& members, FieldStyle style, std::string& out)
{
    m_out = &out;
    m_isJson = style == FieldStyle::Json;
    m_labels.clear();

    openScope();
    const bt_field* payload = bt_event_borrow_payload_field_const(event);
    for (std::size_t i = 0; i < members.size(); ++i) {
        const Member& member = declared.payload->members[i];
        beginMember(member);
        if (members[i].form == FieldRef::Form::TwoWords) {
            m_characters.clear();
            appendCharacters(payload, members[i], 0, m_characters);
            appendQuoted(out, m_characters);
        } else {
            writeValue(memberAt(payload, members[i].member), *member.type);
        }
        m_path.pop_back();
    }
    closeScope();

    openScope();
    m_path.push_back({"context"});
    if (stream.eventContext)
        writeMembers(bt_event_borrow_common_context_field_const(event), stream.eventContext->members);
    if (declared.context)
        writeMembers(bt_event_borrow_specific_context_field_const(event), declared.context->members);
    m_path.pop_back();
    closeScope();

    openScope();
    out += m_labels;
    closeScope();
}

void FieldWriter::openScope()
{
    if (m_isJson)
        *m_out += '{';
    m_isFirst = true;
}

void FieldWriter::closeScope()
{
    if (m_isJson)
        *m_out += '}';
    *m_out += '\0';
}

void FieldWriter::beginMember(const Member& member)
{
    if (!std::exchange(m_isFirst, false))
        *m_out += m_isJson ? "," : ", ";
    // The metadata's names are identifiers, which need no escapes.
    if (m_isJson)
        m_out->append(1, '"').append(member.plainName()).append("\":");
    else
        m_out->append(member.plainName()).push_back('=');
    m_path.push_back({member.plainName()});
}

void FieldWriter::writeMembers(const bt_field* field, const std::vector<Member>& members)
{
    for (std::uint32_t i = 0; i < members.size(); ++i) {
        beginMember(members[i]);
        writeValue(memberAt(field, i), *members[i].type);
        m_path.pop_back();
    }
}

void FieldWriter::writeValue(const bt_field* field, const FieldType& type)
{
    using Kind = FieldType::Kind;
    if (type.kind == Kind::Integer) {
        writeInteger(field, type);
    } else if (type.kind == Kind::Float) {
        writeFloat(field, type);
    } else if (bt_field_get_class_type(field) == BT_FIELD_CLASS_TYPE_STRING) {
        appendQuoted(*m_out, stringIn(field));
    } else if (type.kind == Kind::Variant) {
        writeValue(bt_field_variant_borrow_selected_option_field_const(field),
                   *type.members.at(bt_field_variant_get_selected_option_index(field)).type);
    } else if (type.kind == Kind::Struct) {
        *m_out += '{';
        m_isFirst = true;
        writeMembers(field, type.members);
        m_isFirst = false;
        *m_out += '}';
    } else {
        writeElements(field, type);
    }
}

void FieldWriter::writeElements(const bt_field* field, const FieldType& type)
{
    *m_out += '[';
    for (std::uint64_t i = 0, length = bt_field_array_get_length(field); i < length; ++i) {
        if (i > 0)
            *m_out += m_isJson ? "," : ", ";
        m_path.push_back({{}, i});
        writeValue(bt_field_array_borrow_element_field_by_index_const(field, i), *type.element);
        m_path.pop_back();
    }
    *m_out += ']';
}

void FieldWriter::writeInteger(const bt_field* field, const FieldType& type)
{
    const std::uint64_t bits = type.isSigned ? static_cast<std::uint64_t>(bt_field_integer_signed_get_value(field))
                                             : bt_field_integer_unsigned_get_value(field);
    if (!m_isJson && (type.base == 16 || type.base == 8 || type.base == 2)) {
        *m_out += type.base == 16 ? "0x" : type.base == 8 ? "0" : "0b";
        appendNumber(*m_out, bits & ~std::uint64_t{0} >> (64 - type.bits), int(type.base));
    } else if (type.isSigned) {
        appendNumber(*m_out, static_cast<std::int64_t>(bits));
    } else {
        appendNumber(*m_out, bits);
    }
    if (!type.labels.empty())
        writeLabels(bits, type);
}

void FieldWriter::writeLabels(std::uint64_t bits, const FieldType& type)
{
    std::vector<std::string_view> labels;
    for (const EnumRange& range : type.labels) {
        const auto low = static_cast<std::uint64_t>(range.low);
        // Distances from the low end compare alike for signed and unsigned values.
        if (bits - low <= static_cast<std::uint64_t>(range.high) - low &&
            std::ranges::find(labels, range.label) == labels.end())
            labels.emplace_back(range.label);
    }
    if (labels.empty())
        return;
    if (!m_isJson) {
        const char* separator = " (";
        for (const std::string_view label : labels) {
            *m_out += std::exchange(separator, " | ");
            appendEscaped(*m_out, label);
        }
        *m_out += ')';
        return;
    }
    const char* separator = m_labels.empty() ? "\"" : ",\"";
    for (const Step& step : m_path) {
        m_labels += std::exchange(separator, ".");
        m_labels += step.name.empty() ? std::to_string(step.position) : std::string(step.name);
    }
    separator = "\":[";
    for (const std::string_view label : labels) {
        m_labels += std::exchange(separator, ",");
        appendQuoted(m_labels, label);
    }
    m_labels += ']';
}

void FieldWriter::writeFloat(const bt_field* field, const FieldType& type)
{
    const bool isSingle = type.bits == 32;
    const double value =
        isSingle ? bt_field_real_single_precision_get_value(field) : bt_field_real_double_precision_get_value(field);
    // JSON has no numbers for these.
    const char* quote = m_isJson && !std::isfinite(value) ? "\"" : "";
    *m_out += quote;
    if (isSingle)
        appendNumber(*m_out, static_cast<float>(value));
    else
        appendNumber(*m_out, value);
    *m_out += quote;
}

} // namespace stallview::ctf
