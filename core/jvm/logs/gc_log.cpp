#include "core/jvm/logs/gc_log.h"

#include "core/jvm/logs/line_prefix.h"
#include "core/jvm/logs/log_format.h"
#include "core/jvm/logs/log_writer.h"
#include "core/jvm/logs/writer_signs.h"
#include "core/model/text.h"
#include "core/model/text_map.h"

#include <deque>
#include <span>

namespace stallview::jvm {
namespace {

struct KnownWriter {
    LogWriter lines;
    std::string source;
    WriterSigns signs;
    /// The first of the unknown prefixes that its lines have had, and how many different ones.
    std::string prefix;
    int prefixes = 0;
};

/// The lines that a collector of logs gives one name, or else all of a file's.
struct LogSource {
    std::vector<KnownWriter*> writers;
    KnownWriter* last = nullptr;
    /// By a line's pid, its lone number, or its prefix of unknown form.
    TextMap<KnownWriter*> byMark;
    /// The writer of the lines that have none of these.
    KnownWriter* unmarked = nullptr;
    /// Of the last line. Most lines have the same.
    std::pair<Tid, Tid> lastNumbers{Tid::Unknown, Tid::Unknown};
    /// If any GC line has no prefix, then the others' are only application output that lacks its newline.
    bool hasBareLines = false;
};

/// Quicker than parsing each of JDK 8's many brackets.
[[gnu::flatten]] bool mayBeUnified(std::string_view text)
{
    for (std::size_t at = text.find(']'); at != std::string_view::npos && at + 2 < text.size();
         at = text.find(']', at + 1)) {
        if (text[at + 1] == '[' || (text[at + 1] == ' ' && text[at + 2] >= 'A' && text[at + 2] <= 'Z'))
            return true;
    }
    return text.starts_with("GC(") || text.starts_with("Using ") || text.starts_with("Safepoint ");
}

/// Whether a line that the unified reader did not know holds one of its pauses or safepoints.
bool holdsUnifiedEvent(std::string_view text)
{
    return ((holdsText(text, "GC(") && holdsText(text, " Pause ")) || holdsText(text, ", Time since last: ")) &&
           holdsGcLine(text);
}

class GcLogReader {
public:
    explicit GcLogReader(const LogInput& log) : m_log(log) {}

    void read(LogLine line)
    {
        // Lines may have lost the newline between them.
        do
            line.text = readRecord(line);
        while (!line.text.empty() && holdsUnifiedEvent(line.text));
    }

    JvmReading finish()
    {
        JvmReading reading;
        LogFaults faults{.unread = m_unread};
        for (KnownWriter& writer : m_writers) {
            JvmReading part = writer.lines.finish();
            for (LineCount LogFaults::*kind : {&LogFaults::unread, &LogFaults::dropped, &LogFaults::mixed})
                (faults.*kind).add((writer.lines.faults.*kind).first, (writer.lines.faults.*kind).count);
            std::ranges::move(part.diagnostics, std::back_inserter(reading.diagnostics));
            for (JvmRecording& recording : part.recordings) {
                if (reading.recordings.size() == jvm_limits::runsPerFile && !reading.checkRoom())
                    break;
                identify(recording, writer);
                recording.jvm.recorded.isIncomplete |= m_unread.count > 0;
                reading.recordings.push_back(std::move(recording));
            }
        }
        warnOf(faults, reading);
        return reading;
    }

private:
    /// Returns the text that follows the record.
    std::string_view readRecord(const LogLine& line)
    {
        LogSource* source = sourceOf(line);
        if (!source)
            return {};
        if (line.end == LineEnd::Overflow || (source->last->lines.writesOtherGrammar() && !mayBeUnified(line.text))) {
            source->last->lines.readOther(line);
            return {};
        }
        UnifiedLine unified = UnifiedLine::parse(line.text);
        const GcMessage message = GcMessage::take(unified);
        const bool isGcLine = message.id || (message.kind != GcMessage::Kind::Other && !line.text.starts_with('T')) ||
                              (unified.hasOurTag && unified.stamp.isTimed());
        if (isGcLine && !chooseWriter(*source, unified, message)) {
            m_unread.add(line.number);
            return {};
        }
        LogWriter& writer = source->last->lines;
        const LineUse use = writer.readUnified(unified, message, line.number);
        if (use == LineUse::Foreign && holdsUnifiedEvent(line.text))
            writer.faults.unread.add(line.number);
        else if (use == LineUse::Foreign)
            writer.readOther(line);
        m_endsInLine = line.end == LineEnd::EndOfFile && use != LineUse::Whole && line.text.starts_with('[') &&
                       !writer.writesOtherGrammar();
        return message.tail;
    }

    /// Null for the lines of a process that has shown no sign of being a JVM.
    LogSource* sourceOf(const LogLine& line)
    {
        if (m_source && line.source == m_sourceName) {
            if (line.number % 1024 == 0 && m_writers.size() == 1)
                m_writers.front().lines.anticipate(m_log);
            return m_source;
        }
        auto known = m_sources.find(line.source);
        if (known == m_sources.end()) {
            if (!line.source.empty() && !holdsGcLine(line.text) && !holdsText(line.text, ", built on "))
                return nullptr;
            if (m_writers.size() >= jvm_limits::runsPerFile) {
                m_unread.add(line.number);
                return nullptr;
            }
            known = m_sources.emplace(line.source, LogSource()).first;
            addWriter(known->second, known->first);
        }
        m_sourceName = known->first;
        return m_source = &known->second;
    }

    KnownWriter* addWriter(LogSource& source, std::string_view name)
    {
        if (m_writers.size() >= jvm_limits::runsPerFile)
            return nullptr;
        m_writers.push_back({LogWriter(m_recent, m_writers.size()), std::string(name)});
        return source.last = source.writers.emplace_back(&m_writers.back());
    }

    /// Makes the line's writer the source's last. False if there are too many.
    bool chooseWriter(LogSource& source, const UnifiedLine& line, const GcMessage& message)
    {
        source.hasBareLines |= line.prefix.empty();
        const std::pair numbers(line.stamp.pid, line.pidOrTid);
        const bool isLikeLast = source.hasBareLines && numbers == source.lastNumbers &&
                                message.kind != GcMessage::Kind::Start && (source.unmarked || !source.byMark.empty()) &&
                                source.last->signs.distanceOfStart(line.stamp).value_or(0ns) <= 1ms;
        if (!isLikeLast) {
            KnownWriter* writer = findWriter(source, line, message);
            if (!writer)
                return false;
            source.last = writer;
            source.lastNumbers = numbers;
        }
        source.last->signs.note(line, message);
        return true;
    }

    KnownWriter* findWriter(LogSource& source, const UnifiedLine& line, const GcMessage& message)
    {
        const std::string prefix = source.hasBareLines ? std::string() : namesIn(line.prefix);
        const Tid number = line.stamp.pid == Tid::Unknown ? line.pidOrTid : line.stamp.pid;
        const std::string mark = number == Tid::Unknown ? prefix : prefix + ' ' + std::to_string(valueOf(number));
        constexpr std::size_t mostMarks = 10'000;
        if (source.byMark.size() >= mostMarks)
            source.byMark.clear();
        const bool isFirst = !source.unmarked && source.byMark.empty() && source.writers.size() == 1;
        KnownWriter*& marked = mark.empty() ? source.unmarked : source.byMark[mark];
        const bool isNewMark = !marked;

        KnownWriter* writer = isFirst ? source.last : nullptr;
        // A pid says all, but for containers, where each JVM may have the same.
        const bool isMarkEnough = line.stamp.pid != Tid::Unknown ? isNewMark : !mark.empty() && !isNewMark;
        if (!writer && !isMarkEnough && (message.kind != GcMessage::Kind::Start || !isNewMark))
            writer = startedAtSameTime(source, line, message, marked);
        if (!writer && marked && !marked->signs.clocksContradict(line.stamp) &&
            !(message.kind == GcMessage::Kind::Start && marked->signs.distanceOfStart(line.stamp)) &&
            !marked->signs.numberContradicts(line, message))
            writer = marked;
        if (!writer && isNewMark && line.stamp.pid == Tid::Unknown)
            writer = goingOnWith(source, line, message);
        if (!writer)
            writer = addWriter(source, m_sourceName);
        if (writer && isNewMark && !prefix.empty() && writer->prefix != prefix && writer->prefixes++ == 0)
            writer->prefix = prefix;
        return marked = writer;
    }

    static std::span<KnownWriter* const> liveWriters(const LogSource& source)
    {
        constexpr std::size_t mostLiveWriters = 64;
        return std::span(source.writers).last(std::min(source.writers.size(), mostLiveWriters));
    }

    /// The time of day less the uptime is a JVM's start, give or take the rounding of each.
    static KnownWriter* startedAtSameTime(const LogSource& source, const UnifiedLine& line, const GcMessage& message,
                                          KnownWriter* marked)
    {
        if (marked && marked->signs.distanceOfStart(line.stamp).value_or(0ns) <= 1ms)
            return marked;
        for (KnownWriter* writer : liveWriters(source)) {
            if (writer->signs.distanceOfStart(line.stamp).value_or(1h) <= 1ms &&
                !writer->signs.numberContradicts(line, message) && writer->signs.hasPidOf(line.stamp))
                return writer;
        }
        return nullptr;
    }

    static KnownWriter* goingOnWith(const LogSource& source, const UnifiedLine& line, const GcMessage& message)
    {
        if (source.last->signs.mayGoOnWith(line, message))
            return source.last;
        const std::span<KnownWriter* const> live = liveWriters(source);
        const auto found = std::find_if(live.rbegin(), live.rend(),
                                        [&](KnownWriter* writer) { return writer->signs.mayGoOnWith(line, message); });
        return found == live.rend() ? nullptr : *found;
    }

    void identify(JvmRecording& recording, const KnownWriter& writer) const
    {
        const bool hasOnePrefix = writer.prefixes == 1 && m_writers.size() > 1;
        recording.writer = logString(writer.source.empty() && hasOnePrefix ? writer.prefix : writer.source);
        if (recording.jvm.name.isEmpty())
            recording.jvm.name = recording.writer;
        if (const Tid number = writer.signs.vmThreadNumber(); number != Tid::Unknown)
            recording.writer += ' ' + QString::number(valueOf(number));
        if (recording.jvm.pid == Tid::Unknown && recording.source == JvmRecording::Source::HotspotLog)
            recording.jvm.pid = writer.signs.pid();
    }

    void warnOf(const LogFaults& faults, JvmReading& reading) const
    {
        const auto warn = [&](const LineCount& lines, Diagnostic::Kind kind, const QString& one, const QString& several,
                              const QString& remedy) {
            if (lines.count == 0)
                return;
            const QString what = lines.count == 1 ? one : several.arg(formatCount(lines.count));
            reading.diagnostics.push_back({kind, what.arg(lines.first) + ", so the figures are incomplete", remedy});
        };
        warn(faults.unread, Diagnostic::Kind::Skipped, "the GC record at line %1 is cut, damaged or of an unknown form",
             "%1 GC records are cut, damaged or of an unknown form, the first at line %2", {});
        warn(faults.dropped, Diagnostic::Kind::Lost, "the JVM's asynchronous logging dropped a line at line %1",
             "the JVM's asynchronous logging dropped %1 lines, first at line %2",
             "Raise -XX:AsyncLogBufferSize, or log less.");
        warn(faults.mixed, Diagnostic::Kind::Inconsistent,
             "the pause at line %1 is out of order, or of another JVM that cannot be told apart",
             "%1 pauses are out of order, or of another JVM that cannot be told apart, the first at line %2",
             "Give each JVM a file of its own, or add the pid decorator.");
        if (m_endsInLine)
            reading.warn("the log ends in the middle of a line");
    }

    const LogInput& m_log;
    RecentLines m_recent;
    std::deque<KnownWriter> m_writers;
    TextMap<LogSource> m_sources;
    /// That of the last line.
    LogSource* m_source = nullptr;
    std::string_view m_sourceName;
    /// The lines of JVMs beyond the limit.
    LineCount m_unread;
    bool m_endsInLine = false;
};

} // namespace

JvmReading readGcLog(LogInput& log)
{
    GcLogReader reader(log);
    forEachLogLine(log, [&](const LogLine& line) { reader.read(line); });
    return reader.finish();
}

} // namespace stallview::jvm
