#pragma once

#include "core/jvm/logs/verbose_gc_element.h"
#include "core/jvm/recording.h"

#include <span>

namespace stallview::jvm {

/// An element that does nothing but add figures to the collection that it stands in.
struct StatisticsElement {
    /// The tag's name and as much of what follows as picks it out.
    std::string_view opening;
    void (*read)(const VerboseGcElement&, Collection&, JvmRecording&);
};

std::span<const StatisticsElement> statisticsElements();

} // namespace stallview::jvm
