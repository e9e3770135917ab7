#include "core/jvm/jfr/events.h"

#include "core/jvm/limits.h"

#include <algorithm>

// The handlers of the events about generations, metaspace and a pause's phases.
namespace stallview::jvm {
namespace {

std::optional<std::int64_t> bytesIn(const JfrObject& object, std::string_view field)
{
    const std::optional<std::int64_t> bytes = object.integer(field);
    return bytes >= 0 && bytes <= jvm_limits::largestHeap ? bytes : std::nullopt;
}

std::optional<std::int64_t> sumOfKnown(std::optional<std::int64_t> left, std::optional<std::int64_t> right)
{
    return left && right ? std::optional(*left + *right) : std::nullopt;
}

} // namespace

PackedBytes& JfrEvents::sideOf(GenerationUse& use)
{
    return m_recording.jvm.text(text("when")).startsWith(u"Before") ? use.before : use.after;
}

void JfrEvents::readG1Spaces()
{
    sideOf(collection().spaces.young) =
        sumOfKnown(bytesIn(m_event, "edenUsedSize"), bytesIn(m_event, "survivorUsedSize"));
}

void JfrEvents::readParallelSpaces()
{
    const auto used = [&](std::string_view space) { return bytesIn(m_chunk->object(m_event, space), "used"); };
    CollectionSpaces& spaces = collection().spaces;
    sideOf(spaces.young) = sumOfKnown(used("edenSpace"), sumOfKnown(used("fromSpace"), used("toSpace")));
    sideOf(spaces.old) = used("oldObjectSpace");
}

void JfrEvents::readMetaspace()
{
    if (m_recording.jvm.text(text("when")).startsWith(u"After"))
        collection().spaces.metaspace = bytesIn(m_chunk->object(m_event, "metaspace"), "used");
}

/// Objects are copied into a worker's buffer or, if large, directly.
void JfrEvents::readCopiesToOld()
{
    const JfrObject statistics = m_chunk->object(m_event, "statistics");
    if (const std::optional<GcId> id = statistics.integer("gcId"))
        collection(*id).spaces.promoted =
            sumOfKnown(bytesIn(statistics, "used"), bytesIn(statistics, "directAllocated"));
}

void JfrEvents::readG1Collection()
{
    if (m_recording.jvm.text(text("type")) == u"Mixed")
        collection().type = GcType::Mixed;
}

void JfrEvents::readPausePhase()
{
    const JvmTextId name = text("name");
    addPhaseTime(name);
    m_pausePhases.push_back({m_range, trimmed(name)});
}

/// The pauses must be sorted. Levels come from the times, since a recording may lack the events of any level.
void JfrEvents::addPausePhases()
{
    Jvm& jvm = m_recording.jvm;
    std::ranges::sort(m_pausePhases, [](const TimedPhase& left, const TimedPhase& right) {
        return std::pair(left.range.begin, right.range.end) < std::pair(right.range.begin, left.range.end);
    });
    jvm.pausePhases.reserve(m_pausePhases.size());
    std::vector<Time> openUntil;
    auto phase = m_pausePhases.begin();
    for (GcPause& pause : jvm.pauses) {
        pause.firstPhase = static_cast<std::uint32_t>(jvm.pausePhases.size());
        openUntil.clear();
        for (; phase != m_pausePhases.end() && phase->range.begin < pause.range.end; ++phase) {
            if (phase->range.begin < pause.range.begin || pause.phaseCount == jvm_limits::phasesPerPause)
                continue;
            while (!openUntil.empty() && openUntil.back() <= phase->range.begin)
                openUntil.pop_back();
            const Time end = std::min(phase->range.end, openUntil.empty() ? pause.range.end : openUntil.back());
            jvm.pausePhases.push_back({phase->range.begin - pause.range.begin, end - phase->range.begin, phase->name,
                                       static_cast<std::uint8_t>(openUntil.size())});
            openUntil.push_back(end);
            ++pause.phaseCount;
        }
    }
    m_pausePhases = {};
}

} // namespace stallview::jvm
