#pragma once

#include "core/model/jvm_events.h"

namespace stallview::jvm {

/// From the name that a flight recording has for a type of G1's or Shenandoah's regions.
RegionKind regionKindOf(const QString& name);

} // namespace stallview::jvm
