#pragma once

#include "core/model/time.h"
#include "tests/support/test_data.h"

#include <QDateTime>

#include <functional>

namespace stallview::test {

/// Writes a G1 log with a pause at the end of each period, whose length depends on the uptime. Returns the path.
inline QString writeGcLog(const QString& path, const QString& isoStart, Duration period, int pauses,
                          const std::function<Duration(Duration uptime)>& lengthAt)
{
    const QDateTime start = QDateTime::fromString(isoStart, Qt::ISODate).toUTC();
    const auto prefix = [&](Duration uptime) {
        return start.addMSecs(uptime / 1ms).toString("[yyyy-MM-ddTHH:mm:ss.zzz+0000]") +
               QString::asprintf("[%.3fs][info][gc] ", toSeconds(uptime));
    };
    QString log = prefix(0s) + "Using G1\n";
    for (int i = 0; i < pauses; ++i) {
        const Duration uptime = period * (i + 1);
        log += prefix(uptime) +
               QString::asprintf("GC(%d) Pause Young (Normal) (G1 Evacuation Pause) 900M->300M(2048M) %.3fms\n", i,
                                 toSeconds(lengthAt(uptime)) * 1000);
    }
    writeFile(path, log.toUtf8());
    return path;
}

} // namespace stallview::test
