#pragma once

#include "core/jvm/jfr/code_names.h"
#include "core/jvm/jfr/sifted_chunk.h"
#include "core/jvm/recording.h"
#include "core/model/text_map.h"

#include <map>

namespace stallview::jvm {

/// What can be done for a chunk while the one before is still being read.
struct FetchedChunk {
    std::unique_ptr<SiftedChunk> sifted;
    /// Those of JfrEvents::wantedTypes(). A chunk without types has neither these nor the names.
    std::vector<JfrRecord> records;
    std::unique_ptr<JfrCodeNames> code;
};

/// Turns the events of one JVM's consecutive chunks into a recording. event_handlers.cpp knows the types of event.
class JfrEvents {
public:
    JfrEvents(const JfrHeader& first, const JvmReadOptions& options);

    /// Whether the chunk follows the last one, on the same clock.
    bool continuesWith(const JfrHeader& header) const;
    static std::vector<const JfrType*> wantedTypes(const JfrTypes& types, const JvmReadOptions& options);
    /// Returns how many events were left out for their impossible values.
    std::size_t read(const FetchedChunk& fetched, const JfrHeader& header, std::size_t offset);
    void anticipate(std::int64_t bytesRead, std::int64_t fileSize) { m_recording.anticipate(bytesRead, fileSize); }
    /// For a chunk that is cut or damaged.
    void markIncomplete() { m_recording.jvm.recorded.isIncomplete = true; }
    /// Reports the data that the JVM says it dropped.
    JvmRecording finish(JvmReading& reading);

private:
    struct Handler {
        void (JfrEvents::*read)() = nullptr;
        /// Whether the thread that it names read both of its timestamps.
        bool isClockReading = false;
    };

    struct Safepoint {
        std::optional<TimeRange> begin;
        /// When the threads were asked to stop.
        std::optional<Time> asked;
        std::optional<Time> reached;
        std::optional<TimeRange> operationRange;
        QString operation;
        std::optional<Time> end;
    };

    struct Setting {
        bool isEnabled = false;
        /// The highest that was ever set.
        Duration threshold{};
        bool isThrottled = false;
    };

    struct PauseCpuTimes {
        Time time;
        GcId gcId = 0;
        GcCpuTimes times;
    };

    struct TimedPhase {
        TimeRange range;
        JvmTextId name = JvmTextId::None;
    };

    static std::optional<Handler> handlerFor(const std::string& type);
    PackedOptional<Duration> lengthOf(std::optional<std::int64_t> ticks, Duration limit) const;
    Time originOf(const JfrHeader& header) const;
    void addClockReadings();
    void addStops();
    void addCpuTimes();
    void addPausePhases();
    void noteWhatIsRecorded();

    [[gnu::always_inline]] std::int64_t number(std::string_view field, std::int64_t limit) const
    {
        return std::clamp<std::int64_t>(m_event.integer(field).value_or(0), 0, limit);
    }
    [[gnu::always_inline]] std::uint32_t number32(std::string_view field) const
    {
        return static_cast<std::uint32_t>(number(field, std::numeric_limits<std::uint32_t>::max()));
    }
    JvmTextId text(std::string_view field);
    JvmTextId trimmed(JvmTextId name);
    JvmTextId method();
    JvmThreadId thread();
    RegionType regionType(std::string_view field);
    Collection& collection() { return collection(number32("gcId")); }
    Collection& collection(GcId id);
    /// Before or after, as the event says.
    PackedBytes& sideOf(GenerationUse& use);
    void addPhaseTime(JvmTextId name);

    void readJvmInformation();
    void readFlag();
    void readSetting();
    void readDataLoss();
    void readCollection();
    void readPause();
    void readPausePhase();
    void readCpuTimes();
    void readEvacuationFailure();
    void readAllocationStall();
    void readConcurrentPhase();
    void readWorkerPhase();
    void readHeapSummary();
    void readHeapUsage();
    void readG1Spaces();
    void readParallelSpaces();
    void readMetaspace();
    void readCopiesToOld();
    void readG1Collection();
    void readClassUnload();
    void readCodeCacheFull();
    void readRegion();
    void readSafepointBegin();
    void readSafepointSynchronization();
    void readSafepointReached();
    void readSafepointEnd();
    void readVmOperation();
    void readCompilation();
    void readCompilationFailure();
    void readDeoptimization();
    void readCompilerStatistics();
    void readThreadName();

    JvmReadOptions m_options;
    JvmRecording m_recording;
    std::int64_t m_ticksPerSecond;
    /// The first chunk's, for all: each later chunk's own would put a step into the clock.
    Time m_origin;
    std::map<GcId, Collection> m_collections;
    std::map<std::int64_t, Safepoint> m_safepoints;
    std::vector<PauseCpuTimes> m_cpuTimes;
    std::vector<TimedPhase> m_pausePhases;
    /// Shenandoah indents the names of its phases.
    std::unordered_map<JvmTextId, JvmTextId> m_trimmedTexts;
    /// By the name of the type of event.
    std::unordered_map<std::string, Setting> m_settings;
    std::unordered_map<JvmTextId, std::optional<GcStatistic>> m_phaseStatistics;
    std::unordered_map<JvmTextId, RegionKind> m_regionKinds;
    std::optional<std::pair<std::int64_t, std::int64_t>> m_firstRegion;
    std::int64_t m_lostBytes = 0;
    std::size_t m_clockReadingStride = 1;
    std::size_t m_clockReadingsOffered = 0;

    // The chunk and event being read.
    JfrChunk* m_chunk = nullptr;
    JfrCodeNames* m_code = nullptr;
    JfrObject m_event;
    TimeRange m_range;
    std::unordered_map<const JfrType*, std::unordered_map<std::int64_t, JvmTextId>> m_pooledTexts;
    /// Of the strings that stand in the events, by their bytes.
    TextMap<JvmTextId> m_storedTexts;
    std::unordered_map<std::int64_t, JvmThreadId> m_threads;
};

} // namespace stallview::jvm
