#pragma once

#include "core/analysis/explanation.h"

#include <span>

namespace stallview::analysis {

/// What to try against the root of the chain, or what to record to know more. May be empty.
QString adviceOn(const Trace& trace, std::span<const ChainLink> chain);

} // namespace stallview::analysis
