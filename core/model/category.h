#pragma once

#include <QString>

#include <cstdint>

namespace stallview {

/// What a span or counter stands for. Each has one colour everywhere; General takes its colour from its name.
enum class Category : std::uint8_t {
    General,
    Mark,
    GcPause,
    Safepoint,
    AllocationStall,
    ConcurrentGc,
    GcPhase,
    Compilation,
    Memory,
    Lock,
    Disk,
    Network,
    Sleep,
};

inline constexpr std::size_t categoryCount = static_cast<std::size_t>(Category::Sleep) + 1;

/// For a legend: "GC pause". Empty for General.
QString categoryTitle(Category category);

} // namespace stallview
