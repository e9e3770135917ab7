#pragma once

#include "core/ctf/worker/event_layout.h"

#include <QtEndian>

#include <babeltrace2/babeltrace.h>

#include <array>
#include <bit>
#include <cstring>

namespace stallview::ctf {

inline const bt_field* memberAt(const bt_field* structure, std::uint32_t index)
{
    return bt_field_structure_borrow_member_field_by_index_const(structure, index);
}

/// babeltrace2 2.0 reuses fields, and leaves an empty string pointing at the characters of an earlier event.
inline std::string_view stringIn(const bt_field* field)
{
    const char* characters = bt_field_string_get_value(field);
    return {characters, strnlen(characters, bt_field_string_get_length(field))};
}

/// strnlen() of a word's bytes, which would stall on reading what has only just been stored.
inline unsigned bytesBeforeZero(std::uint64_t word)
{
    constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
    word = qToLittleEndian(quint64{word});
    return unsigned(std::countr_zero((word - ones) & ~word & ones << 7U)) / 8;
}

/// The characters of a member of the payload that is in the form String or TwoWords.
inline void appendCharacters(const bt_field* payload, const FieldRef& field, std::size_t atMost, std::string& out)
{
    if (field.form == FieldRef::Form::TwoWords) {
        const std::array words{bt_field_integer_unsigned_get_value(memberAt(payload, field.member)),
                               bt_field_integer_unsigned_get_value(memberAt(payload, field.member + 1))};
        const unsigned inFirst = bytesBeforeZero(words[0]);
        out.append(reinterpret_cast<const char*>(words.data()),
                   inFirst + (inFirst == 8 ? bytesBeforeZero(words[1]) : 0));
    } else if (field.form == FieldRef::Form::String) {
        out += stringIn(memberAt(payload, field.member)).substr(0, atMost);
    }
}

/// Writes the fields that babeltrace2 has decoded, under the names and in the notation that the trace declares.
class FieldWriter {
public:
    /// Appends the fields, the context and the labels, each with a zero byte after it. `members` tells where each
    /// member of the declared payload lies in the decoded one.
    void write(const bt_event* event, const EventClass& declared, const StreamClass& stream,
               const std::vector<FieldRef>& members, FieldStyle style, std::string& out);

private:
    /// A member's name or, without one, an element's position.
    struct Step {
        std::string_view name;
        std::uint64_t position = 0;
    };

    void openScope();
    void closeScope();
    void beginMember(const Member& member);
    void writeMembers(const bt_field* field, const std::vector<Member>& members);
    void writeValue(const bt_field* field, const FieldType& type);
    void writeElements(const bt_field* field, const FieldType& type);
    void writeInteger(const bt_field* field, const FieldType& type);
    void writeLabels(std::uint64_t bits, const FieldType& type);
    void writeFloat(const bt_field* field, const FieldType& type);

    std::string* m_out = nullptr;
    bool m_isJson = false;
    /// Whether the next member or element is the first of its kind, which needs no separator.
    bool m_isFirst = true;
    std::vector<Step> m_path;
    std::string m_labels;
    std::string m_characters;
};

} // namespace stallview::ctf
