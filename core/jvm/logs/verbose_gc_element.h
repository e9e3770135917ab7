#pragma once

#include "core/jvm/logs/log_text.h"
#include "core/jvm/logs/xml_tags.h"

#include <algorithm>
#include <array>

namespace stallview::jvm {

/// An element's attributes, as the types that the log gives them.
class VerboseGcElement {
public:
    explicit VerboseGcElement(std::span<const XmlAttribute> attributes) : m_attributes(attributes) {}

    QStringView view(std::string_view name) const
    {
        const auto isSame = [](QChar unit, char letter) { return unit == QLatin1Char(letter); };
        for (const XmlAttribute& attribute : m_attributes) {
            if (std::ranges::equal(attribute.name, name, isSame))
                return attribute.value;
        }
        return {};
    }
    QString text(const char* name) const { return view(name).left(jvm_limits::textLength).toString(); }
    std::optional<std::int64_t> number(const char* name) const
    {
        return parsed(name, [](std::string_view& text) {
            const std::optional<std::int64_t> value = takeText(text, "0x") ? takeHexInteger(text) : takeInteger(text);
            return value && *value <= jvm_limits::largestHeap ? value : std::nullopt;
        });
    }
    std::optional<Duration> millis(const char* name) const
    {
        return parsed(name, [](std::string_view& text) { return takeLength(text, 1ms); });
    }
    std::optional<Time> timestamp() const { return parsed("timestamp", takeDateTime); }

private:
    template <class Take>
    auto parsed(const char* name, Take take) const -> std::invoke_result_t<Take, std::string_view&>
    {
        const QStringView value = view(name);
        std::array<char, 32> ascii{};
        const auto size = std::min(ascii.size(), static_cast<std::size_t>(value.size()));
        std::transform(value.begin(), value.begin() + size, ascii.begin(), [](QChar unit) { return unit.toLatin1(); });
        std::string_view text(ascii.data(), size);
        return take(text);
    }

    std::span<const XmlAttribute> m_attributes;
};

} // namespace stallview::jvm
