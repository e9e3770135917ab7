#include "core/kernel/tracker.h"

#include <algorithm>

namespace stallview::kernel {

QString EventOrigin::fact(const std::string& key) const
{
    const auto found = environment.find(key);
    return found == environment.end() ? QString() : found->second;
}

Tid EventOrigin::pid() const
{
    const int number = fact("vpid").toInt();
    return number > 0 ? static_cast<Tid>(number) : Tid::Unknown;
}

FieldKey Subscription::integer(std::string_view name)
{
    return find(name, EventField::Kind::Signed, EventField::Kind::Unsigned);
}

FieldKey Subscription::real(std::string_view name)
{
    return find(name, EventField::Kind::Real, EventField::Kind::Real);
}

FieldKey Subscription::text(std::string_view name)
{
    return find(name, EventField::Kind::Text, EventField::Kind::Text);
}

FieldKey Subscription::array(std::string_view name)
{
    return find(name, EventField::Kind::SignedArray, EventField::Kind::UnsignedArray);
}

FieldKey Subscription::find(std::string_view name, EventField::Kind kind, EventField::Kind orKind)
{
    constexpr std::string_view context = "context.";
    const bool isContext = name.starts_with(context);
    name.remove_prefix(isContext ? context.size() : 0);
    for (const EventField& field : m_type.fields) {
        if (field.isContext == isContext && field.name == name && (field.kind == kind || field.kind == orKind))
            return want(field);
    }
    return FieldKey::None;
}

FieldKey Subscription::want(const EventField& field)
{
    std::vector<std::uint32_t>& tracked = m_type.trackedFields;
    const auto position = static_cast<std::uint32_t>(&field - m_type.fields.data());
    const auto key = static_cast<std::size_t>(std::ranges::find(tracked, position) - tracked.begin());
    if (key == tracked.size())
        tracked.push_back(position);
    return static_cast<FieldKey>(key);
}

} // namespace stallview::kernel
