#include "core/tracepoints/record.h"

namespace stallview::tracepoints {

const FormatField* Format::field(std::string_view fieldName) const
{
    const auto found = std::ranges::find(fields, fieldName, &FormatField::name);
    return found == fields.end() ? nullptr : &*found;
}

std::optional<std::string_view> Record::bytes(const FormatField& field) const
{
    using enum FormatField::Storage;
    std::size_t offset = field.offset;
    std::size_t size = field.size;
    if (field.storage == Located || field.storage == Relative) {
        if (offset + 4 > payload.size())
            return std::nullopt;
        const std::uint64_t place = integerAt(payload.data() + offset, 4, format->isBigEndian, false);
        offset = (place & 0xffffU) + (field.storage == Relative ? offset + 4 : 0);
        size = place >> 16U;
    } else if (field.storage == Rest) {
        size = payload.size() - std::min(offset, payload.size());
    }
    if (offset + size > payload.size())
        return std::nullopt;
    return std::string_view(payload.data() + offset, size);
}

std::string_view Record::text(const FormatField& field) const
{
    const std::string_view all = bytes(field).value_or(std::string_view());
    return all.substr(0, all.find('\0'));
}

std::uint64_t Record::element(const FormatField& field, std::string_view array, std::size_t index) const
{
    return integerAt(array.data() + index * field.width, field.width, format->isBigEndian, field.isSigned);
}

} // namespace stallview::tracepoints
