#include "core/jvm/jfr/placed_chunk.h"

#include "core/jvm/recording.h"

#include <QFile>

#include <cmath>
#include <map>

namespace stallview::jvm {

TimeRange plausibleEnds(TimeRange covered)
{
    // An unfinished chunk's events may be later than its header knows.
    return widened(covered, covered.empty() ? jvm_limits::longestEvent : 1h);
}

JfrClock::JfrClock(const FlightChunk& chunk, const JfrHeader& header, const ClockFit& fit)
    : m_start(chunk.range.begin), m_startTicks(chunk.startTicks),
      m_nsPerTick((1 + fit.rate) * 1e9 / static_cast<double>(header.ticksPerSecond)),
      m_plausibleEnds(plausibleEnds(chunk.range))
{
}

std::optional<Time> JfrClock::timeOf(std::int64_t ticks) const
{
    if (ticks < 0)
        return std::nullopt;
    const double sinceStart = static_cast<double>(ticks - m_startTicks) * m_nsPerTick;
    if (std::abs(sinceStart) > static_cast<double>(jvm_limits::latestTime.count()))
        return std::nullopt;
    return m_start + Duration(static_cast<std::int64_t>(sinceStart));
}

std::optional<Duration> JfrClock::lengthOf(std::int64_t ticks) const
{
    const double length = static_cast<double>(ticks) * m_nsPerTick;
    if (ticks < 0 || length > static_cast<double>(jvm_limits::longestEvent.count()))
        return std::nullopt;
    return Duration(static_cast<std::int64_t>(length));
}

std::optional<TimeRange> JfrClock::eventRange(std::int64_t startTicks, std::int64_t lengthTicks) const
{
    const std::optional<Time> begin = timeOf(startTicks);
    if (!begin || !lengthOf(lengthTicks))
        return std::nullopt;
    // From the last tick rather than the length, so that rounding keeps an inner event inside.
    const std::optional<Time> end = lengthTicks == 0 ? begin : timeOf(saturatedSum(startTicks, lengthTicks));
    return end && m_plausibleEnds.contains(*end) ? std::optional(TimeRange{*begin, *end}) : std::nullopt;
}

std::vector<FlightChunk> distinctChunks(const Jvm& jvm)
{
    std::map<std::int64_t, const FlightChunk*> fullest;
    for (const FlightChunk& chunk : jvm.chunks) {
        const FlightChunk*& known = fullest[chunk.startTicks];
        if (!known || std::pair(chunk.size, !chunk.isDamaged) > std::pair(known->size, !known->isDamaged))
            known = &chunk;
    }
    std::vector<FlightChunk> chunks;
    chunks.reserve(fullest.size());
    for (const auto& entry : fullest)
        chunks.push_back(*entry.second);
    sortByBegin(chunks);
    return chunks;
}

bool readFlightChunk(const FlightChunk& place, const ClockFit& fit, std::shared_ptr<const JfrTypes> earlierTypes,
                     const std::function<void(SiftedChunk&, const JfrClock&)>& visit)
{
    QFile device(place.file);
    if (!device.open(QIODevice::ReadOnly))
        return false;
    JfrFile file(device);
    const std::optional<JfrHeader> header = file.headerAt(place.offset);
    if (!header || header->startTicks != place.startTicks)
        return false;
    SiftedChunk sifted(file, place.offset, *header, std::move(earlierTypes));
    if (!sifted.chunk().types())
        return false;
    visit(sifted, JfrClock(place, *header, fit));
    return sifted.size() >= place.size;
}

} // namespace stallview::jvm
