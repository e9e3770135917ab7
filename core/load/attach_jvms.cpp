#include "core/load/attach_jvms.h"

#include "core/jvm/clock/placement.h"
#include "core/jvm/finish.h"
#include "core/jvm/merge.h"
#include "core/load/jvm_file.h"
#include "core/load/recording_parts.h"
#include "core/load/saved_clocks.h"

#include <QFile>
#include <QFileInfo>

namespace stallview::load {
namespace {

/// Without a kernel trace the JVMs that know the time of day set the clock, or else all start together.
void placeAlone(Jvm& jvm, bool othersHaveTimeOfDay)
{
    static const std::array<QString, 4> explanations{
        "The times are as recorded.", "The log names no time zone, so its local times show as if they were UTC.",
        "The log has no time of day, so times count from the JVM's start.",
        "The log has no timestamps. Add the uptime decorator, or -XX:+PrintGCTimeStamps on JDK 8."};
    jvm.clock.explanation = explanations.at(indexOf(jvm.timeBase));
    if (jvm.timeBase == JvmTimeBase::None || (jvm.timeBase == JvmTimeBase::Uptime && othersHaveTimeOfDay))
        jvm.clock.method = ClockFit::Method::Unplaced;
}

void placeJvm(Trace& trace, jvm::JvmRecording& recording, std::optional<Duration> offset, bool anyHasTimeOfDay)
{
    const bool isTimed = recording.jvm.timeBase != JvmTimeBase::None;
    if (!offset && !trace.keptRange.empty() && placeAsSaved(trace, recording))
        return;
    if (isTimed && trace.events > 0)
        return jvm::placeOnTrace(trace, recording, offset);
    placeAlone(recording.jvm, anyHasTimeOfDay);
    if (isTimed && offset) {
        recording.jvm.clock = jvm::manualClock(*offset);
        jvm::retime(recording, recording.jvm.clock);
    }
}

/// A JVM that does not name itself goes by its file, and by its folder too where the others' lie elsewhere.
void nameByFiles(std::vector<jvm::JvmRecording>& recordings)
{
    const bool shareFolder = std::ranges::all_of(recordings, [&](const jvm::JvmRecording& recording) {
        return QFileInfo(recording.path).path() == QFileInfo(recordings.front().path).path();
    });
    for (jvm::JvmRecording& recording : recordings) {
        if (recording.jvm.name.isEmpty())
            recording.jvm.name = recording.path.section('/', shareFolder ? -1 : -2);
    }
}

QString uniqueJvmName(const Jvm& jvm, QHash<QString, int>& uses)
{
    QString name = jvm.name;
    if (const Tid pid = jvm.kernelPid == Tid::Unknown ? jvm.pid : jvm.kernelPid; pid != Tid::Unknown)
        name += " (pid " + QString::number(valueOf(pid)) + ')';
    const int use = ++uses[name];
    return use == 1 ? name : name + ", run " + QString::number(use);
}

void addClockDiagnostic(Trace& trace, const Jvm& jvm)
{
    const QString files = jvm.files.value(0) + (jvm.files.size() > 1 ? " and others" : "");
    if (!jvm.clock.isPlaced()) {
        trace.diagnostics.push_back(
            {Diagnostic::Kind::Inconsistent, files + ": not placed on the timeline. " + jvm.clock.explanation,
             jvm.timeBase == JvmTimeBase::None ? "" : "If it does belong here, give its offset with --jvm-offset."});
    } else if (jvm.clock.method == ClockFit::Method::WallClock && !jvm.clock.uncertainty &&
               jvm.kernelPid == Tid::Unknown) {
        trace.diagnostics.push_back(
            {Diagnostic::Kind::Inconsistent, files + ": placed by the time of day alone. " + jvm.clock.explanation});
    }
}

} // namespace

std::optional<Error> attachJvms(Trace& trace, const QStringList& files, std::optional<Duration> offset,
                                const std::stop_token& stop, const UserPath& userPath, bool showsBookmarks)
{
    const bool hasEvents = trace.events > 0;
    const TimeRange mayOverlap = trace.clock == TraceClock::TimeOfDay ? jvm::widened(trace.extent, 2s)
                                                                      : TimeRange{Time(), Time(jvm_limits::latestTime)};
    const jvm::JvmReadOptions options{hasEvents && !offset ? mayOverlap : TimeRange(), stop};
    std::vector<jvm::JvmRecording> recordings;
    QStringList refusals;
    for (const QString& path : files) {
        QFile file(path);
        Result<jvm::JvmReading> reading =
            file.open(QIODevice::ReadOnly) ? readJvmFile(file, options) : Error{file.errorString()};
        if (stop.stop_requested())
            return Error::cancelled();
        if (!reading) {
            refusals.append(path + ": " + reading.error().message);
            continue;
        }
        for (Diagnostic& diagnostic : reading->diagnostics) {
            diagnostic.message = path + ": " + diagnostic.message;
            trace.diagnostics.push_back(std::move(diagnostic));
        }
        for (jvm::JvmRecording& recording : reading->recordings) {
            recording.path = userPath ? userPath(path) : path;
            recording.jvm.files = QStringList{path};
            for (FlightChunk& chunk : recording.jvm.chunks)
                chunk.file = path;
            recording.jvm.parts = {partOf(recording, showsBookmarks)};
            recordings.push_back(std::move(recording));
        }
    }
    if (recordings.empty() && !hasEvents)
        return Error{refusals.join('\n')};
    for (const QString& refusal : std::as_const(refusals))
        trace.diagnostics.push_back({Diagnostic::Kind::Skipped, refusal});

    recordings = jvm::mergeRecordings(std::move(recordings), trace.diagnostics);
    nameByFiles(recordings);
    const bool anyHasTimeOfDay =
        std::any_of(recordings.begin(), recordings.end(), [](const jvm::JvmRecording& recording) {
            return recording.jvm.timeBase == JvmTimeBase::Epoch || recording.jvm.timeBase == JvmTimeBase::LocalTime;
        });
    if (offset)
        offset = std::clamp(*offset, -jvm_limits::latestTime, jvm_limits::latestTime);
    QHash<QString, int> nameUses;
    TimeRange placedSpan;
    for (jvm::JvmRecording& recording : recordings) {
        if (stop.stop_requested())
            return Error::cancelled();
        jvm::tidyRecording(recording);
        placeJvm(trace, recording, offset, anyHasTimeOfDay);
        Jvm jvm = jvm::finishJvm(std::move(recording));
        jvm.name = uniqueJvmName(jvm, nameUses);
        addClockDiagnostic(trace, jvm);
        if (jvm.clock.isPlaced())
            placedSpan = placedSpan.united(jvm.extent);
        trace.jvms.push_back(std::make_shared<const Jvm>(std::move(jvm)));
    }
    if (!hasEvents)
        trace.extent = placedSpan.empty() ? trace.jvms.front()->extent : placedSpan;
    return std::nullopt;
}

} // namespace stallview::load
