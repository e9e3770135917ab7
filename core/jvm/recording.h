#pragma once

#include "core/jvm/limits.h"
#include "core/model/diagnostic.h"
#include "core/model/jvm.h"

#include <QHash>

#include <stop_token>

namespace stallview::jvm {

/// A moment at which a thread read the clock, and so was on a CPU.
struct ClockReading {
    Time time;
    JvmThreadId thread = JvmThreadId::Unknown;
};

/// A stretch of one JVM run as a reader leaves it: on its own clock, in any order, and with the pauses not yet put
/// into stops. A collection may be a fragment, without a kind, that another recording completes.
struct JvmRecording {
    enum class Source : std::uint8_t { Jfr, HotspotLog, VerboseGc };

    Source source = Source::Jfr;
    Jvm jvm;
    /// The time that the file covers, which events may reach out of.
    TimeRange window;
    /// The step of the timestamps.
    Duration resolution{};
    /// Whether the stops are spaced to the nanosecond, however coarse the timestamps.
    bool stopsAreExact = false;
    /// The recorded time at which the JVM's uptime was zero.
    std::optional<Time> origin;
    /// The start time that the JVM gives itself. With the pid it identifies the run.
    std::optional<std::int64_t> startMark;
    /// Its file's path, as it would be had the user unpacked it. It shows which files are one rotated set.
    QString path;
    /// What tells this JVM's lines from others' in a shared log, such as a pod's name. Often empty.
    QString writer;
    /// How far the time of day was set forward during the run. The recorded times go by the clock as it was before.
    Duration clockStep{};
    /// Whether the JVM is seen starting.
    bool startsRun = false;
    /// The lowest and highest of the numbers that count up through a log, from one rotated file to the next.
    std::optional<std::pair<std::int64_t, std::int64_t>> serials;
    /// Whether the clock may run at another rate than the kernel's.
    bool mayDrift = false;
    /// Whether region numbers are addresses divided by the region size.
    bool regionsByAddress = false;
    std::vector<ClockReading> clockReadings;

    /// JvmTextId::None once the run has more text than the limit.
    JvmTextId intern(const QString& text);
    /// The thread with this tid and name, added if new.
    JvmThreadId threadFor(Tid osTid, const QString& name);
    void noteSerial(std::int64_t serial);
    bool hasEvents() const;
    /// Once enough of a long file is read to judge by, makes room for its other events. Growing by steps takes longer.
    void anticipate(std::int64_t bytesRead, std::int64_t fileSize);

private:
    QHash<QString, JvmTextId> m_textIds;
    std::size_t m_textLength = 0;
    bool m_hasAnticipated = false;
    QHash<std::pair<std::int32_t, QString>, JvmThreadId> m_threadIds;
};

/// The kind of a collection whose log lines do not name it.
inline const QString unnamedCycleKind = QStringLiteral("Concurrent Cycle");

struct JvmReadOptions {
    /// Clock readings are gathered only for this time of day.
    TimeRange clockReadingsDuring;
    std::stop_token stop;
};

/// What one file holds. The diagnostics do not name the file.
struct JvmReading {
    std::vector<JvmRecording> recordings;
    std::vector<Diagnostic> diagnostics;

    void warn(const QString& message) { diagnostics.push_back({Diagnostic::Kind::Skipped, message}); }
    /// Whether another run may be added. If not, it warns.
    bool checkRoom();
};

/// From a Java name or the kernel's first 15 bytes of it, for HotSpot and OpenJ9.
JvmRole roleOfThread(const QString& name);

/// The main class without its package, or the jar without its folder, from the start of a Java command.
QString programNameOf(const QString& command);

/// Calls `visit(&Jvm::stops)` and so on, for every vector of timed events.
template <class Visit>
void forEachEventList(Visit visit)
{
    visit(&Jvm::stops);
    visit(&Jvm::pauses);
    visit(&Jvm::allocationStalls);
    visit(&Jvm::collections);
    visit(&Jvm::concurrentPhases);
    visit(&Jvm::workerPhases);
    visit(&Jvm::heap);
    visit(&Jvm::classUnloads);
    visit(&Jvm::codeCacheFull);
    visit(&Jvm::regionEvents);
    visit(&Jvm::compilations);
    visit(&Jvm::compilationFailures);
    visit(&Jvm::deoptimizations);
    visit(&Jvm::compilerCounters);
}

template <class Event>
TimeRange extentOf(const Event& event)
{
    if constexpr (requires { event.range; })
        return event.range;
    else if constexpr (requires { event.time; })
        return {event.time, event.time};
    else
        return {event, event};
}

template <class Event>
void sortByBegin(std::vector<Event>& events)
{
    const auto earlier = [](const Event& left, const Event& right) {
        return extentOf(left).begin < extentOf(right).begin;
    };
    if (!std::is_sorted(events.begin(), events.end(), earlier))
        std::stable_sort(events.begin(), events.end(), earlier);
}

/// Unlike TimeRange::united(), it takes empty ranges for moments.
constexpr TimeRange hullOf(TimeRange left, TimeRange right)
{
    return {std::min(left.begin, right.begin), std::max(left.end, right.end)};
}

constexpr TimeRange widened(TimeRange range, Duration margin)
{
    return {range.begin - margin, range.end + margin};
}

constexpr TimeRange shifted(TimeRange range, Duration shift)
{
    return {range.begin + shift, range.end + shift};
}

/// The middle value, or the upper of two. There must be one.
Duration medianOf(std::vector<Duration> values);

/// Sorts the events, and moves each that overlaps the one before, as rounded timestamps make them do, behind it.
template <class Event>
void spaceApart(std::vector<Event>& events)
{
    sortByBegin(events);
    for (std::size_t i = 1; i < events.size(); ++i) {
        TimeRange& range = events[i].range;
        range = shifted(range, std::max(0ns, events[i - 1].range.end - range.begin));
        range.end = std::max(range.begin, std::min(range.end, Time(jvm_limits::latestTime)));
    }
}

/// Moves every time in the recording by the fit's offset and rate.
void retime(JvmRecording& recording, const ClockFit& fit);

} // namespace stallview::jvm
