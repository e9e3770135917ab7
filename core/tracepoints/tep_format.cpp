#include "core/tracepoints/tep_format.h"

#include <QRegularExpression>

#include <traceevent/event-parse.h>

#include <bit>
#include <memory>
#include <mutex>

namespace stallview::tracepoints {
namespace {

bool isIntegerWidth(std::uint64_t bytes)
{
    return std::has_single_bit(bytes) && bytes <= 8;
}

FormatField fieldOf(const tep_format_field& declared)
{
    using enum FormatField::Storage;
    const auto is = [&](tep_format_flags flag) { return (declared.flags & flag) != 0; };
    FormatField field{.name = declared.name,
                      .offset = static_cast<std::uint32_t>(declared.offset),
                      .size = static_cast<std::uint32_t>(declared.size),
                      .isSigned = is(TEP_FIELD_IS_SIGNED),
                      .isHexadecimal = is(TEP_FIELD_IS_POINTER)};
    field.storage = is(TEP_FIELD_IS_RELATIVE)  ? Relative
                    : is(TEP_FIELD_IS_DYNAMIC) ? Located
                    : field.size == 0          ? Rest
                                               : Fixed;
    if (field.storage == Fixed && !is(TEP_FIELD_IS_ARRAY) && isIntegerWidth(field.size)) {
        field.width = static_cast<std::uint8_t>(field.size);
        return field;
    }
    // The library calls any array of bytes a string, such as an IP address. Old kernels' markers have no brackets.
    const std::string_view type = declared.type ? declared.type : "";
    const bool isText = type.find("char") != std::string_view::npos && !is(TEP_FIELD_IS_POINTER) &&
                        type.find("unsigned") == std::string_view::npos;
    field.kind = isText ? FormatField::Kind::Text : FormatField::Kind::Array;
    field.width = static_cast<std::uint8_t>(!isText && isIntegerWidth(declared.elementsize) ? declared.elementsize : 1);
    field.isHexadecimal |= field.width >= 4 && !field.isSigned;
    return field;
}

/// The library crashes on some damaged formats, so it gets only the lines that are well formed. How to print the event
/// is not needed, and is a C expression that the library would evaluate.
std::string wellFormed(std::string_view text)
{
    static const QRegularExpression head(R"(^name: \w+\nID: \d{1,9}\nformat:\n)");
    static const QRegularExpression field(
        R"(^\tfield:(?:[A-Za-z_]\w*(?:\[\])? (?:\*+ ?)?){1,8}[A-Za-z_]\w*(?:\[\w*\])?;)"
        R"(\toffset:\d{1,6};\tsize:\d{1,6};(?:\tsigned:[01];)?$)");
    static const QRegularExpression attribute(R"(__attribute__\(\([^;]*?\)\) ?)");
    static const QRegularExpression computedLength(R"(\[\w*[^\w\]][^;]*\];)");
    const QString all = QString::fromLatin1(text.data(), qsizetype(std::min(text.size(), text.find("print fmt:"))));
    const QString start = head.match(all).captured();
    // A blank line parts the fields that all events have from the event's own.
    QStringList groups = all.mid(start.size()).split("\n\n");
    groups.resize(2);
    for (QString& group : groups)
        group = group.remove(attribute).replace(computedLength, "[N];").split('\n').filter(field).join('\n');
    if (start.isEmpty() || groups[0].isEmpty())
        return {};
    groups.removeAll({});
    return (start + groups.join("\n\n") + "\n\nprint fmt: \"\"\n").toStdString();
}

} // namespace

Format formatOf(const tep_event& event)
{
    Format format{.name = event.name ? event.name : "",
                  .system = event.system ? event.system : "",
                  .isBigEndian = tep_is_file_bigendian(event.tep)};
    for (const tep_format_field* field = event.format.fields; field && format.fields.size() < maxFields;
         field = field->next) {
        if (field->name && field->offset >= 0 && field->size >= 0)
            format.fields.push_back(fieldOf(*field));
    }
    return format;
}

std::optional<Format> parseFormat(std::string_view text, const std::string& system, bool isBigEndian)
{
    // The library parses from global variables.
    static std::mutex parser;
    const std::scoped_lock lock(parser);
    tep_set_loglevel(TEP_LOG_NONE);
    const std::unique_ptr<tep_handle, void (*)(tep_handle*)> handle(tep_alloc(), tep_free);
    tep_set_file_bigendian(handle.get(), isBigEndian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
    const std::string fields = wellFormed(text);
    tep_event* event = nullptr;
    if (fields.empty() || tep_parse_format(handle.get(), &event, fields.data(), fields.size(), system.c_str()) != 0 ||
        !event)
        return std::nullopt;
    Format format = formatOf(*event);
    format.id = static_cast<std::uint32_t>(event->id);
    return format;
}

FormatField commonPidField()
{
    return {.name = "common_pid", .offset = 4, .size = 4, .width = 4, .isSigned = true};
}

} // namespace stallview::tracepoints
