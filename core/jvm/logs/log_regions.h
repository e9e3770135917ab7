#pragma once

#include "core/jvm/recording.h"

#include <string_view>
#include <unordered_map>

namespace stallview::jvm {

/// Follows G1's regions through the lines of -Xlog:gc+region=trace.
class LogRegions {
public:
    /// Takes what follows "G1HR". False if that is no region line.
    bool read(std::string_view text, Time time, JvmRecording& recording);
    /// Older JDKs write no line when they free the collection set.
    void endPause(Time time, JvmRecording& recording);

private:
    /// The regions of the collection set that have had no line since, with their types.
    std::unordered_map<std::uint32_t, RegionType> m_collectionSet;
    Time m_pauseEnd = Time::min();
};

} // namespace stallview::jvm
