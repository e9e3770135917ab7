#pragma once

#include "tests/support/kernel_script.h"

namespace stallview::test {

/// t10 serves a request of 2 ms every 10 ms, for 3 s. Twice t20 takes its CPU in the middle of one: for 95 ms from
/// 1001 ms, and for 195 ms from 2001 ms.
inline QStringList writeStalledServer(const QString& folder, const CtfWriter::Options& options = {})
{
    QString kernel = "kernel box; 0 0 switch 10>20/1; 1us 0 sleep;";
    QString user = "user box;";
    for (int begin = 10; begin < 3000; begin += 10) {
        const int stall = begin == 1000 ? 95 : begin == 2000 ? 195 : 0;
        kernel += QString("%1us 0 tick 10@0; %2ms 0 run 10;").arg(begin * 1000 - 20).arg(begin);
        if (stall > 0) {
            kernel += QString("%1us 0 tick 20@0; %2ms 0 run 20; %3ms 0 sleep 10;")
                          .arg(begin * 1000 + 980)
                          .arg(begin + 1)
                          .arg(begin + 1 + stall);
        }
        kernel += QString("%1us 0 sleep;").arg((begin + 2 + stall) * 1000 + 10);
        user += QString("%1ms 0 [vpid=10 vtid=10] app:request_begin; %2ms 0 [vpid=10 vtid=10] app:request_end;")
                    .arg(begin)
                    .arg(begin + 2 + stall);
        begin += stall > 0 ? stall - 5 : 0;
    }
    return writeScript(folder, kernel + user, options);
}

} // namespace stallview::test
