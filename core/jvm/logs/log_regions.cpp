#include "core/jvm/logs/log_regions.h"

#include "core/jvm/logs/log_text.h"

#include <tuple>

namespace stallview::jvm {
namespace {

/// Under the name that flight recordings have for it.
RegionType loggedRegionType(std::string_view shortName, JvmRecording& recording)
{
    using enum RegionKind;
    static const std::tuple<std::string_view, QString, RegionKind> types[]{
        {"FREE", "Free", Free},
        {"EDEN", "Eden", Eden},
        {"SURV", "Survivor", Survivor},
        {"OLD", "Old", Old},
        {"HUMS", "Starts Humongous", HumongousStart},
        {"HUMC", "Continues Humongous", HumongousRest},
        {"OARC", "OpenArchive", OpenArchive},
        {"CARC", "ClosedArchive", Archive}};
    for (const auto& [logged, name, kind] : types) {
        if (logged == shortName)
            return {recording.intern(name), kind};
    }
    return {recording.intern(logString(shortName))};
}

} // namespace

bool LogRegions::read(std::string_view text, Time time, JvmRecording& recording)
{
    text = trimmedText(text);
    const std::optional<std::int64_t> number = takeInteger(text);
    const std::size_t open = text.find('(');
    const std::size_t close = text.find(')');
    if (close == std::string_view::npos || open > close)
        return false;
    const std::string_view action = trimmedText(text.substr(0, open));
    const std::string_view shortType = text.substr(open + 1, close - open - 1);
    const auto address = [&] { return takeThrough(text, "0x") ? takeHexInteger(text).value_or(-1) : -1; };
    const std::int64_t bottom = address();
    const std::int64_t top = address();
    const std::int64_t end = address();
    const std::int64_t size = end - bottom;
    if (bottom < 0 || top < bottom || end < top || size <= 0 || size > std::numeric_limits<std::int32_t>::max() ||
        !text.starts_with(']') || size != recording.jvm.regionBytes.value_or(size))
        return false;
    recording.jvm.regionBytes = size;
    recording.regionsByAddress = !number;

    // A line after a pause may share its timestamp.
    time = std::max(time, m_pauseEnd + 1ns);
    const RegionType stated = loggedRegionType(shortType, recording);
    RegionEvent event{time, static_cast<std::uint32_t>(number.value_or(bottom / size)),
                      static_cast<std::uint32_t>(top - bottom), stated};
    // A line that frees a region describes it as it was.
    if (action.ends_with("RECLAIM") || action == "CLEANUP")
        event = {time, event.region, 0, loggedRegionType("FREE", recording)};
    else if (action == "UNCOMMIT" || action == "INACTIVE")
        event.type = {recording.intern(QStringLiteral("Uncommitted")), RegionKind::Uncommitted};
    else if (action == "REUSE")
        event.used = 0;
    else if (action == "EVAC-FAILURE")
        event.type = loggedRegionType("OLD", recording);
    if (action == "CSET")
        m_collectionSet[event.region] = stated;
    else
        m_collectionSet.erase(event.region);
    recording.jvm.regionEvents.push_back(event);
    return true;
}

void LogRegions::endPause(Time time, JvmRecording& recording)
{
    m_pauseEnd = time;
    if (m_collectionSet.empty())
        return;
    for (const auto& entry : std::exchange(m_collectionSet, {}))
        recording.jvm.regionEvents.push_back({time, entry.first, 0, loggedRegionType("FREE", recording), entry.second});
}

} // namespace stallview::jvm
