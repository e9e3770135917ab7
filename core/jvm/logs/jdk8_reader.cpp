#include "core/jvm/gc_phases.h"
#include "core/jvm/logs/log_run.h"
#include "core/jvm/logs/readers.h"
#include "core/model/text_map.h"

namespace stallview {
namespace {

/// Reads "2016-04-14T22:37:25.036+0200: 436.981: #12: ", or any part of it, from the end of the text.
LogStamp jdk8StampBefore(std::string_view text)
{
    LogStamp stamp;
    for (int part = 0; part < 3 && text.ends_with(": ") && !stamp.wall; ++part) {
        constexpr std::size_t dateLength = 28;
        text.remove_suffix(2);
        std::string_view date = text.substr(text.size() - std::min(text.size(), dateLength));
        stamp.wall = takeDateTime(date);
        const auto isNumeric = [](char character) {
            return isAsciiDigit(character) || character == '.' || character == ',';
        };
        const auto begin =
            static_cast<std::size_t>(text.rend() - std::find_if_not(text.rbegin(), text.rend(), isNumeric));
        std::string_view number = text.substr(begin);
        text = text.substr(0, begin);
        if (text.ends_with('#'))
            text.remove_suffix(1);
        else if (const auto uptime = takeScaled(number, 1'000'000'000, jvm_limits::latestTime.count());
                 uptime && !stamp.wall && !stamp.steady)
            stamp.steady = Duration(*uptime);
    }
    return stamp;
}

/// The length in a bracket that ends with ", 0.0055 secs" or ", 3.341 ms", or with CMS's ": 0.1/0.2 secs".
std::optional<Duration> jdk8LengthAtEnd(std::string_view text)
{
    const bool isMillis = text.ends_with(" ms");
    if (!isMillis && !text.ends_with(" secs"))
        return std::nullopt;
    text.remove_suffix(isMillis ? 3 : 5);
    text = text.substr(text.find_last_of(" /") + 1);
    return takeLength(text, isMillis ? 1ms : 1000ms);
}

/// The last change of size, such as "25145K->16357K(98304K)", in the text.
std::optional<HeapChange> jdk8HeapIn(std::string_view text)
{
    std::size_t begin = text.rfind('>');
    if (begin == std::string_view::npos || begin == 0)
        return std::nullopt;
    for (--begin; begin > 0 && text[begin - 1] != ' ' && text[begin - 1] != '-';)
        --begin;
    text.remove_prefix(begin);
    return takeHeapChange(text);
}

/// A bracket such as "[GC (Allocation Failure) ...]" that has not closed yet. It may span lines and hold others.
struct Jdk8Record {
    enum class Role : std::uint8_t { Collection, CyclePause, Concurrent };

    Role role = Role::Collection;
    LogStamp stamp;
    /// Its name, which outlives the line.
    const TextMap<QString>::value_type* title = nullptr;
    std::size_t depth = 0;
    std::int64_t lineNumber = 0;
    std::optional<HeapChange> heap;
    bool collectsOld = false;
};

std::optional<Jdk8Record::Role> jdk8RoleOf(std::string_view title)
{
    using Role = Jdk8Record::Role;
    if (title.starts_with("GC concurrent-") || title.starts_with("CMS-concurrent-") || title.starts_with("Concurrent "))
        return Role::Concurrent;
    if (title.starts_with("GC remark") || title.starts_with("GC cleanup") || title.starts_with("GC (CMS ") ||
        (title.starts_with("Pause ") && !title.starts_with("Pause Full")))
        return Role::CyclePause;
    if (title.starts_with("Pause Full") || title.starts_with("GC pause"))
        return Role::Collection;
    if (!takeText(title, "Full GC") && !takeText(title, "GC"))
        return std::nullopt;
    title = trimmedText(title);
    const bool isCollection = title.empty() || title[0] == '(' || title[0] == '-' || isAsciiDigit(title[0]);
    return isCollection ? std::optional(Role::Collection) : std::nullopt;
}

/// The title without the sizes, times and stamps that follow it.
std::string_view jdk8NameOf(std::string_view title)
{
    std::size_t end = 0;
    for (int depth = 0;
         end < title.size() && title[end] != ',' && title[end] != ':' && (depth > 0 || !isAsciiDigit(title[end]));
         ++end)
        depth += (title[end] == '(') - (title[end] == ')');
    return trimmedText(title.substr(0, end));
}

/// In "GC pause (G1 Evacuation Pause) (young)" or "Full GC (System.gc())".
std::string_view jdk8CauseOf(std::string_view name)
{
    if (!takeThrough(name, " (") || name.starts_with("young") || name.starts_with("mixed"))
        return {};
    name = name.substr(0, name.find(" ("));
    return name.substr(0, name.rfind(')'));
}

class Jdk8LogReader final : public Jdk8Reader {
public:
    LogRun* currentRun() override { return m_run.get(); }

    void read(std::string_view line, std::int64_t lineNumber) override
    {
        m_lineNumber = lineNumber;
        if (line.ends_with(" secs]"))
            return readBrackets(line);
        if (const std::size_t label = line.find(stoppedTimeLabel); label != std::string_view::npos) {
            if (LogRun* run = runAt(jdk8StampBefore(line.substr(0, label))))
                run->readStoppedTime(line.substr(label + stoppedTimeLabel.size()), {});
        } else if (holdsText(line, "[Eden: ")) {
            readG1Sizes(line);
        } else if (holdsText(line, " GC log file created ")) {
            m_continuesFile = true;
        } else if (holdsText(line, " VM (") && holdsText(line, ", built on ")) {
            if (!std::exchange(m_continuesFile, false)) {
                endRun();
                m_startsRun = true;
            }
        } else if (holdsText(line, "CommandLine flags: ")) {
            readFlags(line);
        } else {
            readBrackets(line);
        }
    }

    JvmReading finish() override
    {
        if (!m_run && m_reading.recordings.empty() && m_startsRun)
            runAt({});
        endRun();
        return std::move(m_reading);
    }

private:
    void readFlags(std::string_view line)
    {
        static const std::pair<std::string_view, QString> collectors[]{{"+UseG1GC", "G1"},
                                                                       {"+UseParallel", "Parallel"},
                                                                       {"+UseConcMarkSweepGC", "CMS"},
                                                                       {"+UseSerialGC", "Serial"},
                                                                       {"+UseShenandoahGC", "Shenandoah"}};
        for (const auto& entry : collectors) {
            if (holdsText(line, entry.first))
                m_collector = entry.second;
        }
    }

    void readBrackets(std::string_view line)
    {
        // Tables and application output between a record's lines need not have balanced brackets.
        bool counts = !m_open.empty() && (holdsText(line, " secs]") || holdsText(line, " ms]"));
        std::size_t from = 0;
        for (std::size_t at = nextBracket(line, 0); at < line.size(); at = nextBracket(line, from)) {
            const std::string_view before = line.substr(from, at - from);
            from = at + 1;
            if (counts && !m_open.empty() && m_open.back().depth == m_depth)
                readOwnText(m_open.back(), before, line[at] == ']');
            if (line[at] == ']') {
                m_depth -= counts && m_depth > 0 ? 1 : 0;
                continue;
            }
            const std::string_view title = line.substr(from, nextBracket(line, from) - from);
            if (const std::optional<Jdk8Record::Role> role = jdk8RoleOf(title)) {
                open({*role, jdk8StampBefore(before), &interned(jdk8NameOf(title))}, !counts || at < 64);
                counts = true;
            } else if (counts && !m_open.empty()) {
                m_open.back().collectsOld |=
                    title.starts_with("Tenured") || (title.starts_with("CMS") && !title.starts_with("CMS Perm"));
                ++m_depth;
            }
        }
    }

    void open(Jdk8Record record, bool startsLine)
    {
        constexpr std::size_t deepest = 8;
        const bool isInRemark = !m_open.empty() && m_open.back().role == Jdk8Record::Role::CyclePause &&
                                m_depth == m_open.back().depth &&
                                m_open.back().title->first.starts_with("GC (CMS Final");
        if ((record.role != Jdk8Record::Role::Concurrent && startsLine && !isInRemark) || m_open.size() > deepest)
            abandonOpenRecords();
        record.depth = ++m_depth;
        record.lineNumber = m_lineNumber;
        m_open.push_back(record);
    }

    void abandonOpenRecords()
    {
        if (!m_open.empty())
            unread.add(m_open.front().lineNumber);
        m_open.clear();
        m_depth = 0;
    }

    /// Takes a record's text outside the brackets that it holds.
    void readOwnText(Jdk8Record& record, std::string_view text, bool closes)
    {
        if (const std::optional<HeapChange> heap = jdk8HeapIn(text))
            record.heap = heap;
        if (!closes)
            return;
        const Jdk8Record closed = record;
        m_open.pop_back();
        if (const std::optional<Duration> length = jdk8LengthAtEnd(text))
            add(closed, *length);
        else
            m_announcesPauses |= text.ends_with(", start");
    }

    void add(const Jdk8Record& record, Duration length)
    {
        using Role = Jdk8Record::Role;
        LogRun* run = runAt(record.stamp);
        if (!run)
            return;
        Jvm& jvm = run->recording.jvm;
        const std::string_view title = record.title->first;
        QString name = record.title->second;
        const bool isShenandoah = title.starts_with("Pause ") || title.starts_with("Concurrent ");
        const bool isStampedAtEnd = isShenandoah ? m_announcesPauses : record.role == Role::Concurrent;
        const bool takesTime = jvm.timeBase != JvmTimeBase::None || record.role != Role::Concurrent;
        const TimeRange range =
            isStampedAtEnd ? run->endingNow(takesTime ? length : 0ns) : run->beginningNow(takesTime ? length : 0ns);

        Collection& collection =
            record.role == Role::Collection ? addCollection(jvm, record, title, range) : cycleFor(jvm, name, range);
        if (record.heap)
            run->noteHeap(collection, range, *record.heap);
        if (record.role == Role::Concurrent) {
            name.remove("GC ").remove("CMS-").remove("-end").replace('-', ' ').replace("concurrent", "Concurrent");
            if (const std::optional<GcStatistic> statistic = statisticOfPhase(name))
                collection.statistics.add(*statistic, length.count());
            jvm.concurrentPhases.push_back({range, std::nullopt, name});
            return;
        }
        // CMS may collect the young generation inside its remark pause.
        if (!m_open.empty())
            return;
        collection.addPauseTime(length, length);
        jvm.pauses.push_back({range, std::nullopt,
                              record.role == Role::Collection ? shared(collection.isGlobal           ? "Pause Full"
                                                                       : collection.kind == u"Mixed" ? "Pause Mixed"
                                                                                                     : "Pause Young")
                                                              : cyclePauseName(name)});
    }

    static QString cyclePauseName(const QString& name)
    {
        if (name.startsWith(u"Pause "))
            return name;
        return name.contains(u"emark")     ? "Pause Remark"
               : name.contains(u"cleanup") ? "Pause Cleanup"
                                           : "Pause Initial Mark";
    }

    Collection& addCollection(Jvm& jvm, const Jdk8Record& record, std::string_view name, TimeRange range)
    {
        static const QString kinds[]{"Young", "Mixed", "Full"};
        const bool isFull = record.collectsOld || name.starts_with("Full") || name.starts_with("Pause Full");
        m_lastCollection = jvm.collections.size();
        return jvm.collections.emplace_back(Collection{.range = range,
                                                       .kind = kinds[isFull                       ? 2
                                                                     : holdsText(name, "(mixed)") ? 1
                                                                                                  : 0],
                                                       .cause = shared(jdk8CauseOf(name)),
                                                       .isGlobal = isFull});
    }

    /// One string for all uses of a text.
    const TextMap<QString>::value_type& interned(std::string_view text)
    {
        const auto known = m_texts.find(text);
        return known != m_texts.end() ? *known : *m_texts.emplace(text, logString(text)).first;
    }
    const QString& shared(std::string_view text) { return interned(text).second; }

    Collection& cycleFor(Jvm& jvm, const QString& name, TimeRange range)
    {
        const bool followsReset = std::exchange(m_lastWasReset, name == u"Concurrent reset");
        const bool startsCycle = m_lastWasReset || name.contains(u"root-region-scan") ||
                                 name.contains(u"CMS Initial Mark") ||
                                 (name.startsWith(u"Pause Init Mark") && !followsReset);
        if (startsCycle || !m_cycle) {
            m_cycle = jvm.collections.size();
            return jvm.collections.emplace_back(Collection{.range = range, .kind = unnamedCycleKind, .isGlobal = true});
        }
        Collection& cycle = jvm.collections[*m_cycle];
        cycle.range = hullOf(cycle.range, range);
        return cycle;
    }

    void readG1Sizes(std::string_view line)
    {
        if (!m_run || !m_lastCollection || !takeThrough(line, " Heap: "))
            return;
        Collection& collection = m_run->recording.jvm.collections[*m_lastCollection];
        if (const std::optional<HeapChange> heap = takeHeapChange(line); heap && !collection.usedAfter)
            m_run->noteHeap(collection, collection.range, *heap);
    }

    /// Null once there are too many runs.
    LogRun* runAt(LogStamp stamp)
    {
        if (m_run && m_run->recording.origin && m_run->recording.jvm.timeBase == JvmTimeBase::Epoch) {
            // Two threads' stamps may be interleaved, leaving a record with one of its two.
            const Time origin = m_run->recording.origin.value_or(Time());
            if (stamp.steady && !stamp.wall)
                stamp.wall = origin + *stamp.steady;
            else if (stamp.wall && !stamp.steady)
                stamp.steady = *stamp.wall - origin;
        }
        // A record is added when it closes, so an outer one comes after those that began inside it.
        if (m_run && !m_run->continuesWith(stamp))
            closeRun();
        if (!m_hasRoom)
            return nullptr;
        if (!m_run) {
            m_run = std::make_unique<LogRun>(stamp);
            m_run->recording.startsRun = std::exchange(m_startsRun, false);
            m_run->recording.jvm.collector = m_collector;
            m_run->recording.jvm.recorded.pauses = true;
        }
        m_run->advanceTo(stamp);
        return m_run.get();
    }

    void closeRun()
    {
        if (m_run)
            m_hasRoom = addLogRecording(m_reading, std::move(m_run->recording));
        m_run.reset();
        m_cycle.reset();
        m_lastCollection.reset();
    }

    void endRun()
    {
        abandonOpenRecords();
        closeRun();
    }

    JvmReading m_reading;
    std::unique_ptr<LogRun> m_run;
    std::vector<Jdk8Record> m_open;
    std::size_t m_depth = 0;
    std::optional<std::size_t> m_cycle;
    std::optional<std::size_t> m_lastCollection;
    TextMap<QString> m_texts;
    QString m_collector;
    std::int64_t m_lineNumber = 0;
    bool m_hasRoom = true;
    bool m_startsRun = false;
    bool m_continuesFile = false;
    bool m_lastWasReset = false;
    /// Shenandoah with details writes a line at each end of a phase, and else one that is stamped at its begin.
    bool m_announcesPauses = false;
};

} // namespace

std::unique_ptr<Jdk8Reader> makeJdk8Reader()
{
    return std::make_unique<Jdk8LogReader>();
}

} // namespace stallview
