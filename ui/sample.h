#pragma once

#include <QString>

#include <array>

namespace stallview::ui {

/// An archive that is part of the program.
struct SampleRecording {
    const char* name;
    const char* title;
};

inline constexpr std::array sampleRecordings{SampleRecording{"jvm-g1", "A Java Service and a CPU Hog"},
                                             SampleRecording{"redis-aof", "Redis and a Busy Disk"}};

/// Writes the archive to the user's cache folder if it is not there yet. Empty if that folder cannot be written.
QString samplePath(const SampleRecording& recording);

} // namespace stallview::ui
