#include "core/ctf/worker/event_ruler.h"

#include "core/ctf/worker/field_writer.h"

namespace stallview::ctf {
namespace {

unsigned largestAlignmentIn(const TypePtr& type)
{
    if (!type)
        return 1;
    unsigned largest = std::max(type->alignment, largestAlignmentIn(type->element));
    for (const Member& member : type->members)
        largest = std::max(largest, largestAlignmentIn(member.type));
    return largest;
}

/// TSDL may write a name with or without its leading underscore.
bool isNamed(const Member& member, std::string_view name)
{
    return member.name == name || member.plainName() == name ||
           (name.starts_with('_') && member.name == name.substr(1));
}

/// The position of the member that holds the length or tag of the one at `user`, or else `user`.
std::size_t referredTo(const std::vector<Member>& members, std::size_t user)
{
    for (std::size_t i = user; i-- > 0;) {
        if (members[i].type->kind == FieldType::Kind::Integer && isNamed(members[i], members[user].type->reference))
            return i;
    }
    return user;
}

} // namespace

EventRuler::EventRuler(const Metadata& metadata, const QString& path, const Packet& packet)
    : m_events(metadata.events), m_stream(metadata.streams.at(packet.streamClass)), m_file(path), m_size(packet.size),
      m_contentBits(std::min<std::uint64_t>(packet.contentBits, packet.size * 8)), m_usualBits(m_events.size())
{
    if (m_file.open(QIODevice::ReadOnly | QIODevice::Unbuffered) && m_file.size() >= packet.offset + packet.size)
        m_bytes = m_file.map(packet.offset, packet.size);
    m_file.close();
    m_isLost = !m_bytes || !m_stream.eventHeader;
    if (m_stream.eventHeader)
        learnHeader(*m_stream.eventHeader, metadata.isBigEndian);

    m_position = 0;
    for (const TypePtr& scope : {metadata.packetHeader, m_stream.packetContext}) {
        if (scope)
            passField(*scope, nullptr);
    }
    m_firstEventBit = m_position;
    m_isLost |= m_firstEventBit % 8 != 0;

    const auto allowFor = [&](const TypePtr& scope) {
        m_largestAlignment = std::max(m_largestAlignment, largestAlignmentIn(scope));
    };
    allowFor(m_stream.eventHeader);
    allowFor(m_stream.eventContext);
    for (const EventClass& event : metadata.events) {
        if (event.streamClass == packet.streamClass) {
            allowFor(event.context);
            allowFor(event.payload);
        }
    }
}

/// A header is some fixed fields and then, in LTTng's case, a variant with a compact and an extended form.
void EventRuler::learnHeader(const FieldType& header, bool isBigEndian)
{
    const std::vector<Member>& members = header.members;
    const bool hasForms = !members.empty() && members.back().type->kind == FieldType::Kind::Variant;
    const std::size_t fixed = members.size() - (hasForms ? 1 : 0);
    const std::size_t tag = hasForms ? referredTo(members, fixed) : fixed;
    for (std::size_t i = 0; i < fixed; ++i) {
        passField(*members[i].type, nullptr);
        if (i == tag)
            m_tagBit = m_position - members[i].type->bits;
    }
    m_fixedHeaderBits = m_position;
    if (!hasForms)
        return;
    const FieldType& type = *members[tag].type;
    m_tagBits = type.bits;
    m_isTagBigEndian = type.isBigEndian.value_or(isBigEndian);
    for (const EnumRange& tags : type.labels) {
        for (const Member& option : members.back().type->members) {
            if (isNamed(option, tags.label))
                m_headerForms.push_back({tags, option.type.get()});
        }
    }
    m_isLost |= m_headerForms.empty() || type.isSigned || type.bits > 32;
}

void EventRuler::passHeader()
{
    align(m_stream.eventHeader->alignment);
    const std::uint64_t tagBit = m_position + m_tagBit;
    m_position += m_fixedHeaderBits;
    if (m_headerForms.empty() || m_position > m_contentBits)
        return;
    const std::int64_t tag = tagAt(tagBit);
    for (const HeaderForm& form : m_headerForms) {
        if (form.has(tag))
            return passField(*form.rest, nullptr);
    }
    m_isLost = true;
}

[[gnu::noinline]] void EventRuler::measure(const bt_event* event, std::size_t type)
{
    const EventClass& declared = m_events[type];
    const std::uint64_t begin = m_position;
    bool isUsual = begin + m_fixedHeaderBits <= m_contentBits && beginsAsUsual();
    passHeader();
    const auto passScope = [&](const TypePtr& scope, const bt_field* (*borrow)(const bt_event*)) {
        if (!scope)
            return;
        isUsual &= scope->packedBits.has_value();
        passField(*scope, scope->packedBits ? nullptr : borrow(event));
    };
    passScope(m_stream.eventContext, bt_event_borrow_common_context_field_const);
    passScope(declared.context, bt_event_borrow_specific_context_field_const);
    passScope(declared.payload, bt_event_borrow_payload_field_const);
    m_isLost |= m_position > m_contentBits;
    if (isUsual)
        m_usualBits[type] = m_position - begin;
}

void EventRuler::passField(const FieldType& type, const bt_field* field)
{
    using Kind = FieldType::Kind;
    align(type.alignment);
    if (type.packedBits) {
        m_position += *type.packedBits;
    } else if (type.kind == Kind::Struct) {
        passMembers(type, field);
    } else if (!field || (type.element && type.isText())) {
        m_isLost = true;
    } else if (type.kind == Kind::String) {
        m_position += 8 * (bt_field_string_get_length(field) + 1);
    } else if (type.kind == Kind::Variant) {
        passField(*type.members.at(bt_field_variant_get_selected_option_index(field)).type,
                  bt_field_variant_borrow_selected_option_field_const(field));
    } else {
        for (std::uint64_t i = 0, count = bt_field_array_get_length(field); i < count; ++i)
            passField(*type.element, bt_field_array_borrow_element_field_by_index_const(field, i));
    }
}

void EventRuler::passMembers(const FieldType& type, const bt_field* field)
{
    for (std::uint32_t i = 0; i < type.members.size(); ++i) {
        const FieldType& member = *type.members[i].type;
        // The library shows a sequence of characters only up to its first zero, so its length field counts.
        const bool isCountedText = field && member.kind == FieldType::Kind::Sequence && member.isText();
        const std::size_t length = isCountedText ? referredTo(type.members, i) : i;
        if (length == i || type.members[length].type->isSigned || member.alignment > 8) {
            passField(member, field && !member.packedBits ? memberAt(field, i) : nullptr);
        } else {
            align(member.alignment);
            m_position += 8 * bt_field_integer_unsigned_get_value(memberAt(field, length));
        }
    }
}

} // namespace stallview::ctf
