#pragma once

#include "core/jvm/logs/log_input.h"
#include "core/jvm/recording.h"

namespace stallview::jvm {

/// What a line of a HotSpot log says about when and where it was written.
struct LogStamp {
    std::optional<Time> wall;
    /// From a steady clock, which is usually the uptime.
    std::optional<Duration> steady;
    Duration steadyResolution = 1ms;
    Tid pid = Tid::Unknown;
    Tid tid = Tid::Unknown;

    bool isTimed() const { return wall || steady; }
};

/// The clock and the events of one run in a HotSpot log, of either grammar.
class LogRun {
public:
    explicit LogRun(const LogStamp& first);

    /// False when the stamp is another process's, or the clock has started again.
    bool continuesWith(const LogStamp& stamp) const;
    /// The stamp's time. Without one, time passes only in endingNow() and beginningNow().
    Time advanceTo(const LogStamp& stamp);
    TimeRange endingNow(Duration length);
    TimeRange beginningNow(Duration length);

    void noteHeap(Collection& collection, TimeRange range, const HeapChange& change);
    /// Reads the rest of a "Total time for which application threads were stopped: " line.
    bool readStoppedTime(std::string_view text, const QString& operation);

    /// Notes in the last stop's `firstPause` how many pauses have their lines above its own.
    void noteOrderOfStop();

    void anticipate(const LogInput& log);

    JvmRecording recording;

private:
    Time m_now;
    std::optional<Duration> m_steady;
    Duration m_lastStep{};
};

inline constexpr std::string_view stoppedTimeLabel = "Total time for which application threads were stopped: ";

/// Settles the pauses inside their stops and adds the recording. False once the file has too many runs.
bool addLogRecording(JvmReading& reading, JvmRecording recording);

} // namespace stallview::jvm
