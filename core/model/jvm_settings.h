#pragma once

#include <QString>

#include <cstdint>
#include <map>
#include <variant>

namespace stallview {

/// A -XX setting. It has no room for text, since text can be a path or a command.
struct JvmSetting {
    enum class Origin : std::uint8_t { Unknown, User, Jvm };
    using Value = std::variant<bool, std::int64_t, double>;

    Value value;
    Origin origin = Origin::Unknown;
};

/// A JVM's settings as they were when its recording began.
struct JvmSettings {
    /// Which of them the files state, from the fewest to the most.
    enum class Extent : std::uint8_t {
        Some,    ///< a unified log's header
        Changed, ///< a JDK 8 log's: those that are not at their default
        All,     ///< a flight recording's
    };

    Extent extent = Extent::Some;
    /// "MaxHeapSize".
    std::map<QString, JvmSetting> byName;
};

} // namespace stallview
