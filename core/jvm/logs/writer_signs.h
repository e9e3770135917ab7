#pragma once

#include "core/jvm/logs/gc_message.h"

namespace stallview::jvm {

/// What a JVM's unified lines have shown of it so far. That tells its next line from another JVM's, where several
/// write to one stream and neither a collector of logs nor the decorators name them.
class WriterSigns {
public:
    void note(const UnifiedLine& line, const GcMessage& message);

    /// How far the JVM's start by this line is from that by the earlier ones, if both stamps are there to say.
    std::optional<Duration> distanceOfStart(const LogStamp& stamp) const;
    /// Whether the line's two clocks show another JVM, rather than a time of day that was set.
    bool clocksContradict(const LogStamp& stamp) const;
    /// Whether the line, which has a prefix or number that is new, may be this JVM's next.
    bool mayGoOnWith(const UnifiedLine& line, const GcMessage& message) const;
    /// All of a JVM's pauses are logged by one thread, so their number is the same, be it a pid or a tid.
    bool numberContradicts(const UnifiedLine& line, const GcMessage& message) const;

    bool hasPidOf(const LogStamp& stamp) const { return stamp.pid == m_last.pid; }
    Tid vmThreadNumber() const { return m_vmThreadNumber; }
    /// Known if the main thread and the VM thread have logged the same number.
    Tid pid() const { return m_startNumber == m_vmThreadNumber ? m_startNumber : Tid::Unknown; }

private:
    LogStamp m_last;
    std::optional<GcId> m_lastId;
    Tid m_startNumber = Tid::Unknown;
    Tid m_vmThreadNumber = Tid::Unknown;
};

} // namespace stallview::jvm
