#include "core/jvm/logs/jdk8_details.h"

#include <algorithm>

namespace stallview::jvm {

void readJdk8Space(std::string_view name, std::string_view text, CollectionSpaces& spaces)
{
    const LoggedSpace space = spaceNamed(name);
    if (space == LoggedSpace::Other || !takeThrough(text, ": "))
        return;
    if (const std::optional<HeapChange> change = takeHeapChange(text))
        noteSpace(spaces, space, *change);
}

void readJdk8YoungRegions(std::string_view text, CollectionSpaces& spaces)
{
    const std::optional<HeapChange> eden = takeHeapChange(text);
    const std::optional<HeapChange> survivors = takeText(text, " Survivors: ") ? takeHeapChange(text) : std::nullopt;
    if (eden && survivors)
        spaces.young = {eden->before + survivors->before, eden->after + survivors->after};
}

std::string_view jdk8BracketName(std::string_view text)
{
    const auto* end = std::find_if(
        text.begin(), text.end(), [](char next) { return next == ':' || next == ',' || next == '(' || isDigit(next); });
    return trimmedText({text.begin(), end});
}

std::optional<Jdk8Phase> jdk8TablePhaseIn(std::string_view text)
{
    // The lines have lost their indentation by now. The rows that are left out are totals, counts or times of day.
    static constexpr std::string_view outer[]{
        "Parallel Time",      "Code Root Fixup",     "Code Root Purge", "Clear CT",
        "String Dedup Fixup", "Code Root Migration", "Expand Heap",     "Other"};
    static constexpr std::string_view inner[]{
        "Ext Root Scanning", "Update RS",          "Scan RS",           "Code Root Scanning", "Object Copy",
        "Termination",       "Evacuation Failure", "Choose CSet",       "Ref Proc",           "Ref Enq",
        "Redirty Cards",     "Humongous Register", "Humongous Reclaim", "Free CSet"};
    const std::string_view name = jdk8BracketName(text);
    const bool isOuter = std::ranges::find(outer, name) != std::end(outer);
    if (!isOuter && std::ranges::find(inner, name) == std::end(inner))
        return std::nullopt;
    text.remove_prefix(name.size());
    const bool isMean = takeText(text, " (ms): ") && takeThrough(text, "Avg: ");
    if (!isMean && !takeText(text, ": "))
        return std::nullopt;
    text = trimmedText(text);
    const std::optional<Duration> length = takeLength(text, 1ms);
    if (!length)
        return std::nullopt;
    return Jdk8Phase{name,
                     {.length = *length, .level = static_cast<std::uint8_t>(isOuter ? 0 : 1), .isWorkerMean = isMean}};
}

} // namespace stallview::jvm
