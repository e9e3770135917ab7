#pragma once

#include "core/model/trace.h"

#include <functional>

namespace stallview::bench {

/// A constant of this type adds a group of measurements, which `benchmark NAME` runs alone. There is a QApplication.
struct Registration {
    Registration(const QString& name, std::function<void()> run);
};

/// The folders of the recording `busy`, and of the same ten times as long, which is made on first use.
QString busyFolder();
QString largeFolder();
/// Through the cache.
TracePtr loaded(const QString& folder);

Duration timeOf(const std::function<void()>& work);
Duration medianOf(int runs, const std::function<void()>& work);
/// `share` is 0.99 for p99.
Duration percentile(std::vector<Duration> samples, double share);

/// What it prints is thrown away. Ends this program if that one fails.
Duration timeOfProgram(const QString& program, const QStringList& arguments);
Duration timeOfStallview(const QStringList& arguments);
/// Of `stallview info` with an empty cache.
Duration timeOfColdLoad(const QString& folder);
qint64 peakMemoryOfColdLoad(const QString& folder);
void measureFrames(const QString& name, const TracePtr& trace, double pixelRatio, bool byThread = false);

QString ratioOf(Duration part, Duration whole);
/// Prints one line: what was measured, the figure, and its target or yardstick.
void report(const QString& measure, const QString& figure, const QString& target = {});
void report(const QString& measure, Duration figure, Duration target);

} // namespace stallview::bench
