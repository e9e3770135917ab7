#pragma once

#include "core/model/time.h"

#include <cstddef>

/// What the readers accept. docs/formats.md lists these for users.
namespace stallview::jvm_limits {

/// The year 2096. Two times, or a time and a length, add up without overflow.
inline constexpr Duration latestTime{4'000'000'000'000'000'000};
inline constexpr Duration longestEvent = 24h * 30;
inline constexpr std::int64_t largestHeap = std::int64_t{1} << 50;
inline constexpr std::int64_t heaviestSample = std::int64_t{1} << 44;
inline constexpr std::uint32_t regions = 1U << 18;
inline constexpr std::size_t phasesPerPause = 250;
inline constexpr std::size_t runsPerFile = 10'000;
/// In characters. Longer names are cut.
inline constexpr std::size_t textLength = 2'000;
inline constexpr std::size_t textPerRun = std::size_t{200} << 20;
inline constexpr std::size_t logLine = std::size_t{64} << 10;
/// Application output in front of the first GC line.
inline constexpr std::int64_t textBeforeLog = std::int64_t{64} << 20;

/// What logrotate's copytruncate leaves in front of a log.
inline constexpr std::int64_t zerosBeforeLog = std::int64_t{1} << 30;
inline constexpr std::size_t jfrChunkBytes = std::size_t{1} << 30;
inline constexpr int jfrNesting = 32;
inline constexpr std::size_t jfrFieldsPerType = 1'024;
/// Of a type or field.
inline constexpr int jfrNameLength = 200;
inline constexpr std::size_t jfrMetadataBytes = std::size_t{32} << 20;

} // namespace stallview::jvm_limits
