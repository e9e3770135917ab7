#include "core/jvm/logs/unified_spaces.h"

namespace stallview::jvm {

void UnifiedSpaces::readHeader(std::string_view text)
{
    if (takeText(text, "Heap Region Size: ") || takeText(text, "Heap region size: "))
        m_regionBytes = std::min<std::int64_t>(takeSize(text).value_or(0), std::int64_t{1} << 30);
}

[[gnu::flatten]] bool UnifiedSpaces::mayRead(std::string_view text)
{
    const std::size_t colon = text.substr(0, sizeof("Humongous regions")).find(':');
    if (colon == std::string_view::npos)
        return false;
    const std::string_view name = text.substr(0, colon);
    return name.ends_with(" regions") || spaceNamed(name) != LoggedSpace::Other;
}

void UnifiedSpaces::read(std::string_view text, CollectionSpaces& spaces) const
{
    const std::string_view name = text.substr(0, text.find(':'));
    text = trimmedText(text.substr(name.size() + 1));
    if (name.ends_with(" regions"))
        return readRegions(name, text, spaces);
    const LoggedSpace space = spaceNamed(name);
    if (const std::optional<HeapChange> change = takeHeapChange(text))
        noteSpace(spaces, space, *change);
    else if (const auto used = takeSize(text); used && space == LoggedSpace::Metaspace && text.starts_with(" used"))
        spaces.metaspace = used;
}

/// Eden's line comes before the survivors', and the old regions' before the archived and humongous ones'.
void UnifiedSpaces::readRegions(std::string_view name, std::string_view counts, CollectionSpaces& spaces) const
{
    const std::optional<std::int64_t> before = takeInteger(counts);
    const std::optional<std::int64_t> after = takeText(counts, "->") ? takeInteger(counts) : std::nullopt;
    if (!before || !after || m_regionBytes == 0 || std::max(*before, *after) > jvm_limits::largestHeap / m_regionBytes)
        return;
    const bool isEden = name == "Eden regions";
    const bool isOld = name == "Old regions";
    GenerationUse& use = isEden || name == "Survivor regions" ? spaces.young : spaces.old;
    if (isEden || isOld)
        use = {0, 0};
    if (use.after)
        use = {saturatedSum(*use.before, *before * m_regionBytes), saturatedSum(*use.after, *after * m_regionBytes)};
    if (isOld)
        spaces.promoted = std::max<std::int64_t>(0, *after - *before) * m_regionBytes;
}

} // namespace stallview::jvm
