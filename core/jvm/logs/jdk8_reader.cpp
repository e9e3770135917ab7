#include "core/jvm/logs/jdk8_runs.h"
#include "core/jvm/logs/logged_settings.h"
#include "core/jvm/logs/readers.h"
#include "core/model/text_map.h"

#include <algorithm>
#include <utility>

namespace stallview::jvm {
namespace {

/// Finds the records in the text. A pause is one bracket, written piece by piece while it lasts. So it may span lines,
/// and hold its phases' brackets, tables, other threads' records and the application's output, whose brackets need not
/// balance. Only a bracket that is known to end with a length is kept open, and only a length closes one.
class Jdk8LogReader final : public Jdk8Reader {
public:
    LogRun* currentRun() override { return m_runs.current(); }

    void read(std::string_view line, std::int64_t lineNumber) override
    {
        m_lineNumber = lineNumber;
        // The label's first words, so that a line that is cut within it is noticed.
        if (const std::size_t label = line.find(stoppedTimeLabel.substr(0, 32)); label != std::string_view::npos) {
            readBrackets(line.substr(0, label));
            const LogStamp stamp = stampBefore(line.substr(0, label));
            line.remove_prefix(label);
            takeStop(line, stamp);
        } else if (!line.ends_with(']') && (m_runs.readPacing(line) || readPlainLine(line))) {
            return;
        }
        readBrackets(line);
    }

    JvmReading finish() override
    {
        abandonRecord();
        noteAnnouncedPause(std::nullopt);
        return m_runs.finish();
    }

private:
    struct OpenRecord : Jdk8Record {
        std::int64_t lineNumber = 0;
        /// How many of its phases' brackets are open.
        int openPhases = 0;
        /// The name of the outermost of those.
        std::string phase;
        /// Whether it has told of a change in size, and so is not one of CMS's own pauses without details.
        bool showsCollecting = false;
    };

    /// Threads write stamps piece by piece. Where two are mixed, any whole piece is of the same moment.
    LogStamp stampBefore(std::string_view text)
    {
        LogStamp stamp = jdk8StampBefore(text);
        const LogRun* run = m_runs.current();
        if (!run || run->recording.jvm.timeBase == JvmTimeBase::None)
            return stamp;
        for (std::size_t colon = text.size(); !stamp.isTimed() && colon > 0;) {
            colon = text.rfind(": ", colon - 1);
            if (colon == std::string_view::npos)
                break;
            stamp = jdk8StampBefore(text.substr(0, colon + 2));
        }
        return stamp;
    }

    void takeStop(std::string_view& text, const LogStamp& stamp)
    {
        // The thread that writes this has finished writing of its pause.
        if (!m_open.empty() && m_open.front().role != Jdk8Role::Concurrent)
            abandonRecord();
        m_followsPause = false;
        const std::optional<StoppedTime> stop = takeText(text, stoppedTimeLabel) ? takeStoppedTime(text) : std::nullopt;
        if (stop)
            m_runs.addStop(stamp, *stop);
        else
            unread.add(m_lineNumber);
    }

    /// Whether the line was one of the head of a file.
    bool readPlainLine(std::string_view line)
    {
        if (takeThrough(line, "Application time: ")) {
            m_runs.noteRunningTime(takeLength(line, 1s).value_or(0ns));
            return false;
        }
        if (holdsText(line, "GC log file created ")) {
            m_continuesFile = true;
        } else if (holdsText(line, "VM (") && holdsText(line, ", built on ")) {
            const bool startsRun = !std::exchange(m_continuesFile, false);
            if (startsRun)
                abandonRecord();
            m_runs.noteHeader(startsRun);
        } else if (holdsText(line, "CommandLine flags: ")) {
            readFlags(line);
            m_runs.noteSettings(settingsOfFlagLine(line));
        } else {
            return false;
        }
        return true;
    }

    void readFlags(std::string_view line)
    {
        static const std::pair<std::string_view, Collector> collectors[]{{"+UseG1GC", Collector::G1},
                                                                         {"+UseParallel", Collector::Parallel},
                                                                         {"+UseConcMarkSweepGC", Collector::Cms},
                                                                         {"+UseSerialGC", Collector::Serial},
                                                                         {"+UseShenandoahGC", Collector::Shenandoah}};
        for (const auto& entry : collectors) {
            if (holdsText(line, entry.first))
                m_runs.noteCollector(entry.second);
        }
    }

    void readBrackets(std::string_view line)
    {
        // `text` is what lies before the bracket at `at`, back to the bracket before or to the end of its title.
        std::size_t at = nextBracket(line, 0);
        std::string_view text = line.substr(0, at);
        for (readText(text); at < line.size(); readText(text)) {
            const std::size_t next = nextBracket(line, at + 1);
            std::string_view following = line.substr(at + 1, next - at - 1);
            const bool isWhole = next < line.size() && line[next] == ']';
            if (line[at] == ']') {
                close(text);
            } else if (!openRecord(text, following, isWhole)) {
                readDetail(text, following, isWhole);
                if (isWhole) {
                    at = nextBracket(line, next + 1);
                    text = line.substr(next + 1, at - next - 1);
                    continue;
                }
            }
            at = next;
            text = following;
        }
    }

    /// Takes the title off `text` if the bracket is a record. A whole one closes before any other opens.
    bool openRecord(std::string_view before, std::string_view& text, bool isWhole)
    {
        std::string_view rest = text;
        const std::optional<Duration> nativeStamp = takeNativeImageStamp(rest);
        const bool isLikeRecord = isWhole ? text.ends_with(" secs") : before.ends_with(": ");
        const std::optional<Jdk8Title> title = takeJdk8Title(rest, isLikeRecord);
        if (!title || (title->dialect == Jdk8Dialect::Generation && !m_open.empty()))
            return false;
        const bool isPause = title->role != Jdk8Role::Concurrent;
        if (isWhole && rest.ends_with(", start")) {
            m_announcesPhases = true;
            if (isPause)
                noteAnnouncedPause(m_lineNumber);
            return false;
        }
        // Such as "[CMS-concurrent-mark-start]", or an application's "[GC]".
        if (isWhole && !isLikeRecord && !jdk8LengthAtEnd(rest) && !(isPause && holdsText(rest, "->")))
            return false;

        OpenRecord record{{title->role, title->dialect, &interned(title->label), stampBefore(before)}, m_lineNumber};
        record.isStampedAtEnd = title->dialect == Jdk8Dialect::Shenandoah ? m_announcesPhases : !isPause;
        if (nativeStamp) {
            record.stamp = {.steady = nativeStamp};
            record.isStampedAtEnd = true;
        }
        if (isPause && isScavengeOfRemark(record)) {
            m_open.back().role = Jdk8Role::Remark;
            record.role = Jdk8Role::Young;
        } else if (isPause || !isWhole) {
            abandonRecord();
        }
        m_followsPause &= !isPause;
        if (isPause && m_open.empty())
            m_runs.dropPhases();
        m_open.push_back(record);
        text = rest;
        return true;
    }

    /// With CMSScavengeBeforeRemark, a young collection has a record of its own inside the remark's.
    bool isScavengeOfRemark(const OpenRecord& inner) const
    {
        const auto mayBeCms = [](const OpenRecord& record) {
            return record.dialect != Jdk8Dialect::G1 &&
                   (record.role == Jdk8Role::Remark || (record.role == Jdk8Role::Young && !record.showsCollecting));
        };
        // Without details and causes, nothing but this nesting tells of the remark.
        return m_open.size() == 1 && m_open[0].openPhases == 0 && mayBeCms(m_open[0]) && mayBeCms(inner) &&
               std::none_of(m_inner.begin(), m_inner.end(), isPauseRecord);
    }

    static bool isPauseRecord(const Jdk8Record& record) { return record.role != Jdk8Role::Concurrent; }

    /// Takes a bracket that is no record.
    void readDetail(std::string_view before, std::string_view text, bool isWhole)
    {
        if (m_open.empty()) {
            if (isWhole)
                readDetailAfterPause(text);
            else if (isJdk8Phase(text))
                ++m_phasesOutside;
            return;
        }
        OpenRecord& record = m_open.back();
        record.showsCollecting = record.showsCollecting || holdsText(text, "->");
        if (isWhole && record.openPhases == 0)
            readPart(record, jdk8BracketName(text), text);
        if (!isWhole && (isJdk8Phase(text) || jdk8StampBefore(before).isTimed()) && record.openPhases++ == 0)
            record.phase = jdk8BracketName(text);
        if (record.role != Jdk8Role::Young || record.dialect != Jdk8Dialect::Plain || text.starts_with("PS"))
            return;
        if (text.starts_with("1 ") && holdsText(text, "CMS-"))
            record.role = holdsText(text, "-initial-mark") ? Jdk8Role::InitialMark : Jdk8Role::Remark;
        else if (text.starts_with("YG occupancy") || text.starts_with("Rescan"))
            record.role = Jdk8Role::Remark;
        else if (isOldGeneration(text))
            record.role = Jdk8Role::Full;
        else
            notePromotionFailure(record, text);
    }

    /// Takes the name and the last text of a bracket directly inside a record: a generation or a phase.
    void readPart(OpenRecord& record, std::string_view name, std::string_view text)
    {
        if (const LoggedSpace space = spaceNamed(name); space != LoggedSpace::Other) {
            // Serial and CMS give the young generation as it was before they went on to collect the whole heap.
            if (space == LoggedSpace::Old && name != "ParOldGen" && name != "PSOldGen")
                record.spaces.young.after = std::nullopt;
            // By then the young collection may have promoted, too.
            const bool followsYoung = record.spaces.young.before && !record.spaces.young.after;
            readJdk8Space(name, text, record.spaces);
            if (space == LoggedSpace::Old && followsYoung)
                record.spaces.old.before = std::nullopt;
        } else if (const std::optional<Duration> length = jdk8LengthAtEnd(text);
                   length && isPauseRecord(record) && !name.empty() && !name.starts_with("Times") &&
                   !name.starts_with("CMS-") && !name.starts_with("ASCMS-")) {
            m_runs.notePhase({name, {.length = *length}});
        }
    }

    /// G1 writes its phases, generations and metaspace after the pause.
    void readG1Detail(std::string_view text)
    {
        CollectionSpaces* spaces = m_runs.spacesOfLastCollection();
        if (takeText(text, "Eden: ")) {
            m_runs.noteCollector(Collector::G1);
            m_runs.givePhasesToLastPause();
            if (spaces)
                readJdk8YoungRegions(text, *spaces);
        } else if (const std::optional<Jdk8Phase> phase = jdk8TablePhaseIn(text)) {
            m_runs.notePhase(*phase);
        } else if (spaces) {
            readJdk8Space(jdk8BracketName(text), text, *spaces);
        }
    }

    void readDetailAfterPause(std::string_view text)
    {
        if (m_followsPause && !text.starts_with("Times: "))
            readG1Detail(text);
        if (text.starts_with("Times: ")) {
            if (const auto times = std::exchange(m_followsPause, false) ? jdk8CpuTimesIn(text) : std::nullopt)
                m_runs.noteCpuTimesOfLastPause(*times);
        } else if (m_followsPause &&
                   (text.starts_with("Eden: ") ? takeThrough(text, " Heap: ") : takeText(text, " "))) {
            // G1's sizes. JDK 6 has them alone: "[ 64M->12M(256M)]".
            if (const std::optional<HeapChange> heap = takeHeapChange(text))
                m_runs.noteHeapOfLastCollection(*heap);
        }
    }

    static void notePromotionFailure(Jdk8Record& record, std::string_view text)
    {
        record.evacuationFailed |= holdsText(text, "promotion failed");
    }

    /// Takes text between brackets.
    void readText(std::string_view text)
    {
        if (m_open.empty() || text.size() < 2)
            return;
        OpenRecord& record = m_open.back();
        if (record.openPhases > 0)
            return notePromotionFailure(record, text);
        if (const std::optional<HeapChange> heap = jdk8HeapIn(text))
            record.heap = heap;
        record.showsCollecting = record.showsCollecting || holdsText(text, "->");
        // Parallel's and G1's short sign of the same. Longer runs of dashes are the rules of tables.
        const std::string_view words = trimmedText(text);
        record.evacuationFailed |= words.starts_with("--") && !words.starts_with("---");
        if (record.dialect == Jdk8Dialect::G1 && record.role <= Jdk8Role::Mixed) {
            record.evacuationFailed |=
                holdsText(text, "(to-space ") || holdsText(text, ")--") || holdsText(text, ") --");
            record.precedesCycle |= holdsText(text, "(initial-mark)");
            if (holdsText(text, "(mixed)") || holdsText(text, "(partial)"))
                record.role = Jdk8Role::Mixed;
        }
    }

    /// Takes a closing bracket, with the text before it.
    void close(std::string_view text)
    {
        const std::optional<Duration> length = jdk8LengthAtEnd(text);
        if (!length && !text.ends_with("secs"))
            return;
        if (m_open.empty())
            return closeOutside(text);
        OpenRecord& record = m_open.back();
        if (record.openPhases > 0) {
            if (--record.openPhases == 0)
                readPart(record, record.phase, text);
            return;
        }
        if (!length)
            return abandonRecord();
        if (!record.heap && record.role <= Jdk8Role::Full) {
            if (record.dialect == Jdk8Dialect::Generation)
                return m_open.pop_back();
            if (record.dialect == Jdk8Dialect::Plain) {
                // CMS's own pauses give the heap's size without a change. Any other length here is some phase's.
                text = trimmedText(text);
                if (record.showsCollecting || !takeSize(text) || !text.starts_with('('))
                    return;
                record.role = Jdk8Role::InitialMarkOrRemark;
            }
        }
        record.length = *length;
        closeRecord();
    }

    void closeOutside(std::string_view text)
    {
        if (m_phasesOutside > 0 && !jdk8HeapIn(text)) {
            --m_phasesOutside;
        } else if (text.ends_with(" secs") && holdsText(text, ", ") && !holdsText(text, "real=") &&
                   std::exchange(m_lastCutLine, m_lineNumber) != m_lineNumber) {
            // The end of a record whose beginning is missing.
            unread.add(m_lineNumber);
        }
    }

    void closeRecord()
    {
        Jdk8Record record = m_open.back();
        m_open.pop_back();
        if (!m_open.empty())
            return m_inner.push_back(record);
        if (const auto scavenge = std::find_if(m_inner.begin(), m_inner.end(), isPauseRecord);
            scavenge != m_inner.end()) {
            // Its time is a part of the remark's.
            record.heap = scavenge->heap;
            record.evacuationFailed = scavenge->evacuationFailed;
            m_inner.erase(scavenge);
        }
        m_runs.add(record);
        addInnerRecords();
        if (isPauseRecord(record) && record.dialect == Jdk8Dialect::Shenandoah)
            m_announcedPause.reset();
        // G1's concurrent phases have no times of their own, and may come between a pause and its times.
        if (isPauseRecord(record) || record.dialect == Jdk8Dialect::Cms)
            m_followsPause = isPauseRecord(record);
    }

    void addInnerRecords()
    {
        for (const Jdk8Record& record : m_inner)
            m_runs.add(record);
        m_inner.clear();
    }

    void abandonRecord()
    {
        if (m_open.empty())
            return;
        unread.add(m_open.front().lineNumber);
        m_open.clear();
        addInnerRecords();
    }

    void noteAnnouncedPause(std::optional<std::int64_t> lineNumber)
    {
        if (const std::optional<std::int64_t> unfinished = std::exchange(m_announcedPause, lineNumber))
            unread.add(*unfinished);
    }

    /// One string for all uses of a text.
    const QString& interned(std::string_view text)
    {
        const auto known = m_texts.find(text);
        return (known != m_texts.end() ? known : m_texts.emplace(text, logString(text)).first)->second;
    }

    Jdk8Runs m_runs;
    /// Outermost first.
    std::vector<OpenRecord> m_open;
    /// Those that began and ended inside the outermost. They wait for it, so that time never seems to go back.
    std::vector<Jdk8Record> m_inner;
    /// Open brackets that are in no record, such as a class histogram's.
    std::int64_t m_phasesOutside = 0;
    TextMap<QString> m_texts;
    std::int64_t m_lineNumber = 0;
    std::int64_t m_lastCutLine = 0;
    bool m_continuesFile = false;
    /// Whether the details that come next are of the last pause.
    bool m_followsPause = false;
    /// Shenandoah with details writes a line at each end of a phase, and else one that is stamped at its begin.
    bool m_announcesPhases = false;
    /// The line of a pause that Shenandoah has begun and not ended.
    std::optional<std::int64_t> m_announcedPause;
};

} // namespace

std::unique_ptr<Jdk8Reader> makeJdk8Reader()
{
    return std::make_unique<Jdk8LogReader>();
}

} // namespace stallview::jvm
