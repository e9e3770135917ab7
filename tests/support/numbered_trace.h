#pragma once

#include <QString>

namespace stallview::test {

/// TSDL up to the events, for a trace whose packets come from plainPacket().
QByteArray plainMetadata(const QByteArray& byteOrder, const QByteArray& eventContext = {});
/// Frames events, each of which begins with a one-byte id and a 64-bit time, in little-endian order or else big.
QByteArray plainPacket(int cpu, quint64 begin, quint64 end, const QByteArray& events, bool isBigEndian = false);

/// Writes a CTF trace of two CPUs whose events hold their own position in time order as the field `n`. Every
/// third is named `third`, and the rest `other`. Runs of `eventsPerTime`, which is 1 or even, have the same time.
void writeNumberedTrace(const QString& folder, int events, int eventsPerTime = 1);

} // namespace stallview::test
