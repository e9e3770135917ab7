#pragma once

#include "core/jvm/logs/log_run.h"
#include "core/model/text_map.h"

namespace stallview::jvm {

/// From JDK 13 on, a safepoint has one line. Before, one names its operation and a later one gives the stopped time.
inline constexpr std::string_view safepointOpening = "Safepoint \"";
inline constexpr std::string_view safepointRegionOpening = "Entering safepoint region: ";

/// Makes a run's stops from the lines of -Xlog:safepoint. Each function takes what follows its line's opening, and
/// returns false if that is cut or damaged.
class UnifiedSafepoints {
public:
    explicit UnifiedSafepoints(LogRun& run) : m_run(run) {}
    Q_DISABLE_COPY_MOVE(UnifiedSafepoints)

    /// `writer` is the thread that wrote the line.
    bool readSafepoint(std::string_view text, Tid writer);
    void readOperation(std::string_view text) { m_operation = logString(text); }
    bool readStoppedTime(std::string_view text) { return m_run.readStoppedTime(text, std::exchange(m_operation, {})); }

    /// After the last line. Each safepoint line gives the nanoseconds since the one before, which spaces the stops far
    /// more finely than the timestamps do.
    void chain();

private:
    /// One string for all uses of a name.
    const QString& operationNamed(std::string_view name);

    LogRun& m_run;
    QString m_operation;
    TextMap<QString> m_operations;
    std::vector<Duration> m_sinceLast;
    bool m_hasVmThread = false;
};

} // namespace stallview::jvm
