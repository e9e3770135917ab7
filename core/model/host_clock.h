#pragma once

#include "core/model/ids.h"
#include "core/model/time.h"

#include <cmath>
#include <optional>

namespace stallview {

/// Takes a host's own times to the timeline's. It keeps their order.
struct ClockCorrection {
    /// What is added at `origin`, which is on the host's own clock.
    Duration offset{};
    Time origin;
    /// By how much the offset grows in a unit of time: 1e-6 is one part per million.
    double drift = 0;

    Duration offsetAt(Time own) const
    {
        return drift == 0 ? offset : offset + Duration(std::llround(drift * double((own - origin).count())));
    }
    Time placed(Time own) const { return own + offsetAt(own); }
    TimeRange placed(TimeRange own) const { return {placed(own.begin), placed(own.end)}; }

    bool operator==(const ClockCorrection&) const = default;
};

/// How a host's times were put on the timeline.
struct HostClock {
    enum class Method : std::uint8_t {
        Reference, ///< the first host, whose clock the timeline has
        Packets,   ///< so that no packet arrives before it is sent
        Manual,    ///< by the user's offset
        None,      ///< as it was recorded, since nothing ties it to the first host
    };

    Method method = Method::Reference;
    ClockCorrection correction;

    // The rest is for Method::Packets.

    /// The host that it was fitted to, and the one at the end of that chain, which was not fitted.
    HostId peer{};
    HostId root{};
    /// How many packets the fit rests on.
    std::uint64_t packets = 0;
    /// How far its times can be from the root's between the first and last of those packets, and anywhere in its
    /// trace. Nothing if no steady clock agrees with all the packets.
    std::optional<Duration> uncertainty;
    std::optional<Duration> uncertaintyAtEnds;

    bool operator==(const HostClock&) const = default;
};

} // namespace stallview
