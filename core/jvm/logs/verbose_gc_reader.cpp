#include "core/jvm/logs/log_run.h"
#include "core/jvm/logs/logged_phases.h"
#include "core/jvm/logs/readers.h"
#include "core/jvm/logs/verbose_gc_statistics.h"
#include "core/jvm/logs/xml_tags.h"

#include <map>

namespace stallview::jvm {
namespace {

class VerboseGcReader {
public:
    using Element = VerboseGcElement;

    struct Handler {
        /// The tag's name and as much of what follows as picks it out.
        std::string_view opening;
        void (VerboseGcReader::*read)(const Element&);
    };

    static std::span<const Handler> handlers();

    void read(const StatisticsElement& kind, const Element& element)
    {
        if (m_current)
            kind.read(element, m_current->collection, m_run);
    }

    JvmReading finish(bool endsInTag)
    {
        const bool isCut = endsInTag || m_isStopped;
        endRun();
        if (isCut)
            m_reading.warn("the log is cut short, in the middle of an element or a pause");
        return std::move(m_reading);
    }

private:
    struct Cycle {
        Collection collection;
        /// A concurrent cycle may be dropped before it collects anything.
        bool hasCollected = false;
    };

    /// What was collected in the open pause.
    struct PauseWork {
        /// The cycle that names the pause.
        Cycle* leading = nullptr;
        Duration byLeading{};
        Duration byAll{};
    };

    Jvm& jvm() { return m_run.jvm; }

    void endRun()
    {
        for (auto& entry : std::exchange(m_cycles, {})) {
            if (entry.second.hasCollected)
                jvm().collections.push_back(std::move(entry.second.collection));
        }
        m_run.source = JvmRecording::Source::VerboseGc;
        m_run.resolution = 1ms;
        jvm().timeBase = JvmTimeBase::LocalTime;
        jvm().version = "OpenJ9";
        jvm().recorded.pauses = !m_hasQuanta;
        if (m_now && m_hasRoom)
            m_hasRoom = addLogRecording(m_reading, std::move(m_run));
        m_run = {};
        m_now.reset();
        m_lastStop.reset();
        m_current = m_lastCollected = nullptr;
        m_work = {};
        m_phases.clear();
        m_zoneChange = {};
        m_hasQuanta = m_isStopped = false;
    }

    /// Follows the element's id and timestamp, and returns the time.
    Time enter(const Element& element)
    {
        if (const std::optional<std::int64_t> id = element.number("id")) {
            // Threads may write their elements a little out of order. A new run starts again from 1.
            if (m_run.serials && *id < m_run.serials->second && (*id <= 1 || *id < m_run.serials->second - 100))
                endRun();
            m_run.startsRun |= !m_run.serials && *id <= 1;
            m_run.noteSerial(*id);
        }
        if (const std::optional<Time> stamp = element.timestamp()) {
            const Time time = *stamp - m_zoneChange;
            m_run.window = hullOf(m_now ? m_run.window : TimeRange{time, time}, {time, time});
            m_now = time;
        }
        return m_now.value_or(Time());
    }

    Cycle& cycle(std::optional<GcId> id, Time time)
    {
        if (!m_current || m_current->collection.gcId.value_or(0) != id.value_or(0)) {
            const Cycle fresh{{.range = {time, time}, .gcId = id}};
            m_current = &m_cycles.try_emplace(m_cycles.end(), id.value_or(0), fresh)->second;
        }
        m_current->collection.range = hullOf(m_current->collection.range, {time, time});
        return *m_current;
    }

    Collection& contextOf(const Element& element)
    {
        const Time time = enter(element);
        return cycle(element.number("contextid"), time).collection;
    }

    static void name(Collection& collection, const Element& element)
    {
        collection.kind = element.text("type");
        collection.isGlobal = collection.kind.startsWith(u"global");
        const bool isFull = collection.kind == u"global" || collection.kind == u"global garbage collect";
        collection.type = isFull ? GcType::Full : GcType::Other;
    }

    template <class Value>
    void add(GcStatistic statistic, const Value& value)
    {
        if (m_current)
            m_current->collection.statistics.add(statistic, value);
    }

    void addPauseTime(Duration total, Duration longest)
    {
        if (!m_current)
            return;
        Collection& collection = m_current->collection;
        collection.addPauseTime(total, longest);
        m_current->hasCollected = true;
        m_lastCollected = m_current;
        if (collection.kind.isEmpty())
            collection.kind = "global";
        if (collection.cause.isEmpty())
            collection.cause = m_cause;
        if (m_work.leading != m_current && (!m_work.leading || collection.isGlobal)) {
            m_work.leading = m_current;
            m_work.byLeading = 0ns;
        }
        m_work.byAll = saturatedSum(m_work.byAll, total);
        if (m_work.leading == m_current)
            m_work.byLeading = saturatedSum(m_work.byLeading, total);
    }

    void readInitialized(const Element& element) { enter(element); }
    void readPolicy(const Element& element) { jvm().gcPolicy = element.text("value").section(':', 1); }
    void readLargestHeap(const Element& element) { m_largestHeap = element.number("value"); }
    void readCommand(const Element& element) { jvm().name = programNameOf(element.text("name").section('=', 1)); }
    void readPid(const Element& element)
    {
        if (const int pid = element.text("name").section('=', 1).toInt(); pid > 0)
            jvm().pid = static_cast<Tid>(pid);
    }

    void readStopStart(const Element& element)
    {
        // The interval is from a steady clock, so it shows where local time jumps for daylight saving.
        const std::optional<Time> stamp = element.timestamp();
        const std::optional<Duration> interval = element.millis("intervalms");
        if (stamp && interval && m_lastStop && m_run.serials && element.number("id") > m_run.serials->second) {
            const Duration jump = *stamp - m_zoneChange - *m_lastStop - *interval;
            if (std::chrono::abs(std::chrono::abs(jump) - 1h) < 5s && std::chrono::abs(m_zoneChange + jump) < 2h)
                m_zoneChange += std::chrono::round<std::chrono::hours>(jump);
        }
        const Time time = enter(element);
        m_lastStop = time;
        m_isStopped = true;
        m_response.reset();
        m_work = {};
        m_cause.clear();
        m_phases.clear();
    }

    void readResponse(const Element& element) { m_response = element.millis("timems"); }

    void readStopEnd(const Element& element)
    {
        const Time end = enter(element);
        m_isStopped = false;
        const PauseWork work = std::exchange(m_work, {});
        const std::optional<Duration> length = element.millis("durationms");
        if (!length || !m_now)
            return;
        const TimeRange range{end - *length, end};
        if (work.leading) {
            Collection& collection = work.leading->collection;
            jvm().pauses.push_back({range, collection.gcId, collection.kind});
            m_phases.giveToLastPause(jvm());
            // The application also stands still around the collector's work, at times for ten times as long.
            if (const Duration around = *length - work.byAll; around > 0ns) {
                collection.addPauseTime(around, work.byLeading + around);
                collection.range.end = std::max(collection.range.end, end);
            }
        } else {
            jvm().pauses.push_back({range, std::nullopt, "exclusive access"});
        }
        jvm().stops.push_back({{range.begin - m_response.value_or(0ns), end}, m_response, m_cause});
        m_response.reset();
    }

    void readAllocationFailure(const Element&) { m_cause = QStringLiteral("allocation failure"); }
    void readTaxation(const Element&) { m_cause = QStringLiteral("allocation taxation"); }
    void readConcurrentFinish(const Element&) { m_cause = QStringLiteral("concurrent mark finished"); }
    void readTrigger(const Element&) { m_cause = QStringLiteral("trigger"); }
    void readReason(const Element& element) { m_cause = element.text("reason"); }

    void readCycleStart(const Element& element)
    {
        const Time time = enter(element);
        name(cycle(element.number("id"), time).collection, element);
    }

    void readIncrementStart(const Element& element)
    {
        name(contextOf(element), element);
        m_when = HeapReading::When::BeforeGc;
    }

    void readIncrementEnd(const Element& element)
    {
        name(contextOf(element), element);
        m_when = HeapReading::When::AfterGc;
        const std::optional<Duration> length = element.millis("durationms");
        addPauseTime(length.value_or(0ns), length.value_or(0ns));
        add(GcStatistic::CollectorTime, length);
        add(GcStatistic::StallTime, element.millis("stalltimems"));
    }

    void addHeap(std::optional<std::int64_t> free, std::optional<std::int64_t> total, HeapReading::When when)
    {
        if (!m_current || !m_now || !free || !total || *free > *total)
            return;
        const std::int64_t used = *total - *free;
        jvm().heap.push_back({*m_now, used, total, when});
        Collection& collection = m_current->collection;
        collection.committed = total;
        if (when == HeapReading::When::BeforeGc)
            collection.usedBefore = collection.usedBefore.value_or(used);
        else if (when == HeapReading::When::AfterGc)
            collection.usedAfter = used;
    }

    void readMemory(const Element& element)
    {
        m_spacesWhen = std::exchange(m_when, std::nullopt);
        if (m_spacesWhen)
            addHeap(element.number("free"), element.number("total"), *m_spacesWhen);
    }

    void readTenure(const Element& element)
    {
        const std::optional<std::int64_t> free = element.number("free");
        const std::optional<std::int64_t> total = element.number("total");
        if (!m_current || !m_spacesWhen || !free || !total || *free > *total)
            return;
        GenerationUse& old = m_current->collection.spaces.old;
        if (m_spacesWhen == HeapReading::When::AfterGc)
            old.after = *total - *free;
        else if (!old.before)
            old.before = *total - *free;
    }

    void readConcurrentStart(const Element& element) { m_concurrentSince = enter(element); }

    void readConcurrentEnd(const Element& element)
    {
        const Time end = enter(element);
        if (const auto begin = std::exchange(m_concurrentSince, std::nullopt); begin && m_now && *begin <= end)
            jvm().concurrentPhases.push_back({{*begin, end}, element.number("contextid"), element.text("type")});
    }

    void readOperation(const Element& element)
    {
        using enum GcStatistic;
        static constexpr std::pair<QStringView, GcStatistic> statistics[]{
            {u"scavenge", CopyTime},       {u"copy forward", CopyTime},      {u"mark", MarkTime},
            {u"mark increment", MarkTime}, {u"global mark", MarkTime},       {u"sweep", SweepTime},
            {u"compact", CompactTime},     {u"classunload", ClassUnloadTime}};
        const Time end = contextOf(element).range.end;
        const QStringView type = element.view("type");
        const std::optional<Duration> length = element.millis("timems");
        m_isMarking = type.contains(u"mark");
        for (const auto& entry : statistics) {
            if (type == entry.first)
                add(entry.second, length);
        }
        if (type == u"scavenge" || type == u"copy forward")
            jvm().recorded.evacuationFailures = true;
        // A scavenge that promotes nothing leaves the element out.
        if (PackedBytes& promoted = m_current->collection.spaces.promoted; type == u"scavenge" && !promoted)
            promoted = 0;
        if (m_isStopped && length)
            m_phases.add({.length = *length, .name = m_run.intern(element.text("type"))}, m_now);
        if (type == u"syncgc" && length && m_now) {
            addPauseTime(*length, *length);
            jvm().pauses.push_back({{end - *length, end}, element.number("contextid"), "synchronous GC"});
        }
    }

    void readTrace(const Element& element)
    {
        if (!m_isMarking)
            return;
        add(GcStatistic::ObjectsMarked, element.number("objectcount"));
        add(GcStatistic::ObjectsScanned, element.number("scancount"));
        add(GcStatistic::BytesScanned, element.number("scanbytes"));
    }

    void readFixup(const Element& element)
    {
        m_current = m_lastCollected;
        add(GcStatistic::Fixups, 1);
        add(GcStatistic::FixupTime, element.millis("timems"));
        if (m_current)
            m_current->collection.fixupReason = m_run.intern(element.text("reason"));
    }

    /// Metronome's pauses are too many to log singly.
    void readQuanta(const Element& element)
    {
        const std::int64_t count = element.number("quantumCount").value_or(0);
        const Duration mean = element.millis("meanTimeMs").value_or(0ns);
        const Duration total =
            count <= jvm_limits::longestEvent / std::max(mean, 1ns) ? count * mean : jvm_limits::longestEvent;
        const Duration longest = element.millis("maxTimeMs").value_or(0ns);
        m_hasQuanta = true;
        addPauseTime(total, longest);
        add(GcStatistic::Quanta, count);
        add(GcStatistic::QuantaTime, total);
        add(GcStatistic::LongestQuantum, longest);
        const QStringView phase = element.view("quantumType");
        if (phase == u"mark" || phase == u"sweep" || phase == u"classunload")
            add(phase == u"mark"    ? GcStatistic::MarkTime
                : phase == u"sweep" ? GcStatistic::SweepTime
                                    : GcStatistic::ClassUnloadTime,
                total);
    }

    // Metronome's heap has a fixed size.
    void readFreeMemory(const Element& element)
    {
        addHeap(element.number("meanBytes"), m_largestHeap, HeapReading::When::Periodic);
    }
    void readFreedMemory(const Element& element)
    {
        addHeap(element.number("bytesBefore"), m_largestHeap, HeapReading::When::BeforeGc);
        addHeap(element.number("bytesAfter"), m_largestHeap, HeapReading::When::AfterGc);
    }

    JvmReading m_reading;
    JvmRecording m_run;
    std::map<GcId, Cycle> m_cycles;
    /// The cycle that the last element was about, and the last that collected.
    Cycle* m_current = nullptr;
    Cycle* m_lastCollected = nullptr;
    PauseWork m_work;
    std::optional<Time> m_now;
    std::optional<Time> m_lastStop;
    std::optional<Time> m_concurrentSince;
    std::optional<Duration> m_response;
    std::optional<HeapReading::When> m_when;
    /// That of the open `mem-info`.
    std::optional<HeapReading::When> m_spacesWhen;
    LoggedPhases m_phases;
    std::optional<std::int64_t> m_largestHeap;
    Duration m_zoneChange{};
    QString m_cause;
    bool m_isStopped = false;
    bool m_isMarking = false;
    bool m_hasQuanta = false;
    bool m_hasRoom = true;
};

std::span<const VerboseGcReader::Handler> VerboseGcReader::handlers()
{
    using R = VerboseGcReader;
    static constexpr Handler all[]{
        {"mem-info ", &R::readMemory},
        {"mem type=\"tenure\"", &R::readTenure},
        {"exclusive-start ", &R::readStopStart},
        {"exclusive-end ", &R::readStopEnd},
        {"response-info ", &R::readResponse},
        {"gc-start ", &R::readIncrementStart},
        {"gc-op ", &R::readOperation},
        {"gc-end ", &R::readIncrementEnd},
        {"cycle-start ", &R::readCycleStart},
        {"af-start ", &R::readAllocationFailure},
        {"sys-start ", &R::readReason},
        {"percolate-collect ", &R::readReason},
        {"allocation-taxation ", &R::readTaxation},
        {"concurrent-collection-start ", &R::readConcurrentFinish},
        {"concurrent-global-final ", &R::readConcurrentFinish},
        {"trigger-start ", &R::readTrigger},
        {"concurrent-start ", &R::readConcurrentStart},
        {"concurrent-end ", &R::readConcurrentEnd},
        {"trace-info ", &R::readTrace},
        {"heap-fixup ", &R::readFixup},
        {"quanta ", &R::readQuanta},
        {"free-mem ", &R::readFreeMemory},
        {"free-mem-delta ", &R::readFreedMemory},
        {"initialized ", &R::readInitialized},
        {"attribute name=\"gcPolicy\" value=\"-X", &R::readPolicy},
        {"attribute name=\"maxHeapSize\"", &R::readLargestHeap},
        {"vmarg name=\"-Dsun.java.command=", &R::readCommand},
        {"vmarg name=\"-Dsun.java.launcher.pid=", &R::readPid},
    };
    return all;
}

std::vector<std::string_view> verboseGcOpenings()
{
    std::vector<std::string_view> openings;
    std::ranges::transform(VerboseGcReader::handlers(), std::back_inserter(openings),
                           &VerboseGcReader::Handler::opening);
    std::ranges::transform(statisticsElements(), std::back_inserter(openings), &StatisticsElement::opening);
    return openings;
}

/// Those that every collection has and no handler reads. They are a quarter of all.
bool isUnreadAttribute(std::string_view start)
{
    return start == " percent=" || start == " macro-fragmented=" || start == " micro-fragmented=" ||
           start == " idlems=" || start == " threads=" || start == " lastid=" || start == " lastname=" ||
           start == " threadId=" || start == " totalBytesRequested=" || start == " usertimems=" ||
           start == " systemtimems=" || start == " activeThreads=" || start == " candidates=" ||
           start == " bytesdiscarded=";
}

class VerboseGcLog final : public XmlReader {
public:
    void read(std::string_view text, std::int64_t lineNumber) override { m_scanner.read(text, lineNumber); }

    JvmReading finish() override
    {
        m_scanner.flush();
        return m_reader.finish(m_scanner.isInTag());
    }

private:
    void readTag(std::size_t kind, std::span<const XmlAttribute> attributes, std::int64_t lineNumber)
    {
        const std::span<const VerboseGcReader::Handler> handlers = VerboseGcReader::handlers();
        const VerboseGcElement element(attributes);
        if (kind >= handlers.size())
            return m_reader.read(statisticsElements()[kind - handlers.size()], element);
        const bool startsPause = handlers[kind].opening == "exclusive-start ";
        // A pause's length is on its last element. A JVM that was killed in a pause starts again from id 1.
        if (startsPause && m_openPause > 0 && element.number("id") > 2)
            unread.add(m_openPause);
        if (startsPause || handlers[kind].opening == "exclusive-end ")
            m_openPause = startsPause ? lineNumber : 0;
        (m_reader.*handlers[kind].read)(element);
    }

    VerboseGcReader m_reader;
    /// The line on which the open pause began, or zero.
    std::int64_t m_openPause = 0;
    XmlTagScanner m_scanner{verboseGcOpenings(), isUnreadAttribute, std::bind_front(&VerboseGcLog::readTag, this),
                            unread};
};

} // namespace

std::unique_ptr<XmlReader> makeXmlReader()
{
    return std::make_unique<VerboseGcLog>();
}

} // namespace stallview::jvm
