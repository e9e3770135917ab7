#pragma once

#include "core/jvm/jfr/sifted_chunk.h"
#include "core/model/jvm.h"

#include <functional>

// Reading a flight recording a second time, once its JVM has its place on the timeline.

namespace stallview::jvm {

/// When the events of a chunk that covers the range can have ended.
TimeRange plausibleEnds(TimeRange covered);

/// Puts one chunk's ticks on the timeline.
class JfrClock {
public:
    JfrClock(const FlightChunk& chunk, const JfrHeader& header, const ClockFit& fit);

    std::int64_t ticksIn(Duration length) const
    {
        return static_cast<std::int64_t>(static_cast<double>(length.count()) / m_nsPerTick);
    }
    /// These are absent for impossible values.
    std::optional<Time> timeOf(std::int64_t ticks) const;
    std::optional<Duration> lengthOf(std::int64_t ticks) const;
    std::optional<TimeRange> eventRange(std::int64_t startTicks, std::int64_t lengthTicks) const;

private:
    Time m_start;
    std::int64_t m_startTicks;
    double m_nsPerTick;
    TimeRange m_plausibleEnds;
};

/// The JVM's chunks in order of time, with only the fullest copy of each.
std::vector<FlightChunk> distinctChunks(const Jvm& jvm);

/// The chunk is not yet scanned, and lasts for the call. `earlierTypes` stand in when its own are unreadable. Returns
/// false if the file no longer holds all of it.
bool readFlightChunk(const FlightChunk& place, const ClockFit& fit, std::shared_ptr<const JfrTypes> earlierTypes,
                     const std::function<void(SiftedChunk&, const JfrClock&)>& visit);

} // namespace stallview::jvm
