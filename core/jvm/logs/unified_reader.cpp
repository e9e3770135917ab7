#include "core/jvm/logs/log_regions.h"
#include "core/jvm/logs/logged_phases.h"
#include "core/jvm/logs/logged_settings.h"
#include "core/jvm/logs/readers.h"
#include "core/jvm/logs/unified_line.h"
#include "core/jvm/logs/unified_safepoints.h"
#include "core/jvm/logs/unified_spaces.h"
#include "core/jvm/logs/unified_stalls.h"
#include "core/jvm/logs/unified_title.h"
#include "core/model/text.h"
#include "core/model/text_map.h"

namespace stallview::jvm {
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
        return m_run.continuesWith(line.stamp) && !(m_hasEvents && collectorIn(line.message) != Collector::Unknown);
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
            return readCollectionLine(text, line.isDetail);
        if (takeText(text, "G1HR"))
            return m_regions.read(text, m_now, m_run.recording);
        if (takeText(text, safepointOpening)) {
            const bool isWhole = m_safepoints.readSafepoint(text, m_tid);
            m_hasEvents |= isWhole;
            return isWhole;
        }
        if (takeText(text, stoppedTimeLabel))
            return m_safepoints.readStoppedTime(text);
        if (const std::optional<StallLine> stall = parseStallLine(text)) {
            m_hasEvents = true;
            addStall(m_run.recording, *stall, m_now, m_tid);
            return true;
        }
        if (jvm().collections.empty())
            readLoggedSetting(text, jvm().settings);
        if (text.starts_with(pacingHeading))
            jvm().recorded.allocationStalls = true;
        else if (takeText(text, safepointRegionOpening))
            m_safepoints.readOperation(text);
        else if (takeText(text, "Version: "))
            jvm().version = "HotSpot " + logString(text.substr(0, text.find_first_of(" +-")));
        else if (text.starts_with("Heap ") && !line.isDetail)
            m_spaces.readHeader(text);
        // Shenandoah writes this after a cycle, without its id.
        else if (text.starts_with("Metaspace: ") && !jvm().collections.empty())
            m_spaces.read(text, jvm().collections.back().spaces);
        else if (const Collector collector = collectorIn(text); collector != Collector::Unknown) {
            jvm().collector = collector;
            m_run.recording.startsRun = m_hasEvents = true;
        }
        return false;
    }

    JvmRecording finish(JvmReading& reading)
    {
        m_safepoints.chain();
        noteWhatIsRecorded();
        jvm().endsInPause = m_openPause.has_value();
        // Ids are handed out as collections start, but a long one may have its first line here after later ones.
        std::int64_t missing = 0;
        if (!std::ranges::is_sorted(m_ids))
            std::sort(m_ids.begin(), m_ids.end());
        for (std::size_t i = m_run.recording.startsRun ? 1 : 3; i < m_ids.size(); ++i)
            missing = saturatedSum(missing, std::max<GcId>(0, m_ids[i] - m_ids[i - 1] - 1));
        jvm().recorded.isIncomplete |= missing > 0;
        if (missing > 0)
            reading.warn(QString("the lines of %1 collections are missing").arg(formatCount(missing)));
        return std::move(m_run.recording);
    }

    static Collector collectorIn(std::string_view message)
    {
        if (takeText(message, "Using ")) {
            for (const auto& entry : unifiedCollectorNames) {
                if (message == entry.first)
                    return entry.second;
            }
        }
        return Collector::Unknown;
    }

private:
    Jvm& jvm() { return m_run.recording.jvm; }

    /// For a log that lacks its first lines. Only these three leave a sure sign.
    Collector evidentCollector()
    {
        for (const Collection& collection : jvm().collections) {
            if (collection.kind.startsWith(u"ZGC"))
                return Collector::Zgc;
            if (collection.cause.startsWith(u"G1 "))
                return Collector::G1;
        }
        const auto isShenandoahs = [](const GcPause& pause) { return pause.name.startsWith(u"Pause Init Mark"); };
        return std::ranges::any_of(jvm().pauses, isShenandoahs) ? Collector::Shenandoah : Collector::Unknown;
    }

    /// A log does not say which tags it was asked for, but the lines of one tag vouch for each other.
    void noteWhatIsRecorded()
    {
        if (jvm().collector == Collector::Unknown)
            jvm().collector = evidentCollector();
        const bool isZgc = jvm().collector == Collector::Zgc;
        Jvm::Recorded& recorded = jvm().recorded;
        // The line that names the collector has the tag "gc", as have all collections, and all pauses but ZGC's.
        recorded.collections = m_run.recording.startsRun;
        recorded.pauses = !jvm().pauses.empty() || (recorded.collections && !isZgc && jvm().collections.empty());
        recorded.allocationStalls |= isZgc;
        // A failed promotion has a tag of its own, which "gc*" brings along with the CPU times.
        recorded.evacuationFailures = jvm().collector == Collector::G1 || m_hasCpuTimes;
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

    UnifiedTitle& titleOf(std::string_view text)
    {
        constexpr std::size_t mostTitles = 10'000;
        if (const auto known = m_titles.find(text); known != m_titles.end())
            return known->second;
        if (m_titles.size() >= mostTitles)
            m_titles.clear();
        return m_titles.emplace(text, interpretTitle(logString(text))).first->second;
    }

    bool readCollectionLine(std::string_view text, bool isDetail)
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
        const std::size_t indentation = text.find_first_not_of(' ');
        text = trimmedText(text);
        // Generational ZGC's "Y: ", "y: " and "O: ".
        if (text.size() > 3 && text[1] == ':' && text[2] == ' ')
            text = trimmedText(text.substr(3));
        if (readRemark(*id, text))
            return true;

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
        const bool isTableRow = text.ends_with(':');
        UnifiedTitle& meaning = titleOf(text.substr(0, text.size() - (isTableRow ? 1 : 0)));
        // G1 lists a young pause's phases in a table at its end. The others' lines come as each ends.
        if (meaning.role == UnifiedTitle::Role::Phase && length && !isDetail &&
            (isTableRow ? indentation == 2 : m_openPause.has_value()))
            addPhase(*id, meaning, *length, isTimed() && !isTableRow ? std::optional(m_now) : std::nullopt);
        return readEvent(*id, meaning, length, heap);
    }

    void addPhase(GcId id, UnifiedTitle& title, Duration length, std::optional<Time> end)
    {
        if (std::exchange(m_phasesOf, id) != id)
            m_phases.clear();
        if (title.phaseName == JvmTextId::None)
            title.phaseName = m_run.recording.intern(title.name);
        m_phases.add({.length = length, .name = title.phaseName}, end);
    }

    /// The last column of a row of ZGC's table, which is the end of the cycle: "53M (42%)".
    static std::optional<std::int64_t> lastSizeInRow(std::string_view text)
    {
        text = trimmedText(text.substr(0, text.rfind('(')));
        std::string_view last = popWord(text);
        return takeSize(last);
    }

    /// A pause's sizes come before the line that makes its collection, and wait for that.
    CollectionSpaces& spacesOf(GcId id)
    {
        std::vector<Collection>& all = jvm().collections;
        if (!all.empty() && all.back().gcId == id)
            return all.back().spaces;
        if (const auto open = m_openCollections.find(id); open != m_openCollections.end())
            return all[open->second].spaces;
        if (std::exchange(m_waitingSpacesOf, id) != id)
            m_waitingSpaces = {};
        return m_waitingSpaces;
    }

    /// A line that adds to what is known of a collection, and is no event itself.
    bool readRemark(GcId id, std::string_view text)
    {
        if (takeText(text, "User="))
            return readCpuTimes(id, text);
        if (takeText(text, "Reclaimed: ")) {
            collection(id, {m_now, m_now}).statistics.add(GcStatistic::BytesReclaimed, lastSizeInRow(text));
        } else if (takeText(text, "Promoted: ")) {
            if (const std::optional<std::int64_t> bytes = lastSizeInRow(text)) {
                PackedBytes& promoted = spacesOf(id).promoted;
                promoted = saturatedSum(promoted.value_or(0), *bytes);
            }
        } else if (UnifiedSpaces::mayRead(text)) {
            m_spaces.read(text, spacesOf(id));
        } else if (text.starts_with("To-space exhausted") || text.starts_with("Promotion failed")) {
            Collection& failed = collection(id, {m_now, m_now});
            failed.evacuationFailed = true;
            // A full collection may come before its own last line.
            keepOpen(failed, id);
        } else if (text.starts_with("Degenerated GC upgrading to Full GC")) {
            m_upgradedToFull = id;
        } else {
            return false;
        }
        return true;
    }

    bool readCpuTimes(GcId id, std::string_view text)
    {
        const std::optional<Duration> user = takeLength(text, 1s);
        const std::optional<Duration> system = takeText(text, "s Sys=") ? takeLength(text, 1s) : std::nullopt;
        const std::optional<Duration> real = takeText(text, "s Real=") ? takeLength(text, 1s) : std::nullopt;
        if (!user || !system || !real || !text.starts_with('s'))
            return false;
        m_hasCpuTimes = true;
        std::vector<GcPause>& pauses = jvm().pauses;
        if (!pauses.empty() && pauses.back().gcId == id) {
            // The times of a pause that holds others go to the one that took longest.
            const std::span<GcPause> nested = std::span(pauses).last(m_innerPauses + 1);
            std::ranges::max_element(nested, {}, [](const GcPause& pause) { return pause.range.length(); })->cpuTimes =
                GcCpuTimes{*user, *system, *real};
        }
        return true;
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
        const TimeRange range = title.role == Role::Pause ? addPause(id, title, length.value_or(0ns))
                                                          : m_run.endingNow(isTimed() ? length.value_or(0ns) : 0ns);
        Collection& cycle = collection(id, range);
        if (m_waitingSpacesOf == id)
            cycle.spaces.fillFrom(m_waitingSpaces);
        // The sizes around a pause that holds another are those of both.
        if (title.role == Role::Pause && m_innerPauses > 0)
            cycle.spaces = {};
        if (title.role == Role::ConcurrentPhase)
            addConcurrentPhase(cycle, title, range);
        if (heap)
            m_run.noteHeap(cycle, title.role == Role::Cycle ? cycle.range : range, *heap);
        nameCollection(cycle, id, title);
        return true;
    }

    void nameCollection(Collection& cycle, GcId id, const UnifiedTitle& title)
    {
        if (title.kind.isEmpty()) {
            if (!title.generationKind.isEmpty() && cycle.type != GcType::OldCycle) {
                cycle.type = title.type;
                cycle.kind = title.generationKind;
                cycle.isGlobal = title.isGlobal;
            } else if (cycle.kind.isEmpty()) {
                cycle.kind = unnamedCycleKind;
                cycle.type = GcType::Unnamed;
            }
            return keepOpen(cycle, id);
        }
        const bool becameFull = m_upgradedToFull == id;
        cycle.kind = becameFull ? "Full" : title.kind;
        cycle.type = becameFull ? GcType::Full : title.type;
        cycle.cause = title.cause;
        cycle.isGlobal = title.isGlobal || becameFull;
        cycle.evacuationFailed |= title.evacuationFailed;
        m_openCollections.erase(id);
    }

    void keepOpen(const Collection& cycle, GcId id)
    {
        m_openCollections[id] = static_cast<std::size_t>(&cycle - jvm().collections.data());
    }

    /// Serial and CMS may run a collection inside another's pause, whose line comes later and counts both.
    std::size_t countInnerPauses(GcId id, const UnifiedTitle& title, Duration length)
    {
        const std::vector<GcPause>& pauses = jvm().pauses;
        const auto beginsInside = [&](const GcPause& pause) {
            return !isTimed() || pause.range.begin >= m_now - length - 2ms;
        };
        if (m_openPause && m_openPause->first == id) {
            const std::size_t first = m_openPause->second;
            return first < pauses.size() && beginsInside(pauses[first]) ? pauses.size() - first : 0;
        }
        // Without lines for the starts: ids are handed out as collections start, so the inner one's is higher.
        if (pauses.empty() || pauses.back().gcId <= id || pauses.back().range.length() > length)
            return 0;
        const GcPause& last = pauses.back();
        const bool overlaps = isTimed() && beginsInside(last) && last.range.end > m_now - length + 2ms;
        return overlaps || (title.type == GcType::Young && last.type == GcType::Full) ? 1 : 0;
    }

    TimeRange addPause(GcId id, const UnifiedTitle& title, Duration length)
    {
        std::vector<GcPause>& pauses = jvm().pauses;
        m_innerPauses = countInnerPauses(id, title, length);
        Duration own = length;
        for (const GcPause& inner : std::span(pauses).last(m_innerPauses))
            own = std::max(0ns, own - inner.range.length());
        const TimeRange range = isTimed() ? TimeRange{m_now - length, m_now - length + own} : m_run.endingNow(own);
        if (m_openPause && (m_openPause->first == id || pauses.size() > m_openPause->second))
            m_openPause.reset();
        pauses.push_back({range, id, title.name, std::nullopt, title.type});
        if (m_phasesOf == id)
            m_phases.giveToLastPause(jvm());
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
        jvm().concurrentPhases.push_back({range, cycle.gcId.get(), title.name});
    }

    LogRun m_run;
    UnifiedSafepoints m_safepoints{m_run};
    LogRegions m_regions;
    UnifiedSpaces m_spaces;
    LoggedPhases m_phases;
    GcId m_phasesOf = 0;
    CollectionSpaces m_waitingSpaces;
    std::optional<GcId> m_waitingSpacesOf;
    Time m_now;
    Tid m_tid = Tid::Unknown;
    std::size_t m_lines = 0;
    bool m_hasEvents = false;
    bool m_hasCpuTimes = false;
    bool m_marksFromRoots = false;
    /// How many pauses ran inside the last one.
    std::size_t m_innerPauses = 0;
    std::optional<GcId> m_upgradedToFull;
    std::vector<GcId> m_ids;
    /// The outermost pause that has started, and how many had ended by then.
    std::optional<std::pair<GcId, std::size_t>> m_openPause;
    std::unordered_map<GcId, std::size_t> m_openCollections;
    TextMap<UnifiedTitle> m_titles;
};

bool isUnifiedRecord(const UnifiedLine& line)
{
    if (line.hasOurTag)
        return true;
    static constexpr std::string_view openings[]{
        "GC(", safepointOpening, "G1HR", stoppedTimeLabel, safepointRegionOpening, pacingHeading};
    // Without decorators, JDK 8 writes the same.
    const std::optional<StallLine> stall = parseStallLine(line.message);
    if (!line.stamp.isTimed() &&
        (line.message.starts_with(stoppedTimeLabel) || line.message.starts_with(pacingHeading) ||
         (stall && stall->kind == AllocationStall::Kind::Pacing)))
        return false;
    return stall || UnifiedRun::collectorIn(line.message) != Collector::Unknown ||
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

} // namespace stallview::jvm
