#pragma once

#include "core/jvm/logs/jdk8_details.h"
#include "core/jvm/logs/jdk8_text.h"
#include "core/jvm/logs/logged_phases.h"
#include "core/jvm/logs/unstamped_stops.h"
#include "core/model/text_map.h"

#include <memory>

namespace stallview::jvm {

/// A pause or a concurrent phase, as a JDK 8 log tells of it.
struct Jdk8Record {
    Jdk8Role role = Jdk8Role::Young;
    Jdk8Dialect dialect = Jdk8Dialect::Plain;
    /// A collection's cause, or the name of a cycle's phase. The reader keeps it alive.
    const QString* label = nullptr;
    LogStamp stamp;
    bool isStampedAtEnd = false;
    Duration length{};
    std::optional<HeapChange> heap;
    CollectionSpaces spaces;
    bool evacuationFailed = false;
    /// G1 begins a concurrent cycle within a young pause.
    bool precedesCycle = false;
};

/// Turns a JDK 8 log's records, in the order of their stamps, into a recording for each run of the JVM.
class Jdk8Runs {
public:
    LogRun* current() { return m_run.get(); }

    /// For the version line at the head of a file, which a rotated file repeats.
    void noteHeader(bool startsRun);
    void noteCollector(Collector collector) { m_collector = collector; }
    void noteSettings(JvmSettings settings) { m_settings = std::move(settings); }
    void add(const Jdk8Record& record);
    /// For the pause that is being read, or whose table is.
    void notePhase(const Jdk8Phase& row);
    void givePhasesToLastPause();
    void dropPhases() { m_phases.clear(); }
    /// These follow a pause's record.
    void noteHeapOfLastCollection(const HeapChange& heap);
    /// Null if there is none.
    CollectionSpaces* spacesOfLastCollection();
    void noteCpuTimesOfLastPause(const GcCpuTimes& times);
    /// False if the line is not of Shenandoah's report on pacing, which follows a cycle and has no stamps.
    bool readPacing(std::string_view line);
    void addStop(const LogStamp& stamp, const StoppedTime& stop);
    void noteRunningTime(Duration time) { m_unstamped.noteRunningTime(time); }

    JvmReading finish();

private:
    Collection& addCollection(const Jdk8Record& record, TimeRange range);
    Collection& cycleFor(const Jdk8Record& record, TimeRange range);
    /// Null once there are too many runs.
    LogRun* runAt(LogStamp stamp);
    void closeRun();

    JvmReading m_reading;
    std::unique_ptr<LogRun> m_run;
    UnstampedStops m_unstamped;
    /// Their names are kept as text, since the first pause's come before its run begins.
    std::vector<std::pair<std::string, PausePhase>> m_phases;
    TextMap<JvmTextId> m_phaseNames;
    LoggedPhases m_loggedPhases;
    /// The last pause, until the line about its stop.
    std::optional<TimeRange> m_pauseWithoutStop;
    /// Positions among the run's collections.
    std::optional<std::size_t> m_cycle;
    std::optional<std::size_t> m_lastCollection;
    Collector m_collector = Collector::Unknown;
    JvmSettings m_settings;
    bool m_hasRoom = true;
    bool m_hasHeader = false;
    bool m_startsRun = false;
    bool m_lastWasReset = false;
    bool m_awaitsRemark = false;
};

} // namespace stallview::jvm
