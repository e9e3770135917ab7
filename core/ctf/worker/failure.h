#pragma once

#include <cstdint>

namespace stallview::ctf {

/// Why a packet could not be decoded to its end.
struct Failure {
    enum class Cause : std::uint32_t {
        BadEvent,
        UndeclaredEvent,
        TimeGoesBack,
        TimeRunsAhead,
        DecoderDied,
        /// The packet may be sound: the system did not let it be read.
        System,
    };

    Cause cause = Cause::BadEvent;
    /// For System, the errno.
    int error = 0;
};

} // namespace stallview::ctf
