#pragma once

#include "core/jvm/logs/verbose_gc_element.h"
#include "core/model/jvm_events.h"

#include <span>

namespace stallview {

/// An element that does nothing but add figures to the collection that it stands in.
struct StatisticsElement {
    /// The tag's name, and the space after it.
    std::string_view opening;
    void (*read)(const VerboseGcElement&, Collection&);
};

std::span<const StatisticsElement> statisticsElements();

} // namespace stallview
