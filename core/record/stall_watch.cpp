#include "core/record/stall_watch.h"

#include "core/jvm/limits.h"

#include <cmath>

namespace stallview::record {
namespace {

/// The halves of a stop whose other half was lost must not pile up.
constexpr std::size_t mostOpenStops = 1024;

Duration lengthOfTicks(double ticks, const jvm::JfrHeader& header)
{
    const auto longest = static_cast<double>(jvm_limits::latestTime.count()) / 2;
    return Duration(std::llround(std::clamp(ticks * 1e9 / double(header.ticksPerSecond), -longest, longest)));
}

} // namespace

const jvm::JfrType* StallWatch::typeNamed(const QString& name) const
{
    const std::string wanted = name.toStdString();
    const auto found = std::ranges::find_if(*m_types, [&](const auto& entry) { return entry.second.name == wanted; });
    return found == m_types->end() ? nullptr : &found->second;
}

QStringList StallWatch::undeclaredEvents() const
{
    QStringList names;
    for (const Trigger& trigger : m_triggers) {
        if (m_types && trigger.kind != Trigger::Kind::Stop && !typeNamed(trigger.event))
            names << trigger.event;
    }
    return names;
}

std::vector<CaughtStall> StallWatch::read(QByteArrayView records, const jvm::JfrHeader& header)
{
    // Read as a chunk of their own, whose types are those that they declare, or else the earlier ones.
    const QByteArray bytes = QByteArray(jvm::JfrHeader::size, '\0').append(records);
    jvm::JfrChunk chunk(std::as_bytes(std::span(bytes.constData(), bytes.size())), {}, m_types);
    m_types = chunk.types();
    if (!m_types)
        return {};

    const jvm::JfrType* const asking = typeNamed("jdk.SafepointStateSynchronization");
    const jvm::JfrType* const ending = typeNamed("jdk.SafepointEnd");
    std::vector<const jvm::JfrType*> typeOfTrigger;
    for (const Trigger& trigger : m_triggers)
        typeOfTrigger.push_back(trigger.kind == Trigger::Kind::Stop ? ending : typeNamed(trigger.event));
    std::vector<const jvm::JfrType*> wanted = typeOfTrigger;
    wanted.insert(wanted.end(), {asking, ending});
    std::erase(wanted, nullptr);

    // Ticks can drift by seconds in a long chunk, but the flushes are dated by the time of day.
    const Time flush = header.start + header.duration;
    const Time flushBefore = std::clamp(std::exchange(m_lastFlush, flush), header.start, flush);
    std::vector<CaughtStall> stalls;
    const auto offer = [&](const Trigger& trigger, double lengthTicks, double endTicks) {
        const Duration length = lengthOfTicks(lengthTicks, header);
        const Time end = header.start + lengthOfTicks(endTicks - double(header.startTicks), header);
        const Time likelyEnd = std::clamp(end, flushBefore, flush);
        if (length >= 0ns && trigger.isPassedBy(length))
            stalls.push_back({trigger, {likelyEnd - length, likelyEnd}});
    };

    jvm::JfrObject event;
    for (const jvm::JfrRecord& record : chunk.scan(wanted)) {
        chunk.locate(record, event);
        const std::int64_t start = event.integer("startTime").value_or(0);
        const std::int64_t ticks = event.integer("duration").value_or(0);
        if (event.type && record.type == asking)
            m_stops[event.integer("safepointId").value_or(0)].askedTicks = start;
        else if (event.type && record.type == ending)
            m_stops[event.integer("safepointId").value_or(0)].endTicks = std::int64_t(std::uint64_t(start) + ticks);
        for (std::size_t i = 0; event.type && i < m_triggers.size(); ++i) {
            if (m_triggers[i].kind != Trigger::Kind::Stop && typeOfTrigger[i] == record.type)
                offer(m_triggers[i], double(ticks), double(start) + double(ticks));
        }
    }
    std::erase_if(m_stops, [&](const auto& entry) {
        const OpenStop& stop = entry.second;
        if (!stop.askedTicks || !stop.endTicks)
            return false;
        for (const Trigger& trigger : m_triggers) {
            if (trigger.kind == Trigger::Kind::Stop)
                offer(trigger, double(*stop.endTicks) - double(*stop.askedTicks), double(*stop.endTicks));
        }
        return true;
    });
    while (m_stops.size() > mostOpenStops)
        m_stops.erase(m_stops.begin());
    return stalls;
}

} // namespace stallview::record
