#include "core/jvm/logs/log_regions.h"
#include "core/jvm/logs/readers.h"
#include "core/jvm/logs/unified_line.h"
#include "core/jvm/logs/unified_title.h"
#include "core/model/text.h"
#include "core/model/text_map.h"

namespace stallview {
namespace {

/// Takes the last word off the text.
std::string_view popWord(std::string_view& text)
{
    const std::size_t space = text.rfind(' ');
    const std::string_view word = text.substr(space + 1);
    text = trimmedText(text.substr(0, space == std::string_view::npos ? 0 : space));
    return word;
}

class UnifiedRun {
public:
    explicit UnifiedRun(const LogStamp& first) : m_run(first) {}

    bool continuesWith(const UnifiedLine& line) const
    {
        return m_run.continuesWith(line.stamp) && !(m_hasEvents && !collectorIn(line.message).isEmpty());
    }
    LogRun& logRun() { return m_run; }
    /// A damaged stamp looks like another run, but one of a single line.
    bool isStray() const { return m_lines == 1 && !m_run.recording.startsRun; }
    bool isTimed() const { return m_run.recording.jvm.timeBase != JvmTimeBase::None; }

    /// Whether the line was a whole record of a kind that is read.
    bool read(const UnifiedLine& line)
    {
        m_now = m_run.advanceTo(line.stamp);
        m_tid = line.stamp.tid;
        ++m_lines;
        std::string_view text = line.message;
        if (takeText(text, "GC("))
            return readCollectionLine(text);
        if (takeText(text, "G1HR"))
            return m_regions.read(text, m_now, m_run.recording);
        if (takeText(text, "Safepoint \""))
            return readSafepoint(text);
        if (takeText(text, stoppedTimeLabel))
            return m_run.readStoppedTime(text, std::exchange(m_operation, {}));
        if (takeText(text, "Entering safepoint region: "))
            m_operation = logString(text);
        else if (takeText(text, "Version: "))
            jvm().version = "HotSpot " + logString(text.substr(0, text.find_first_of(" +-")));
        else if (const QString collector = collectorIn(text); !collector.isEmpty()) {
            jvm().collector = collector;
            m_run.recording.startsRun = m_hasEvents = true;
        }
        return false;
    }

    JvmRecording finish(JvmReading& reading)
    {
        chainSafepoints();
        jvm().recorded.pauses = !jvm().pauses.empty() || jvm().collections.empty();
        // Ids are handed out as collections start, but a long one may have its first line here after later ones.
        std::int64_t missing = 0;
        std::sort(m_ids.begin(), m_ids.end());
        for (std::size_t i = m_run.recording.startsRun ? 1 : 3; i < m_ids.size(); ++i)
            missing = saturatedSum(missing, std::max<GcId>(0, m_ids[i] - m_ids[i - 1] - 1));
        jvm().recorded.isIncomplete |= missing > 0;
        if (missing > 0)
            reading.warn(QString("the lines of %1 collections are missing").arg(formatCount(missing)));
        return std::move(m_run.recording);
    }

    static QString collectorIn(std::string_view message)
    {
        static const std::pair<std::string_view, QString> collectors[]{{"G1", "G1"},
                                                                       {"Serial", "Serial"},
                                                                       {"Parallel", "Parallel"},
                                                                       {"Shenandoah", "Shenandoah"},
                                                                       {"The Z Garbage Collector", "ZGC"},
                                                                       {"Concurrent Mark Sweep", "CMS"},
                                                                       {"Epsilon", "Epsilon"}};
        if (takeText(message, "Using ")) {
            for (const auto& entry : collectors) {
                if (message == entry.first)
                    return entry.second;
            }
        }
        return {};
    }

private:
    Jvm& jvm() { return m_run.recording.jvm; }

    void noteVmThread()
    {
        if (m_tid != Tid::Unknown && jvm().threads.empty())
            m_run.recording.threadFor(m_tid, "VM Thread");
    }

    Collection& collection(GcId id, TimeRange range)
    {
        std::vector<Collection>& all = jvm().collections;
        // Nearly every line is about the newest collection, so only those that others overtake need the map.
        if (all.empty() || all.back().gcId != id) {
            if (const auto open = m_openCollections.find(id); open != m_openCollections.end())
                return extended(all[open->second], range);
            all.push_back({.range = range, .gcId = id, .isGlobal = true});
        }
        return extended(all.back(), range);
    }

    static Collection& extended(Collection& collection, TimeRange range)
    {
        collection.range = hullOf(collection.range, range);
        return collection;
    }

    const UnifiedTitle& titleOf(std::string_view text)
    {
        constexpr std::size_t mostTitles = 10'000;
        if (const auto known = m_titles.find(text); known != m_titles.end())
            return known->second;
        if (m_titles.size() >= mostTitles)
            m_titles.clear();
        return m_titles.emplace(text, interpretTitle(logString(text))).first->second;
    }

    bool readCollectionLine(std::string_view text)
    {
        const std::optional<GcId> id = takeInteger(text);
        if (!id || !takeText(text, ") "))
            return false;
        m_hasEvents = true;
        if (m_ids.empty() || m_ids.back() != *id) {
            m_ids.push_back(*id);
            m_run.recording.noteSerial(*id);
        }
        if (takeText(text, "G1HR"))
            return m_regions.read(text, m_now, m_run.recording);
        text = trimmedText(text);
        // Generational ZGC's "Y: ", "y: " and "O: ".
        if (text.size() > 3 && text[1] == ':' && text[2] == ' ')
            text.remove_prefix(3);

        std::string_view title = text;
        std::string_view word = popWord(title);
        const bool isMillis = word.ends_with("ms");
        std::optional<Duration> length = word.ends_with('s') ? takeLength(word, isMillis ? 1ms : 1000ms) : std::nullopt;
        if (length && word == (isMillis ? "ms" : "s")) {
            text = title;
            word = popWord(title);
        } else {
            length.reset();
            title = text;
            word = popWord(title);
            if (!text.starts_with("Pause ") && !holdsText(text.substr(0, 20), " Collection ("))
                return false;
        }
        const std::optional<HeapChange> heap = takeHeapChange(word);
        if (heap)
            text = title;
        if (text.starts_with("Concurrent Mark ("))
            text = text.substr(0, text.find(" ("));
        if (text.ends_with(':'))
            text.remove_suffix(1);
        return readEvent(*id, titleOf(text), length, heap);
    }

    bool readEvent(GcId id, const UnifiedTitle& title, std::optional<Duration> length,
                   const std::optional<HeapChange>& heap)
    {
        using Role = UnifiedTitle::Role;
        if (!length && !(title.role == Role::Cycle && heap)) {
            if (title.role == Role::Cycle)
                keepOpen(collection(id, {m_now, m_now}), id);
            else if (title.role == Role::Pause && !m_openPause)
                m_openPause = {id, jvm().pauses.size()};
            return false;
        }
        if (title.role == Role::Phase) {
            if (title.statistic && length)
                collection(id, {m_now, m_now}).statistics.add(*title.statistic, length->count());
            return true;
        }
        const bool takesTime = isTimed() || title.role == Role::Pause;
        TimeRange range = m_run.endingNow(takesTime ? length.value_or(0ns) : 0ns);
        if (title.role == Role::Pause)
            range = addPause(id, title, range);
        Collection& cycle = collection(id, range);
        if (title.role == Role::ConcurrentPhase)
            addConcurrentPhase(cycle, title, range);
        if (heap)
            m_run.noteHeap(cycle, title.role == Role::Cycle ? cycle.range : range, *heap);
        if (title.kind.isEmpty()) {
            if (cycle.kind.isEmpty())
                cycle.kind = unnamedCycleKind;
            keepOpen(cycle, id);
        } else {
            cycle.kind = title.kind;
            cycle.cause = title.cause;
            cycle.isGlobal = title.isGlobal;
            m_openCollections.erase(id);
        }
        return true;
    }

    void keepOpen(const Collection& cycle, GcId id)
    {
        m_openCollections[id] = static_cast<std::size_t>(&cycle - jvm().collections.data());
    }

    TimeRange addPause(GcId id, const UnifiedTitle& title, TimeRange range)
    {
        std::vector<GcPause>& pauses = jvm().pauses;
        if (m_openPause && m_openPause->first == id) {
            // Serial and CMS may run a full collection inside a young one, whose line then counts both.
            if (m_openPause->second < pauses.size() && pauses[m_openPause->second].range.begin >= range.begin - 2ms) {
                for (std::size_t inner = m_openPause->second; inner < pauses.size(); ++inner)
                    range.end = std::max(range.begin, range.end - pauses[inner].range.length());
            }
        }
        if (m_openPause && (m_openPause->first == id || pauses.size() > m_openPause->second))
            m_openPause.reset();
        pauses.push_back({range, id, title.name});
        m_regions.endPause(range.end, m_run.recording);
        return range;
    }

    void addConcurrentPhase(Collection& cycle, const UnifiedTitle& title, TimeRange range)
    {
        m_marksFromRoots |= title.name == u"Concurrent Mark From Roots";
        // G1's "Concurrent Mark" only wraps phases that have lines of their own.
        if (m_marksFromRoots && title.name == u"Concurrent Mark")
            return;
        if (title.statistic)
            cycle.statistics.add(*title.statistic, range.length().count());
        jvm().concurrentPhases.push_back({range, cycle.gcId, title.name});
    }

    bool readSafepoint(std::string_view text)
    {
        const std::string_view operation = text.substr(0, text.find('"'));
        const auto field = [&](std::string_view label) {
            return takeThrough(text, label) ? takeLength(text, 1ns) : std::nullopt;
        };
        const std::optional<Duration> sinceLast = field("Time since last: ");
        const std::optional<Duration> reaching = field("Reaching safepoint: ");
        const std::optional<Duration> total = field("Total: ");
        if (!sinceLast || !reaching || !total || !text.starts_with(" ns"))
            return false;
        m_hasEvents = true;
        noteVmThread();
        if (isTimed()) {
            jvm().stops.push_back({m_run.endingNow(*total), std::min(*reaching, *total), titleOf(operation).name});
            m_sinceLast.push_back(*sinceLast);
        }
        return true;
    }

    /// Each safepoint line gives the nanoseconds since the one before, which spaces the stops far more finely than
    /// the timestamps do. A line is stamped late, never early, so the earliest stamp anchors the chain.
    void chainSafepoints()
    {
        std::vector<JvmStop>& stops = jvm().stops;
        if (stops.empty() || stops.size() != m_sinceLast.size())
            return;
        std::vector<Duration> chainEnds(stops.size());
        Duration elapsed{};
        for (std::size_t i = 0; i < stops.size(); ++i)
            chainEnds[i] = elapsed =
                std::min(elapsed + m_sinceLast[i] + stops[i].range.length(), jvm_limits::latestTime);
        // Missing lines only ever make the later anchors later.
        std::vector<Time> anchors(stops.size());
        Time earliest = Time::max();
        for (std::size_t i = stops.size(); i-- > 0;)
            anchors[i] = earliest = std::min(earliest, stops[i].range.end - chainEnds[i]);

        const Duration resolution = m_run.recording.resolution;
        Time anchor = anchors.front();
        for (std::size_t i = 0; i < stops.size(); ++i) {
            const bool mayJustBeLate = i + 3 >= stops.size();
            if (anchors[i] - anchor > (mayJustBeLate ? 100ms : 2ms))
                anchor = anchors[i];
            const Duration shift = anchor + resolution / 2 + chainEnds[i] - stops[i].range.end;
            // The time of day was set in between.
            if (shift < -10s)
                return;
            stops[i].range = shifted(stops[i].range, shift);
        }
        m_run.recording.stopsAreExact = anchor == anchors.front();
    }

    LogRun m_run;
    LogRegions m_regions;
    Time m_now;
    Tid m_tid = Tid::Unknown;
    std::size_t m_lines = 0;
    bool m_hasEvents = false;
    bool m_marksFromRoots = false;
    QString m_operation;
    std::vector<GcId> m_ids;
    std::vector<Duration> m_sinceLast;
    /// The outermost pause that has started, and how many had ended by then.
    std::optional<std::pair<GcId, std::size_t>> m_openPause;
    std::unordered_map<GcId, std::size_t> m_openCollections;
    TextMap<UnifiedTitle> m_titles;
};

bool isUnifiedRecord(const UnifiedLine& line)
{
    static constexpr std::string_view openings[]{"GC(", "Safepoint \"", "G1HR", stoppedTimeLabel,
                                                 "Entering safepoint region: "};
    // Without decorators, JDK 8 writes the same.
    if (line.message.starts_with(stoppedTimeLabel) && !line.hasOurTag && !line.stamp.isTimed())
        return false;
    return line.hasOurTag || !UnifiedRun::collectorIn(line.message).isEmpty() ||
           std::any_of(std::begin(openings), std::end(openings),
                       [&](std::string_view opening) { return line.message.starts_with(opening); });
}

class UnifiedLogReader final : public UnifiedReader {
public:
    LineUse read(const UnifiedLine& line, std::int64_t lineNumber) override
    {
        if (!isUnifiedRecord(line))
            return LineUse::Foreign;
        if (!m_hasRoom || (!line.stamp.isTimed() && m_run && m_run->isTimed()))
            return LineUse::Noted;
        if (m_run && !m_run->continuesWith(line)) {
            if (m_run->isStray() && !m_reading.recordings.empty())
                unread.add(m_firstLine);
            else
                m_hasRoom = addLogRecording(m_reading, m_run->finish(m_reading));
            m_run.reset();
        }
        if (!m_run) {
            m_run = std::make_unique<UnifiedRun>(line.stamp);
            m_firstLine = lineNumber;
        }
        return m_run->read(line) ? LineUse::Whole : LineUse::Noted;
    }

    LogRun* currentRun() override { return m_run ? &m_run->logRun() : nullptr; }

    JvmReading finish() override
    {
        if (m_run && m_hasRoom)
            addLogRecording(m_reading, m_run->finish(m_reading));
        return std::move(m_reading);
    }

private:
    JvmReading m_reading;
    std::unique_ptr<UnifiedRun> m_run;
    std::int64_t m_firstLine = 0;
    bool m_hasRoom = true;
};

} // namespace

std::unique_ptr<UnifiedReader> makeUnifiedReader()
{
    return std::make_unique<UnifiedLogReader>();
}

} // namespace stallview
