#include "core/jvm/logs/writer_signs.h"

namespace stallview::jvm {

void WriterSigns::note(const UnifiedLine& line, const GcMessage& message)
{
    if (line.stamp.isTimed())
        m_last = line.stamp;
    if (message.kind == GcMessage::Kind::Start) {
        m_startNumber = line.pidOrTid;
        m_lastId.reset();
    }
    if (message.isFromVmThread())
        m_vmThreadNumber = line.pidOrTid;
    m_lastId = std::max(m_lastId, message.id);
}

std::optional<Duration> WriterSigns::distanceOfStart(const LogStamp& stamp) const
{
    if (!stamp.wall || !stamp.steady || !m_last.wall || !m_last.steady)
        return std::nullopt;
    return std::chrono::abs((*stamp.wall - *m_last.wall) - (*stamp.steady - *m_last.steady));
}

bool WriterSigns::clocksContradict(const LogStamp& stamp) const
{
    if (!stamp.wall || !stamp.steady || !m_last.wall || !m_last.steady)
        return false;
    // Where two JVMs take turns, the time of day goes on and the uptime jumps.
    const Duration byWall = *stamp.wall - *m_last.wall;
    const Duration byUptime = *stamp.steady - *m_last.steady;
    return byUptime < -1s ? std::chrono::abs(byWall - byUptime) > 1s : byWall >= 0s && byUptime > 2 * byWall + 10s;
}

bool WriterSigns::numberContradicts(const UnifiedLine& line, const GcMessage& message) const
{
    return message.isFromVmThread() && m_vmThreadNumber != Tid::Unknown && line.pidOrTid != m_vmThreadNumber;
}

bool WriterSigns::mayGoOnWith(const UnifiedLine& line, const GcMessage& message) const
{
    if (!m_last.isTimed() && !m_lastId)
        return true;
    if (message.kind == GcMessage::Kind::Start || numberContradicts(line, message) || clocksContradict(line.stamp))
        return false;
    const Duration step = line.stamp.steady && m_last.steady ? *line.stamp.steady - *m_last.steady : 0ns;
    if (step < -1s)
        return false;
    // A thread may be silent for long. Only a new prefix needs more evidence.
    if (line.pidOrTid != Tid::Unknown)
        return true;
    if (!message.id || !m_lastId)
        return step < 60s || message.id == 0;
    return *message.id <= *m_lastId + 2 && (message.pauseName != "Young" || *message.id + 2 >= *m_lastId);
}

} // namespace stallview::jvm
