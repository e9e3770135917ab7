#pragma once

#include "tests/jvm/jvm_helpers.h"

#include <QDateTime>
#include <QRandomGenerator>

namespace stallview::test {

/// The unified log of a JVM that collects every few dozen milliseconds, and the pauses that it tells of.
struct ScriptedLog {
    struct Options {
        quint32 seed = 1;
        int collections = 8;
        /// When the JVM started, in milliseconds after a fixed day. Without it the lines have only the uptime.
        std::optional<qint64> start;
        /// Such as "[231][240]".
        QByteArray numbers;
    };

    explicit ScriptedLog(const Options& options)
    {
        QRandomGenerator random(options.seed);
        qint64 uptime = 4;
        const auto add = [&](const QByteArray& tags, const QByteArray& message) {
            QByteArray line;
            if (options.start) {
                const QDateTime now =
                    QDateTime::fromMSecsSinceEpoch(1'799'000'000'000 + *options.start + uptime).toUTC();
                line = now.toString("[yyyy-MM-ddThh:mm:ss.zzz+0000]").toUtf8();
            }
            line += '[' + QByteArray::number(static_cast<double>(uptime) / 1000, 'f', 3) + "s]" + options.numbers;
            lines << line + "[info][" + tags + "] " + message;
            times.push_back(options.start.value_or(0) + uptime);
        };
        add("gc", "Using G1");
        for (int id = 0; id < options.collections; ++id) {
            const int micros = random.bounded(1'000, 9'000);
            const QByteArray title = "GC(" + QByteArray::number(id) + ") Pause Young (Normal) (G1 Evacuation Pause)";
            uptime += random.bounded(20, 90);
            add("gc,start", title);
            uptime += micros / 1000 + 1;
            add("gc", title + " 24M->3M(64M) " + QByteArray::number(micros / 1000.0, 'f', 3) + "ms");
            pauses.emplace_back(micros * 1us);
        }
    }

    QByteArray text() const { return lines.join('\n') + '\n'; }

    QByteArrayList lines;
    /// Of each line, in milliseconds.
    std::vector<qint64> times;
    std::vector<Duration> pauses;
};

/// Each JVM's pauses in order of time. The JVMs are sorted, so that their order does not matter.
inline std::vector<std::vector<Duration>> pausesByJvm(const Trace& trace)
{
    std::vector<std::vector<Duration>> all;
    for (const auto& jvm : trace.jvms) {
        all.emplace_back();
        for (const GcPause& pause : jvm->pauses)
            all.back().push_back(pause.range.length());
    }
    std::ranges::sort(all);
    return all;
}

inline std::vector<std::vector<Duration>> pausesByJvm(const std::vector<ScriptedLog>& logs)
{
    std::vector<std::vector<Duration>> all;
    std::ranges::transform(logs, std::back_inserter(all), &ScriptedLog::pauses);
    std::ranges::sort(all);
    return all;
}

inline bool anyIsIncomplete(const Trace& trace)
{
    return std::ranges::any_of(trace.jvms, [](const auto& jvm) { return jvm->recorded.isIncomplete; });
}

} // namespace stallview::test
