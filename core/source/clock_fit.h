#pragma once

#include "core/model/host_clock.h"

#include <map>
#include <span>

namespace stallview::source {

/// A packet between two hosts, with each time on its host's own clock.
struct Crossing {
    HostId from{};
    HostId to{};
    Time sent;
    Time received;
};

/// Two clocks that NTP slews as fast as it may, in opposite directions, drift apart by this much.
inline constexpr double steepestHostDrift = 1e-3;

/// Puts the hosts on the first one's clock, so that no packet arrives before it is sent. `recorded` is what each
/// host's trace covers, on its own clock. A host with a manual offset keeps that, and others may be fitted to it.
std::vector<HostClock> fitHostClocks(std::span<const TimeRange> recorded, std::vector<Crossing> crossings,
                                     const std::map<HostId, Duration>& manual = {});

} // namespace stallview::source
