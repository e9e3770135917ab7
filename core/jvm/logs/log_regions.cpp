#include "core/jvm/logs/log_regions.h"

#include "core/jvm/logs/log_text.h"

namespace stallview::jvm {
namespace {

/// As flight recordings name it.
QString regionTypeName(std::string_view shortName)
{
    static const std::pair<std::string_view, QString> names[]{{"FREE", "Free"},
                                                              {"EDEN", "Eden"},
                                                              {"SURV", "Survivor"},
                                                              {"OLD", "Old"},
                                                              {"HUMS", "Starts Humongous"},
                                                              {"HUMC", "Continues Humongous"},
                                                              {"OARC", "OpenArchive"},
                                                              {"CARC", "ClosedArchive"}};
    for (const auto& entry : names) {
        if (entry.first == shortName)
            return entry.second;
    }
    return logString(shortName);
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
    const JvmTextId stated = recording.intern(regionTypeName(shortType));
    RegionEvent event{time, static_cast<std::uint32_t>(number.value_or(bottom / size)),
                      static_cast<std::uint32_t>(top - bottom), stated};
    // A line that frees a region describes it as it was.
    if (action.ends_with("RECLAIM") || action == "CLEANUP")
        event = {time, event.region, 0, recording.intern(regionTypeName("FREE"))};
    else if (action == "UNCOMMIT" || action == "INACTIVE")
        event.type = recording.intern(QStringLiteral("Uncommitted"));
    else if (action == "REUSE")
        event.used = 0;
    else if (action == "EVAC-FAILURE")
        event.type = recording.intern(regionTypeName("OLD"));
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
        recording.jvm.regionEvents.push_back(
            {time, entry.first, 0, recording.intern(regionTypeName("FREE")), entry.second});
}

} // namespace stallview::jvm
