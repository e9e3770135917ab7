#pragma once

#include "core/jvm/jfr/chunk.h"
#include "core/record/trigger.h"

#include <map>

namespace stallview::record {

/// Finds the stalls in what a JVM adds to its flight recording.
class StallWatch {
public:
    explicit StallWatch(std::vector<Trigger> triggers) : m_triggers(std::move(triggers)) {}

    /// Takes the records that follow those of the last call, and the header of their chunk as it then was.
    std::vector<CaughtStall> read(QByteArrayView records, const jvm::JfrHeader& header);
    /// The events that are watched for, but that the JVM has not declared so far.
    QStringList undeclaredEvents() const;

private:
    /// Its begin and end can come in different flushes.
    struct OpenStop {
        std::optional<std::int64_t> askedTicks;
        std::optional<std::int64_t> endTicks;
    };

    const jvm::JfrType* typeNamed(const QString& name) const;

    std::vector<Trigger> m_triggers;
    std::shared_ptr<const jvm::JfrTypes> m_types;
    /// By safepoint id.
    std::map<std::int64_t, OpenStop> m_stops;
    Time m_lastFlush;
};

} // namespace stallview::record
