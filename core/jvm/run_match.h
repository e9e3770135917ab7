#pragma once

#include "core/jvm/recording.h"
#include "core/jvm/rotation.h"

#include <functional>

namespace stallview::jvm {

/// Decides which run of a JVM each recording belongs to. Replicas of a program log much the same GC ids at much the
/// same uptimes, so pid, writer, folder and name count for more than those.
class RunFinder {
public:
    /// They must be in order of time, and be assigned in that order.
    explicit RunFinder(const std::vector<JvmRecording>& recordings);

    /// The position of the run that the recording goes on with, or runs.size() if it begins a new one.
    std::size_t assign(std::size_t recording, const std::vector<JvmRecording>& runs);

private:
    /// How sure it is that a recording belongs to a run.
    enum class RunMatch : std::uint8_t { None, SimilarName, SameStart, SameSet, Continues, Certain };

    struct Part {
        RotatedName name;
        /// The same number for the files of one rotated set.
        std::size_t set = 0;
        TimeRange window;
    };

    struct RunParts {
        std::vector<std::size_t> sets;
        /// The part that was added last.
        std::size_t last = 0;
    };

    static RunMatch runMatchOfFlights(const JvmRecording& run, const JvmRecording& later);
    RunMatch runMatchOf(const JvmRecording& run, const RunParts& parts, std::size_t recording) const;
    bool setCovers(std::size_t set, TimeRange window) const;

    const std::vector<JvmRecording>& m_recordings;
    std::vector<Part> m_parts;
    std::vector<RunParts> m_runs;
};

/// What to add to the later recording's times to put them on the run's clock.
Duration shiftOntoRun(const JvmRecording& run, const JvmRecording& later);

/// Finds where a rotated log goes on from the one before by uptime and GC id, but with another time of day. Calls
/// `visit(later, step, earlier)` with the recordings of the run before that, from the last such place to the first.
void forEachClockStep(std::vector<JvmRecording>& recordings,
                      const std::function<void(const JvmRecording&, Duration, std::span<JvmRecording* const>)>& visit);

} // namespace stallview::jvm
