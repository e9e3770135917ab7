#pragma once

#include <QString>

#include <cstdint>

namespace stallview {

/// The program that made a trace. Advice on recording is given in its words.
enum class Tracer : std::uint8_t { Lttng, Perf, TraceCmd, Tracefs, Atrace };

/// What a trace's times count.
enum class TraceClock : std::uint8_t {
    /// Nanoseconds since the epoch.
    TimeOfDay,
    /// Nanoseconds since about when the machine started. The date is not known.
    SinceBoot,
    /// Ticks or events, shown as a nanosecond each. Their order is true, and lengths of time are not.
    Counter,
};

inline QString tracerName(Tracer tracer)
{
    constexpr const char* names[] = {"LTTng", "perf", "trace-cmd", "tracefs", "atrace"};
    return names[static_cast<std::size_t>(tracer)];
}

} // namespace stallview
