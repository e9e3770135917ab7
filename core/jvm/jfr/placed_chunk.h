#pragma once

#include "core/jvm/jfr/chunk.h"
#include "core/model/jvm.h"

#include <functional>

// Reading a flight recording a second time, once its JVM has its place on the timeline.

namespace stallview {

/// When the events of a chunk that covers the range can have ended.
TimeRange plausibleEnds(TimeRange covered);

/// Puts one chunk's ticks on the timeline.
class JfrClock {
public:
    JfrClock(const FlightChunk& chunk, const JfrHeader& header, const ClockFit& fit);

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

/// Reads the chunks of one JVM again.
class FlightChunkReader {
public:
    explicit FlightChunkReader(const Jvm& jvm) : m_fit(jvm.clock) {}

    /// The chunk is not yet scanned, and lasts for the call. Returns false if the file no longer holds it.
    bool read(const FlightChunk& place, const std::function<void(JfrChunk&, const JfrClock&)>& visit);

private:
    ClockFit m_fit;
    std::shared_ptr<const JfrTypes> m_earlierTypes;
};

} // namespace stallview
